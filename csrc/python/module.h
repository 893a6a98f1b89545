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
    X(src) X(offset) X(length) X(dst) X(write) X(keep) X(row) X(value) X(name) X(items) X(replace) \
    X(string) X(bs) X(safe) X(encoding) X(errors) X(query) X(doseq) X(quote_via) \
    X(qs) X(keep_blank_values) X(strict_parsing) X(max_num_fields) X(separator)
#define AS_ENUMERATOR(name) NAME_##name,
typedef enum { EACH_NAME(AS_ENUMERATOR) NAME_COUNT } Name;

// The objects that the module holds, as state->held[HELD_x].
typedef enum {
    // Its types.
    HELD_plan_type, HELD_codec_type, HELD_result_type,
    // DecodeError and the Python functions that it calls, from bind(). src/urlcodec/_native.pyi describes them.
    HELD_decode_error, HELD_word_fault, HELD_place_error, HELD_read_row, HELD_spell_name, HELD_finish_write,
    // The class whose methods take the calls that Codec's do not.
    HELD_general_encoder,
    // urllib.parse's own functions.
    HELD_quote, HELD_quote_plus, HELD_quote_from_bytes, HELD_unquote, HELD_unquote_plus,
    HELD_unquote_to_bytes, HELD_urlencode, HELD_parse_qsl, HELD_parse_qs,
    HELD_COUNT
} Held;

typedef enum {
    SHORTCUT_encode, SHORTCUT_decode, SHORTCUT_encode_many, SHORTCUT_decode_many,
    SHORTCUT_query_param, SHORTCUT_query_params, SHORTCUT_query_pairs, SHORTCUT_remove_params,
    SHORTCUT_COUNT
} ShortcutName;
// clang-format on

// See shortcuts.c.
typedef struct {
    PyObject *general;
    PyObject *plan_for;
    PyObject *default_plan;
    PyObject *recent_plans;
} Shortcut;

// Filled in while the package is imported. After that, only the spare workspace changes.
typedef struct {
    const Kernel *kernel;
    Coding quoting[2], unquoting[2]; // urllib's defaults, without '+' for a space and with it
    PyObject *names[NAME_COUNT];
    PyObject *held[HELD_COUNT];
    Shortcut shortcuts[SHORTCUT_COUNT];
    struct Workspace *spare_workspace;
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
int add_plan(PyObject *module);
int add_codec(PyObject *module);
int add_shortcuts(PyObject *module);
int add_column_job(PyObject *module);
int add_column_result(PyObject *module);
int add_urllib(PyObject *module);

#endif
