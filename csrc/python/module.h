// The module's state, and what each file of the binding adds to the module.
#ifndef URLCODEC_MODULE_H
#define URLCODEC_MODULE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "../core/plan.h"

// Attributes and keywords, interned once as state->names[NAME_x].
// clang-format off
#define EACH_NAME(X) \
    X(encode) X(decode) X(encode_many) X(decode_many) X(_encode) X(_decode) \
    X(src) X(offset) X(length) X(dst) X(write) X(convert_part) X(convert_cell) X(row) X(value) X(name) X(items) X(replace) \
    X(string) X(bs) X(safe) X(encoding) X(errors) X(query) X(doseq) X(quote_via) \
    X(qs) X(keep_blank_values) X(strict_parsing) X(max_num_fields) X(separator)
#define AS_ENUMERATOR(name) NAME_##name,
typedef enum { EACH_NAME(AS_ENUMERATOR) NAME_COUNT } Name;

// The objects that the module holds, as state->held[HELD_x].
typedef enum {
    // Its types.
    HELD_call_type, HELD_codec_type, HELD_result_type,
    // DecodeError and the Python functions that it calls, from bind(). src/urlcodec/_native.pyi describes them.
    HELD_decode_error, HELD_word_fault, HELD_place_error, HELD_read_row, HELD_finish_write,
    // The class whose methods take the calls that Codec's do not.
    HELD_general_encoder,
    // urllib.parse's own functions, as `quote_via` names them, and copies for unusual calls.
    HELD_real_quote, HELD_real_quote_plus,
    HELD_quote, HELD_quote_plus, HELD_quote_from_bytes, HELD_unquote, HELD_unquote_plus,
    HELD_unquote_to_bytes, HELD_urlencode, HELD_parse_qsl, HELD_parse_qs,
    HELD_COUNT
} Held;

// Each function that shortcuts.c has a twin of, and how many of its parameters are not options.
#define EACH_SHORTCUT(X) \
    X(encode, 1) X(decode, 1) X(query_param, 2) X(query_params, 2) X(query_pairs, 1) \
    X(remove_params, 2) X(sort_params, 1)
#define AS_SHORTCUT(name, arity) SHORTCUT_##name,
enum { EACH_SHORTCUT(AS_SHORTCUT) SHORTCUT_COUNT };
// clang-format on

typedef struct {
    PyMethodDef definition;
    PyObject *doc;          // which the definition points into
    PyObject *general;      // the Python function
    PyObject *prepare;      // makes a call of its arguments after the first
    PyObject *default_call; // for when there are none
    PyObject *recent_calls;
} Shortcut;

// Filled in while the package is imported. After that, only the spare workspace changes.
typedef struct {
    const Kernel *kernel;
    Coding quoting[2], unquoting[2]; // urllib's defaults, without '+' for a space and with it
    PyObject *names[NAME_COUNT];
    PyObject *held[HELD_COUNT];
    Shortcut shortcuts[SHORTCUT_COUNT];
    void *spare_workspace;
} State;

static inline State *state_of(PyObject *module) { return PyModule_GetState(module); }

// The parameters of a METH_FASTCALL | METH_KEYWORDS function.
#define FASTCALL_PARAMETERS PyObject *const *args, Py_ssize_t nargs, PyObject *kwnames
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))

// Raises TypeError, and gives NULL.
static inline PyObject *type_error(const char *message) {
    PyErr_SetString(PyExc_TypeError, message);
    return NULL;
}

// Clears the pending exception if it is of this class, and says whether it was.
static inline bool clear_error(PyObject *exception) {
    const bool matches = PyErr_Occurred() && PyErr_ExceptionMatches(exception);
    if (matches) PyErr_Clear();
    return matches;
}

// Adds a type to the module, and to its state if `held` is given.
int add_type(PyObject *module, PyType_Spec *spec, PyObject **held);

extern PyModuleDef module_definition;
int add_call_object(PyObject *module);
int add_codec(PyObject *module);
int add_shortcuts(PyObject *module);
int add_column_job(PyObject *module);
int add_column_result(PyObject *module);
int add_urllib(PyObject *module);

#endif
