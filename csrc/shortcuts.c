// urlcodec.encode and urlcodec.decode, for options whose encoder Python has already made.
#include "codec.h"

// The items of state->shortcuts.
enum { SLOW_ENCODE, SLOW_DECODE, DEFAULT_ENCODER, ENCODERS };

static PyObject *bind_shortcuts(PyObject *module, PyObject *args) {
    State *state = state_of(module);
    PyObject *encode, *decode, *encoder, *encoders;
    if (!PyArg_ParseTuple(args, "OOOO!", &encode, &decode, &encoder, &PyDict_Type, &encoders) ||
        !config_of(state, encoder))
        return NULL;
    Py_XSETREF(state->shortcuts, Py_NewRef(args));
    Py_RETURN_NONE;
}

// The encoder filed under (*names, *values), or NULL. Sets no exception.
static PyObject *known_encoder(const State *state, PyObject *names, PyObject *const *values) {
    PyObject *encoders = PyTuple_GET_ITEM(state->shortcuts, ENCODERS), *encoder = NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(names);
    PyObject *key = PyTuple_New(2 * count);
    if (key) {
        for (Py_ssize_t i = 0; i < count; i++) {
            PyTuple_SET_ITEM(key, i, Py_NewRef(PyTuple_GET_ITEM(names, i)));
            PyTuple_SET_ITEM(key, count + i, Py_NewRef(values[i]));
        }
        encoder = PyObject_GetItem(encoders, key);
        Py_DECREF(key);
    }
    if (encoder && !config_of(state, encoder)) Py_CLEAR(encoder);
    if (!encoder) PyErr_Clear();
    return encoder;
}

ALWAYS_INLINE PyObject *shortcut(PyObject *module, Direction direction, FASTCALL_PARAMETERS) {
    const State *state = state_of(module);
    if (!state->shortcuts) return PyErr_Format(PyExc_RuntimeError, "urlcodec is not imported");
    PyObject *(*convert)(PyObject *, FASTCALL_PARAMETERS) =
        direction == ENCODE ? codec_encode : codec_decode;
    if (nargs == 1 && !kwnames)
        return convert(PyTuple_GET_ITEM(state->shortcuts, DEFAULT_ENCODER), args, 1, NULL);
    PyObject *encoder = nargs == 1 ? known_encoder(state, kwnames, args + 1) : NULL;
    if (!encoder)
        return PyObject_Vectorcall(PyTuple_GET_ITEM(state->shortcuts, SLOW_ENCODE + direction),
                                   args, (size_t)nargs, kwnames);
    Py_SETREF(encoder, convert(encoder, args, 1, NULL));
    return encoder;
}

static PyObject *encode(PyObject *module, FASTCALL_PARAMETERS) {
    return shortcut(module, ENCODE, args, nargs, kwnames);
}

static PyObject *decode(PyObject *module, FASTCALL_PARAMETERS) {
    return shortcut(module, DECODE, args, nargs, kwnames);
}

PyMethodDef shortcut_functions[] = {
    {"bind_shortcuts", bind_shortcuts, METH_VARARGS, NULL},
    {"encode", AS_METHOD(encode), METH_FASTCALL | METH_KEYWORDS,
     "encode($module, /, src, **options)\n--\n\nThe same as URLEncoder(**options).encode(src)."},
    {"decode", AS_METHOD(decode), METH_FASTCALL | METH_KEYWORDS,
     "decode($module, /, src, **options)\n--\n\nThe same as URLEncoder(**options).decode(src)."},
    {NULL, NULL, 0, NULL},
};
