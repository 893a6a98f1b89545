// The Codec type: the compiled base of URLEncoder. It serves the usual calls itself, and hands the
// rest to the methods of Encoder.
#include "arguments.h"
#include "convert.h"

// What differs between encoding and decoding.
typedef struct {
    Operation operation;
    Name method, whole_method, many_method;
} Way;
static const Way ENCODING = {ENCODE, NAME_encode, NAME__encode, NAME_encode_many};
static const Way DECODING = {DECODE, NAME_decode, NAME__decode, NAME_decode_many};

typedef struct {
    PyObject_HEAD
    State *state;                    // kept alive by the type, which holds the module
    CallObject *encoding, *decoding; // NULL until it is configured
    bool direct;                     // configured, and of a class that overrides nothing
} Codec;

ALWAYS_INLINE const CallObject *call_of(const Codec *codec, Way way) {
    return way.operation == ENCODE ? codec->encoding : codec->decoding;
}

static PyObject *codec_new(PyTypeObject *type, PyObject *Py_UNUSED(args),
                           PyObject *Py_UNUSED(kwargs)) {
    PyObject *module = PyType_GetModuleByDef(type, &module_definition);
    Codec *codec = module ? (Codec *)type->tp_alloc(type, 0) : NULL;
    if (codec) codec->state = state_of(module);
    return (PyObject *)codec;
}

static int codec_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((Codec *)self)->encoding);
    Py_VISIT(((Codec *)self)->decoding);
    return 0;
}

static void codec_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    Py_XDECREF(((Codec *)self)->encoding);
    Py_XDECREF(((Codec *)self)->decoding);
    type->tp_free(self);
    Py_DECREF(type);
}

static PyObject *codec_configure(PyObject *self, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"encoding", "decoding", "direct", NULL};
    Codec *codec = (Codec *)self;
    PyObject *call_type = codec->state->held[HELD_call_type];
    PyObject *encoding, *decoding;
    int direct;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "$O!O!p", keywords, call_type, &encoding,
                                     call_type, &decoding, &direct))
        return NULL;
    if (codec->encoding) return type_error("a URLEncoder cannot be changed");
    codec->decoding = (CallObject *)Py_NewRef(decoding);
    codec->encoding = (CallObject *)Py_NewRef(encoding);
    codec->direct = direct;
    Py_RETURN_NONE;
}

// Encoder.name(codec, ...)
static PyObject *call_general(Codec *codec, Name name, FASTCALL_PARAMETERS) {
    PyObject *general = codec->state->held[HELD_general_encoder];
    if (!general) return type_error("no class has adopted Codec's methods");
    PyObject *function = PyObject_GetAttr(general, codec->state->names[name]);
    PyObject *method = function ? PyMethod_New(function, (PyObject *)codec) : NULL;
    PyObject *result = method ? PyObject_Vectorcall(method, args, (size_t)nargs, kwnames) : NULL;
    Py_XDECREF(method);
    Py_XDECREF(function);
    return result;
}

static PyObject *convert_whole(Codec *codec, Way way, PyObject *value) {
    if (!codec->encoding) return type_error("URLEncoder.__init__() was not called");
    return is_plain_value(value) ? convert_value(call_of(codec, way), value)
                                 : call_general(codec, way.method, &value, 1, NULL);
}

// A count that is not given is `otherwise`. One that is odd, negative or huge is SIZE_MAX.
static size_t read_count(PyObject *count, size_t otherwise) {
    if (!count) return otherwise;
    const Py_ssize_t value = PyLong_CheckExact(count) ? PyLong_AsSsize_t(count) : -1;
    if (value < 0) PyErr_Clear();
    return value < 0 ? SIZE_MAX : (size_t)value;
}

// Converts a range of a plain str or a buffer in place. FAULT_NEEDS_HOST covers other arguments.
static PyObject *convert_range(const Coding *coding, PyObject *src, PyObject *offset,
                               PyObject *length, Fault *fault) {
    const bool is_text = is_plain_text(src);
    Py_buffer view = {.obj = NULL};
    Source source;
    fail(fault, FAULT_NEEDS_HOST);
    if (is_text)
        source = text_source(src);
    else if (!open_buffer(src, &view, &source))
        return NULL;
    const size_t start = read_count(offset, 0);
    const size_t count = read_count(length == Py_None ? NULL : length, source.length - start);
    PyObject *result = NULL;
    if (start <= source.length && count <= source.length - start) {
        if (count < source.length) source = source_part(&source, start, count);
        result = convert_source(coding, &source, is_text, fault);
        if (!result) fault->position += start;
    }
    if (view.obj) PyBuffer_Release(&view);
    return result;
}

// Gives the length of `result`. Python deals with a write that did not say it took everything.
static PyObject *write_result(Codec *codec, PyObject *dst, PyObject *write, PyObject *result) {
    const Py_ssize_t length = PyObject_Length(result);
    PyObject *taken = length ? PyObject_CallOneArg(write, result) : PyLong_FromLong(0);
    if (!taken || read_count(taken, 0) == (size_t)length) return taken;
    PyObject *finish_write = codec->state->held[HELD_finish_write];
    PyObject *total = PyObject_CallFunctionObjArgs(finish_write, dst, result, taken, NULL);
    Py_DECREF(taken);
    return total;
}

NEVER_INLINE static PyObject *convert_otherwise(Codec *codec, Way way, FASTCALL_PARAMETERS) {
    enum { SRC, OFFSET, LENGTH, DST, COUNT };
    static const Name NAMES[] = {NAME_src, NAME_offset, NAME_length, NAME_dst};
    const State *state = codec->state;
    if (nargs == 1 && !kwnames && is_plain_value(args[0]))
        return PyObject_CallMethodOneArg((PyObject *)codec, state->names[way.whole_method],
                                         args[0]);
    PyObject *given[COUNT] = {NULL};
    if (!codec->direct || !bind_arguments(state, NAMES, COUNT, given, args, nargs, kwnames))
        return call_general(codec, way.method, args, nargs, kwnames);

    PyObject *write = NULL;
    if (given[DST] && given[DST] != Py_None) {
        write = PyObject_GetAttr(given[DST], state->names[NAME_write]);
        if (clear_error(PyExc_AttributeError))
            return call_general(codec, way.method, args, nargs, kwnames);
        if (!write) return NULL;
    }
    const CallObject *call = call_of(codec, way);
    Fault fault;
    PyObject *converted =
        convert_range(&call->plan.values, given[SRC], given[OFFSET], given[LENGTH], &fault);
    PyObject *result;
    if (converted)
        result = write ? write_result(codec, given[DST], write, converted) : Py_NewRef(converted);
    else if (fault.kind == FAULT_NEEDS_HOST)
        result = call_general(codec, way.method, args, nargs, kwnames);
    else
        result = raise_fault(call, &fault, false);
    Py_XDECREF(converted);
    Py_XDECREF(write);
    return result;
}

ALWAYS_INLINE PyObject *convert(Codec *codec, Way way, FASTCALL_PARAMETERS) {
    if (nargs == 1 && !kwnames && codec->direct && is_plain_value(args[0]))
        return convert_value(call_of(codec, way), args[0]);
    return convert_otherwise(codec, way, args, nargs, kwnames);
}

static PyObject *convert_many(Codec *codec, Way way, FASTCALL_PARAMETERS) {
    if (nargs != 1 || kwnames || !codec->direct || !PyList_CheckExact(args[0]))
        return call_general(codec, way.many_method, args, nargs, kwnames);
    return convert_list(call_of(codec, way), args[0]);
}

#define DEFINE_METHODS(name, way)                                                                  \
    static PyObject *name(PyObject *self, FASTCALL_PARAMETERS) {                                   \
        return convert((Codec *)self, way, args, nargs, kwnames);                                  \
    }                                                                                              \
    static PyObject *name##_many(PyObject *self, FASTCALL_PARAMETERS) {                            \
        return convert_many((Codec *)self, way, args, nargs, kwnames);                             \
    }                                                                                              \
    static PyObject *name##_whole(PyObject *self, PyObject *value) {                               \
        return convert_whole((Codec *)self, way, value);                                           \
    }
DEFINE_METHODS(encode, ENCODING)
DEFINE_METHODS(decode, DECODING)

#define RANGE_DOC(name, summary)                                                                   \
    name "($self, /, src, offset=0, length=None, dst=None)\n--\n\n" summary                        \
         " `length` items of `src` from `offset` on.\n\n"                                          \
         "Text gives str, and bytes give bytes. With `dst`, the result is written there,\n"        \
         "and its length is returned."
#define MANY_DOC(name, summary)                                                                    \
    name "($self, /, values)\n--\n\n" summary                                                      \
         " each row of a list or column, and give back the same kind of thing."

static PyMethodDef codec_methods[] = {
    {"encode", AS_METHOD(encode), METH_FASTCALL | METH_KEYWORDS,
     RANGE_DOC("encode", "Percent-encode")},
    {"decode", AS_METHOD(decode), METH_FASTCALL | METH_KEYWORDS,
     RANGE_DOC("decode", "Percent-decode")},
    {"encode_many", AS_METHOD(encode_many), METH_FASTCALL | METH_KEYWORDS,
     MANY_DOC("encode_many", "Encode")},
    {"decode_many", AS_METHOD(decode_many), METH_FASTCALL | METH_KEYWORDS,
     MANY_DOC("decode_many", "Decode")},
    {"_encode", encode_whole, METH_O, NULL},
    {"_decode", decode_whole, METH_O, NULL},
    {"_configure", AS_METHOD(codec_configure), METH_VARARGS | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};

// CPython specialises a call to a C method only on instances of the descriptor's own type, so a
// subclass is faster with descriptors of its own.
static PyObject *adopt_methods(PyObject *module, PyObject *args) {
    State *state = state_of(module);
    PyTypeObject *subclass;
    PyObject *general;
    if (!PyArg_ParseTuple(args, "O!O", &PyType_Type, &subclass, &general)) return NULL;
    if (!PyType_IsSubtype(subclass, (PyTypeObject *)state->held[HELD_codec_type]))
        return type_error("expected a subclass of Codec");
    Py_XSETREF(state->held[HELD_general_encoder], Py_NewRef(general));
    for (PyMethodDef *method = codec_methods; method->ml_name; method++) {
        PyObject *descriptor = PyDescr_NewMethod(subclass, method);
        if (!descriptor) return NULL;
        const int status =
            PyObject_SetAttrString((PyObject *)subclass, method->ml_name, descriptor);
        Py_DECREF(descriptor);
        if (status < 0) return NULL;
    }
    Py_RETURN_NONE;
}

int add_codec(PyObject *module) {
    static PyType_Slot slots[] = {
        {Py_tp_new, (void *)codec_new},
        {Py_tp_traverse, (void *)codec_traverse},
        {Py_tp_dealloc, (void *)codec_dealloc},
        {Py_tp_methods, codec_methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.Codec", sizeof(Codec), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC |
                                   Py_TPFLAGS_IMMUTABLETYPE,
                               slots};
    static PyMethodDef functions[] = {
        {"adopt_methods", adopt_methods, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    if (add_type(module, &spec, &state_of(module)->held[HELD_codec_type]) < 0) return -1;
    return PyModule_AddFunctions(module, functions);
}
