// The Codec type. It serves the usual calls itself, and hands the rest to methods of URLEncoder:
// _encode_any for other arguments, and _encode_rare for values that the kernels decline.
#include "codec.h"

#include "arguments.h"

static void codec_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    Py_XDECREF(((Codec *)self)->settings);
    type->tp_free(self);
    Py_DECREF(type);
}

static PyObject *codec_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                           PyObject *Py_UNUSED(kwargs)) {
    PyObject *module = PyType_GetModuleByDef(type, &module_definition);
    Codec *codec = module ? (Codec *)type->tp_alloc(type, 0) : NULL;
    if (codec) codec->state = state_of(module);
    return (PyObject *)codec;
}

const Config *config_of(const State *state, PyObject *object) {
    if (state->codec_type && PyObject_TypeCheck(object, (PyTypeObject *)state->codec_type) &&
        ((Codec *)object)->config.kernel)
        return &((Codec *)object)->config;
    PyErr_SetString(PyExc_TypeError, "URLEncoder.__init__() was not called");
    return NULL;
}

static AsciiSet set_of(const char *members, Py_ssize_t count) {
    AsciiSet set = {{0}};
    for (Py_ssize_t i = 0; i < count; i++) set_add(&set, (uint8_t)members[i]);
    return set;
}

static Policy policy_named(const char *errors) {
    static const char *const NAMES[] = {"strict", "null", "keep", "replace"};
    int policy = ERRORS_STRICT;
    while (policy < ERRORS_HANDLER && strcmp(errors, NAMES[policy]) != 0) policy++;
    return (Policy)policy;
}

// Takes the Settings tuple of _options.py, which has checked it.
static PyObject *codec_configure(PyObject *self, PyObject *args) {
    Codec *codec = (Codec *)self;
    Config config = {.kernel = codec->state->kernel, .ascii_is_itself = true};
    PyObject *settings;
    const char *safe, *protect, *errors;
    Py_ssize_t safe_count, protect_count;
    int direct, plus, keep_escapes, shifts;
    if (!PyArg_ParseTuple(args, "O!p", &PyTuple_Type, &settings, &direct) ||
        !PyArg_ParseTuple(settings, "y#y#ppspsss", &safe, &safe_count, &protect, &protect_count,
                          &plus, &keep_escapes, &config.charset, &shifts, &errors,
                          &config.encode_errors, &config.decode_errors))
        return NULL;
    if (codec->settings) return PyErr_Format(PyExc_TypeError, "a URLEncoder cannot be changed");

    config.rules = (Rules){set_of(safe, safe_count), set_of(protect, protect_count),
                           protect_count > 0, keep_escapes, ' '};
    if (plus) write_space_as_plus(&config.rules);
    if (strcmp(config.charset, "utf-8") == 0) config.charset = NULL;
    config.policy = policy_named(errors);
    config.shifts = shifts;
    codec->config = config;
    codec->settings = Py_NewRef(settings);
    codec->direct = direct;
    Py_RETURN_NONE;
}

static PyObject *call_method(Codec *codec, Name name, FASTCALL_PARAMETERS) {
    PyObject *method = PyObject_GetAttr((PyObject *)codec, codec->state->names[name]);
    if (method) Py_SETREF(method, PyObject_Vectorcall(method, args, (size_t)nargs, kwnames));
    return method;
}

static PyObject *call_method_on(Codec *codec, Name name, PyObject *value) {
    return PyObject_CallMethodOneArg((PyObject *)codec, codec->state->names[name], value);
}

static PyObject *convert_whole(PyObject *self, Direction direction, PyObject *value) {
    Codec *codec = (Codec *)self;
    if (!codec->config.kernel && !config_of(codec->state, self)) return NULL;
    PyObject *result = convert_object(&codec->config, direction, value);
    if (result || PyErr_Occurred()) return result;
    Name method = is_plain_value(value) ? NAME__encode_rare : NAME__encode_any;
    return call_method_on(codec, method + direction, value);
}

static PyObject *codec_encode_whole(PyObject *self, PyObject *value) {
    return convert_whole(self, ENCODE, value);
}

static PyObject *codec_decode_whole(PyObject *self, PyObject *value) {
    return convert_whole(self, DECODE, value);
}

// A count that is not given is `otherwise`. One that is odd, negative or huge is SIZE_MAX.
static size_t read_count(PyObject *count, size_t otherwise) {
    if (!count) return otherwise;
    Py_ssize_t value = PyLong_CheckExact(count) ? PyLong_AsSsize_t(count) : -1;
    if (value < 0) PyErr_Clear();
    return value < 0 ? SIZE_MAX : (size_t)value;
}

// Converts a range of a plain str or a buffer in place. Declines anything else, and a bad range.
static PyObject *convert_range(const Config *config, Direction direction, PyObject *src,
                               PyObject *offset, PyObject *length) {
    if (!offset && !length) return convert_object(config, direction, src);
    const bool is_text = is_plain_text(src);
    Py_buffer view = {.obj = NULL};
    Source source;
    if (is_text) source = text_source(src);
    if (is_text ? config->charset != NULL : !open_buffer(src, &view, &source)) return NULL;
    size_t start = read_count(offset, 0), count = read_count(length, source.length - start);
    PyObject *result = NULL;
    if (start <= source.length && count <= source.length - start) {
        if (count < source.length) source = source_part(&source, start, count);
        result = convert_source(config, direction, &source, is_text);
    }
    if (view.obj) PyBuffer_Release(&view);
    return result;
}

// Gives the length of `result`. Python deals with a write that did not say it took everything.
static PyObject *write_result(Codec *codec, PyObject *dst, PyObject *write, PyObject *result) {
    Py_ssize_t length = PyObject_Length(result);
    PyObject *count = length ? PyObject_CallOneArg(write, result) : PyLong_FromLong(0);
    if (count && read_count(count, 0) != (size_t)length)
        Py_SETREF(count, PyObject_CallMethodObjArgs((PyObject *)codec,
                                                    codec->state->names[NAME__finish_write], dst,
                                                    result, count, NULL));
    return count;
}

// May decline.
static PyObject *try_call_form(Codec *codec, Direction direction, FASTCALL_PARAMETERS) {
    enum { SRC, OFFSET, LENGTH, DST, COUNT };
    static const Name NAMES[] = {NAME_src, NAME_offset, NAME_length, NAME_dst};
    PyObject *given[COUNT] = {NULL}, *write = NULL;
    if (!bind_arguments(codec->state, NAMES, COUNT, given, args, nargs, kwnames)) return NULL;
    if (given[DST] && given[DST] != Py_None &&
        !(write = PyObject_GetAttr(given[DST], codec->state->names[NAME_write]))) {
        decline_on(PyExc_AttributeError);
        return NULL;
    }
    PyObject *result = convert_range(&codec->config, direction, given[SRC], given[OFFSET],
                                     given[LENGTH] == Py_None ? NULL : given[LENGTH]);
    if (result && write) Py_SETREF(result, write_result(codec, given[DST], write, result));
    Py_XDECREF(write);
    return result;
}

NEVER_INLINE static PyObject *convert_otherwise(Codec *codec, Direction direction,
                                                FASTCALL_PARAMETERS) {
    if (nargs == 1 && !kwnames) {
        if (is_plain_value(args[0]))
            return call_method_on(codec, NAME__encode + direction, args[0]);
    } else if (codec->direct) {
        PyObject *result = try_call_form(codec, direction, args, nargs, kwnames);
        if (result || PyErr_Occurred()) return result;
    }
    return call_method(codec, NAME__encode_any + direction, args, nargs, kwnames);
}

ALWAYS_INLINE PyObject *convert(PyObject *self, Direction direction, FASTCALL_PARAMETERS) {
    Codec *codec = (Codec *)self;
    if (nargs == 1 && !kwnames && codec->direct) {
        PyObject *result = convert_object(&codec->config, direction, args[0]);
        if (result || PyErr_Occurred()) return result;
        if (is_plain_value(args[0]))
            return call_method_on(codec, NAME__encode_rare + direction, args[0]);
    }
    return convert_otherwise(codec, direction, args, nargs, kwnames);
}

PyObject *codec_encode(PyObject *self, FASTCALL_PARAMETERS) {
    return convert(self, ENCODE, args, nargs, kwnames);
}

PyObject *codec_decode(PyObject *self, FASTCALL_PARAMETERS) {
    return convert(self, DECODE, args, nargs, kwnames);
}

#define RANGE_DOC(name, summary)                                                                   \
    name "($self, /, src, offset=0, length=None, dst=None)\n--\n\n" summary                        \
         " `length` items of `src` from `offset` on.\n\n"                                          \
         "Text gives str, and bytes give bytes. With `dst`, the result is written there,\n"        \
         "and its length is returned."

static PyMethodDef codec_methods[] = {
    {"encode", AS_METHOD(codec_encode), METH_FASTCALL | METH_KEYWORDS,
     RANGE_DOC("encode", "Percent-encode")},
    {"decode", AS_METHOD(codec_decode), METH_FASTCALL | METH_KEYWORDS,
     RANGE_DOC("decode", "Percent-decode")},
    {"_encode", codec_encode_whole, METH_O, NULL},
    {"_decode", codec_decode_whole, METH_O, NULL},
    {"_configure", codec_configure, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

// CPython specialises a call to a C method only on instances of the descriptor's own type, so a
// subclass is faster with descriptors of its own.
static PyObject *adopt_methods(PyObject *module, PyObject *subclass) {
    int derived = PyObject_IsSubclass(subclass, state_of(module)->codec_type);
    if (derived <= 0 || !PyType_Check(subclass))
        return PyErr_Format(PyExc_TypeError, "expected a subclass of Codec");
    for (PyMethodDef *method = codec_methods; method->ml_doc; method++) {
        PyObject *descriptor = PyDescr_NewMethod((PyTypeObject *)subclass, method);
        int status =
            descriptor ? PyObject_SetAttrString(subclass, method->ml_name, descriptor) : -1;
        Py_XDECREF(descriptor);
        if (status < 0) return NULL;
    }
    Py_RETURN_NONE;
}

int add_codec(PyObject *module) {
    static PyType_Slot slots[] = {
        {Py_tp_new, (void *)codec_new},
        {Py_tp_dealloc, (void *)codec_dealloc},
        {Py_tp_methods, codec_methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.Codec", sizeof(Codec), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_IMMUTABLETYPE,
                               slots};
    static PyMethodDef functions[] = {
        {"adopt_methods", adopt_methods, METH_O, NULL},
        {NULL, NULL, 0, NULL},
    };
    PyObject *type = state_of(module)->codec_type = PyType_FromModuleAndSpec(module, &spec, NULL);
    if (!type || PyModule_AddType(module, (PyTypeObject *)type) < 0) return -1;
    return PyModule_AddFunctions(module, functions);
}
