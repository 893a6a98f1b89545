// What the functions of urlcodec.parse share. Each takes the usual arguments itself, and hands any
// other call to the interpreter's own function, which keeps it exact on every version.
#ifndef URLCODEC_DROP_IN_H
#define URLCODEC_DROP_IN_H

#include "value.h"

// Gives `result`, or calls urllib if the call was unusual or was declined.
ALWAYS_INLINE PyObject *or_urllib(PyObject *result, const State *state, Name function,
                                  FASTCALL_PARAMETERS) {
    if (result || PyErr_Occurred()) return result;
    return PyObject_Vectorcall(state->urllib[function], args, (size_t)nargs, kwnames);
}

// Sorts the arguments into `values`, which starts as NULLs. Fails, with no exception, unless they
// plainly fit `names` and the first is given.
ALWAYS_INLINE bool bind_arguments(const State *state, const Name *names, Py_ssize_t count,
                                  PyObject **values, FASTCALL_PARAMETERS) {
    if (nargs > count) return false;
    for (Py_ssize_t i = 0; i < count; i++)
        if (i < nargs) values[i] = args[i];
    for (Py_ssize_t k = 0; kwnames && k < PyTuple_GET_SIZE(kwnames); k++) {
        Py_ssize_t i = nargs;
        while (i < count && state->names[names[i]] != PyTuple_GET_ITEM(kwnames, k)) i++;
        if (i == count) return false;
        values[i] = args[nargs + k];
    }
    return values[0] != NULL;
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
