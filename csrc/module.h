// The module's state, and what each file of the binding adds to the module.
#ifndef URLCODEC_MODULE_H
#define URLCODEC_MODULE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "kernels/kernel.h"

// Attributes and keywords, interned once as state->names[NAME_x]. Each name for decoding follows
// its twin for encoding, so that adding a Direction picks between them.
// clang-format off
#define EACH_NAME(X) \
    X(_encode) X(_decode) X(_encode_any) X(_decode_any) X(_encode_rare) X(_decode_rare) \
    X(_finish_write) X(write) X(src) X(offset) X(length) X(dst) X(rescue) X(rescue_cell) X(items) \
    X(quote) X(quote_plus) X(quote_from_bytes) X(unquote) X(unquote_plus) X(unquote_to_bytes) \
    X(urlencode) X(parse_qsl) X(parse_qs) \
    X(string) X(bs) X(safe) X(encoding) X(errors) X(query) X(doseq) X(quote_via) \
    X(qs) X(keep_blank_values) X(strict_parsing) X(max_num_fields) X(separator)
#define AS_ENUMERATOR(name) NAME_##name,
typedef enum { EACH_NAME(AS_ENUMERATOR) NAME_COUNT } Name;
// clang-format on

// Filled in while the package is imported, and only read after that.
typedef struct {
    const Kernel *kernel;
    AsciiSet unreserved; // what urllib never quotes
    PyObject *names[NAME_COUNT];
    PyObject *urllib[NAME_COUNT]; // urllib.parse's functions, by name
    PyObject *codec_type;
    PyObject *shortcuts; // see bind_shortcuts
} State;

static inline State *state_of(PyObject *module) { return PyModule_GetState(module); }

// The parameters of a METH_FASTCALL | METH_KEYWORDS function.
#define FASTCALL_PARAMETERS PyObject *const *args, Py_ssize_t nargs, PyObject *kwnames
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

extern PyModuleDef module_definition;
int add_codec(PyObject *module);
int add_drop_in(PyObject *module);
extern PyMethodDef shortcut_functions[], parse_functions[], list_functions[], column_functions[],
    export_functions[];

#endif
