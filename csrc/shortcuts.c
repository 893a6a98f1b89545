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

// A new reference to dict[key], or NULL.
static PyObject *item_of(PyObject *dict, PyObject *key) {
    if (!PyDict_CheckExact(dict)) return NULL;
#if PY_VERSION_HEX >= 0x030D0000
    PyObject *item;
    PyDict_GetItemRef(dict, key, &item);
    return item;
#else
    return Py_XNewRef(PyDict_GetItemWithError(dict, key));
#endif
}

// encoders[names][values[0]][values[1]]..., or NULL. Sets no exception.
static PyObject *known_encoder(const State *state, PyObject *names, PyObject *const *values) {
    PyObject *found = item_of(PyTuple_GET_ITEM(state->shortcuts, ENCODERS), names);
    for (Py_ssize_t i = 0; found && i < PyTuple_GET_SIZE(names); i++)
        Py_SETREF(found, item_of(found, values[i]));
    if (found && !Py_IS_TYPE(found, Py_TYPE(PyTuple_GET_ITEM(state->shortcuts, DEFAULT_ENCODER))))
        Py_CLEAR(found);
    if (!found) PyErr_Clear();
    return found;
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
