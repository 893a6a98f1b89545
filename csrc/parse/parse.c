#include "parse.h"

// Leaves `name` alone for None.
static bool read_name(PyObject *value, const char **name) {
    if (!value || value == Py_None) return true;
    if (!is_plain_text(value) || !PyUnicode_IS_ASCII(value)) return false;
    *name = PyUnicode_DATA(value);
    return strlen(*name) == (size_t)PyUnicode_GET_LENGTH(value);
}

static bool names_utf8(const char *name) {
    return !strcmp(name, "utf-8") || !PyOS_stricmp(name, "utf-8") || !PyOS_stricmp(name, "utf8");
}

bool read_charset(Config *config, PyObject *encoding, PyObject *errors) {
    const char *handler = NULL;
    if (!read_name(encoding, &config->charset) || !read_name(errors, &handler)) return false;
    if (config->charset && names_utf8(config->charset)) config->charset = NULL;
    if (handler) {
        config->encode_errors = config->decode_errors = handler;
        config->policy = strcmp(handler, "replace") == 0 ? ERRORS_REPLACE : ERRORS_HANDLER;
    }
    return true;
}

// Adds the nine functions to the module. It takes urllib's own now, so that a program may later
// point urllib's names at ours.
static PyObject *bind_urllib(PyObject *module, PyObject *args) {
    State *state = state_of(module);
    PyObject *urllib;
    const char *unreserved;
    if (!PyArg_ParseTuple(args, "Os", &urllib, &unreserved)) return NULL;
    for (; *unreserved; unreserved++) set_add(&state->unreserved, (uint8_t)*unreserved);
    for (int name = NAME_quote; name <= NAME_parse_qs; name++)
        if (!state->urllib[name] &&
            !(state->urllib[name] = PyObject_GetAttr(urllib, state->names[name])))
            return NULL;
    return PyModule_AddFunctions(module, quote_functions) < 0 ||
                   PyModule_AddFunctions(module, parse_query_functions) < 0 ||
                   PyModule_AddFunctions(module, urlencode_functions) < 0
               ? NULL
               : Py_NewRef(Py_None);
}

PyMethodDef parse_functions[] = {
    {"bind_urllib", bind_urllib, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
