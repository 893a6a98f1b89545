// The Codec type. It serves the usual calls itself, and hands the rest to methods of URLEncoder:
// _encode_any for other arguments, and _encode_rare for values that the kernels decline.
#include "codec.h"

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
    bool plain = is_plain_text(value) || PyBytes_CheckExact(value);
    return call_method_on(codec, (plain ? NAME__encode_rare : NAME__encode_any) + direction, value);
}

static PyObject *codec_encode_whole(PyObject *self, PyObject *value) {
    return convert_whole(self, ENCODE, value);
}

static PyObject *codec_decode_whole(PyObject *self, PyObject *value) {
    return convert_whole(self, DECODE, value);
}

// Converts src[offset:offset + length] in place. Declines all but a good range of str or bytes.
static PyObject *convert_range(const Config *config, Direction direction, PyObject *const *args) {
    bool is_text = is_plain_text(args[0]);
    if (!(is_text ? !config->charset : PyBytes_CheckExact(args[0])) ||
        !PyLong_CheckExact(args[1]) || !PyLong_CheckExact(args[2]))
        return NULL;
    Source source = is_text ? text_source(args[0]) : bytes_source(args[0]);
    // Clipped, a negative or huge number fails the check below.
    size_t offset = (size_t)PyNumber_AsSsize_t(args[1], NULL);
    size_t length = (size_t)PyNumber_AsSsize_t(args[2], NULL);
    if (offset > source.length || length > source.length - offset) return NULL;
    source = source_part(&source, offset, length);
    return convert_source(config, direction, &source, is_text);
}

NEVER_INLINE static PyObject *convert_otherwise(Codec *codec, Direction direction,
                                                FASTCALL_PARAMETERS) {
    if (nargs == 1 && !kwnames && (is_plain_text(args[0]) || PyBytes_CheckExact(args[0])))
        return call_method_on(codec, NAME__encode + direction, args[0]);
    if (nargs == 3 && !kwnames && codec->direct) {
        PyObject *result = convert_range(&codec->config, direction, args);
        if (result || PyErr_Occurred()) return result;
    }
    return call_method(codec, NAME__encode_any + direction, args, nargs, kwnames);
}

ALWAYS_INLINE PyObject *convert(PyObject *self, Direction direction, FASTCALL_PARAMETERS) {
    Codec *codec = (Codec *)self;
    if (nargs == 1 && !kwnames && codec->direct) {
        PyObject *result = convert_object(&codec->config, direction, args[0]);
        if (result || PyErr_Occurred()) return result;
        if (is_plain_text(args[0]))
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
