// What the functions of urlcodec.parse share. Each takes the usual arguments itself, and hands any
// other call to the interpreter's own function, which keeps it exact on every version. In this
// folder, NULL with no exception means just that: the call is for urllib.
#ifndef URLCODEC_URLLIB_H
#define URLCODEC_URLLIB_H

#include "../arguments.h"
#include "../value.h"

extern PyMethodDef quote_functions[], parse_query_functions[], urlencode_functions[];
int add_drop_in(PyObject *module);
PyObject *new_guarded(PyObject *module, PyObject *args);

PyObject *quote(PyObject *module, FASTCALL_PARAMETERS);
PyObject *quote_plus(PyObject *module, FASTCALL_PARAMETERS);

ALWAYS_INLINE PyObject *or_urllib(PyObject *result, const State *state, Held function,
                                  FASTCALL_PARAMETERS) {
    if (result || PyErr_Occurred()) return result;
    return PyObject_Vectorcall(state->held[function], args, (size_t)nargs, kwnames);
}

// urllib's `encoding` and `errors` mean what they do to Python's codecs. NULL is the default.
typedef struct {
    Coding coding;
    const char *charset;
    const char *errors;
} Quoting;

ALWAYS_INLINE PyObject *or_no_memory(PyObject *result, const Fault *fault) {
    return result || fault->kind != FAULT_NO_MEMORY ? result : PyErr_NoMemory();
}

// These give NULL with an exception, or with none where only Python's codecs can go on.
ALWAYS_INLINE PyObject *by_kernels(const Quoting *quoting, const Source *source, bool as_text) {
    Fault fault;
    return or_no_memory(convert_source(&quoting->coding, source, as_text, &fault), &fault);
}

ALWAYS_INLINE PyObject *text_by_kernels(const Quoting *quoting, PyObject *text) {
    Fault fault;
    if (quoting->charset) return NULL;
    return or_no_memory(convert_str(&quoting->coding, text, &fault), &fault);
}

// These take a str whose buffer can be read, and give a plain one.
PyObject *quote_by_codec(const Quoting *, PyObject *text);
PyObject *unquote_by_codec(const Quoting *, PyObject *text);

// For text that is not empty.
ALWAYS_INLINE PyObject *quote_text(const Quoting *quoting, PyObject *text) {
    PyObject *result = text_by_kernels(quoting, text);
    return result || PyErr_Occurred() ? result : quote_by_codec(quoting, text);
}

// Gives a str for bytes or a bytearray.
PyObject *quote_buffer(const Quoting *, PyObject *buffer);

// Whether urllib can tell `object` from a plain str by its length, by `in`, or by calling `method`.
bool acts_as_plain_text(const State *, PyObject *object, Name method);

// The functions below fail, with no exception, on an unusual argument. NULL is one not given.

ALWAYS_INLINE bool read_ascii(PyObject *value, Span *span) {
    if (!is_plain_value(value)) return false;
    const Source source = plain_source(value);
    *span = (Span){source.data, source.length};
    return !source.width;
}

ALWAYS_INLINE bool read_flag(PyObject *value, bool *flag) {
    *flag = value == Py_True;
    if (!value || value == Py_None || PyBool_Check(value)) return true;
    if (!PyLong_CheckExact(value)) return false;
    *flag = PyObject_IsTrue(value);
    return true;
}

bool read_charset(Quoting *quoting, PyObject *encoding, PyObject *errors);

ALWAYS_INLINE bool read_quoting(const State *state, bool plus, PyObject *safe, PyObject *encoding,
                                PyObject *errors, Quoting *quoting) {
    *quoting = (Quoting){state->quoting[plus], NULL, NULL};
    Span more = {NULL, 0};
    if (safe && !read_ascii(safe, &more)) return false;
    set_add_all(&quoting->coding.rules.safe, more);
    return !(encoding || errors) || read_charset(quoting, encoding, errors);
}

ALWAYS_INLINE bool read_unquoting(const State *state, bool plus, PyObject *encoding,
                                  PyObject *errors, Quoting *quoting) {
    *quoting = (Quoting){state->unquoting[plus], NULL, "replace"};
    return !(encoding || errors) || read_charset(quoting, encoding, errors);
}

#endif
