// What the functions of urlcodec.parse share. Each takes the usual arguments itself, and hands any
// other call to the interpreter's own function, which keeps it exact on every version.
#ifndef URLCODEC_PARSE_H
#define URLCODEC_PARSE_H

#include "../arguments.h"
#include "../value.h"

extern PyMethodDef quote_functions[], parse_query_functions[], urlencode_functions[];

// Gives `result`, or calls urllib if the call was unusual or was declined.
ALWAYS_INLINE PyObject *or_urllib(PyObject *result, const State *state, Name function,
                                  FASTCALL_PARAMETERS) {
    if (result || PyErr_Occurred()) return result;
    return PyObject_Vectorcall(state->urllib[function], args, (size_t)nargs, kwnames);
}

// The functions below fail, with no exception, on an unusual argument. NULL is one not given.

ALWAYS_INLINE bool read_ascii(PyObject *value, Span *span) {
    Source source;
    if (is_plain_text(value) && PyUnicode_IS_ASCII(value))
        source = text_source(value);
    else if (PyBytes_CheckExact(value))
        source = bytes_source(value);
    else
        return false;
    *span = (Span){source.data, source.length};
    return true;
}

ALWAYS_INLINE bool read_flag(PyObject *value, bool *flag) {
    if (value && value != Py_None && !PyBool_Check(value) && !PyLong_CheckExact(value))
        return false;
    *flag = value && PyObject_IsTrue(value);
    return true;
}

bool read_charset(Config *config, PyObject *encoding, PyObject *errors);

ALWAYS_INLINE bool read_quoting(const State *state, bool plus, PyObject *safe, PyObject *encoding,
                                PyObject *errors, Config *config) {
    *config = (Config){.kernel = state->kernel, .rules = {.safe = state->unreserved, .space = ' '}};
    Span more = {NULL, 0};
    if (safe && !read_ascii(safe, &more)) return false;
    for (size_t i = 0; i < more.size; i++) set_add(&config->rules.safe, more.data[i]);
    if (plus) write_space_as_plus(&config->rules);
    return !(encoding || errors) || read_charset(config, encoding, errors);
}

ALWAYS_INLINE bool read_unquoting(const State *state, bool plus, PyObject *encoding,
                                  PyObject *errors, Config *config) {
    *config = (Config){.kernel = state->kernel,
                       .rules = {.space = plus ? '+' : ' '},
                       .policy = ERRORS_REPLACE,
                       .decode_errors = "replace"};
    return !(encoding || errors) || read_charset(config, encoding, errors);
}

#endif
