// Compiled twins of the functions for one value, so that a usual call needs no Python frame. They
// know nothing of names, options or defaults: Python makes a call of those, and a twin remembers it
// for when the very same objects come again, as they do from one place in a program.
#include "convert.h"

enum { RECENT_CALLS = 64, ARGUMENTS_MAX = 12, NAMES_MAX = 1024 };

// The arguments after the first, with a tuple in place of each list or set.
typedef struct {
    PyObject *values[ARGUMENTS_MAX];
    Py_ssize_t count;
    PyObject *keywords; // of the last values, or None
} Arguments;

// What is remembered is a tuple of these, and then the values.
enum { ENTRY_CALL, ENTRY_KEYWORDS, ENTRY_VALUES };

static void release_arguments(Arguments *arguments) {
    for (Py_ssize_t i = 0; i < arguments->count; i++) Py_DECREF(arguments->values[i]);
}

static bool read_arguments(PyObject *const *values, Py_ssize_t count, Arguments *arguments) {
    for (arguments->count = 0; arguments->count < count; arguments->count++) {
        PyObject *value = values[arguments->count];
        const bool can_change = PyList_CheckExact(value) || PyAnySet_CheckExact(value);
        PyObject *fixed = can_change ? PySequence_Tuple(value) : Py_NewRef(value);
        if (!fixed) return false;
        arguments->values[arguments->count] = fixed;
    }
    return true;
}

// Whether it cannot change, and is small enough to hold on to.
static bool is_plain_argument(PyObject *value) {
    if (!PyTuple_CheckExact(value))
        return is_plain_value(value) || PyBool_Check(value) || value == Py_None;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(value); i++)
        if (i == NAMES_MAX || !is_plain_value(PyTuple_GET_ITEM(value, i))) return false;
    return true;
}

ALWAYS_INLINE bool is_same(PyObject *a, PyObject *b) {
    if (a == b) return true;
    if (!PyTuple_CheckExact(a) || !PyTuple_CheckExact(b) || Py_SIZE(a) != Py_SIZE(b)) return false;
    const size_t size = (size_t)Py_SIZE(a) * sizeof(PyObject *);
    return memcmp(((PyTupleObject *)a)->ob_item, ((PyTupleObject *)b)->ob_item, size) == 0;
}

ALWAYS_INLINE uint64_t mix(uint64_t hash, PyObject *value) {
    const bool has_items = PyTuple_CheckExact(value) && Py_SIZE(value);
    const PyObject *sign = has_items ? PyTuple_GET_ITEM(value, Py_SIZE(value) - 1) : value;
    return (hash + (uintptr_t)sign) * 0x9E3779B97F4A7C15u;
}

static Py_ssize_t slot_for(const Arguments *arguments) {
    uint64_t hash = mix(0, arguments->keywords);
    for (Py_ssize_t i = 0; i < arguments->count; i++) hash = mix(hash, arguments->values[i]);
    return (Py_ssize_t)((hash >> 32) % RECENT_CALLS);
}

static PyObject *recent_call(const Shortcut *shortcut, const Arguments *arguments) {
#if PY_VERSION_HEX >= 0x030D0000
    PyObject *entry = PyList_GetItemRef(shortcut->recent_calls, slot_for(arguments));
#else
    PyObject *entry = Py_NewRef(PyList_GET_ITEM(shortcut->recent_calls, slot_for(arguments)));
#endif
    bool same = entry != Py_None && PyTuple_GET_SIZE(entry) == ENTRY_VALUES + arguments->count &&
                is_same(PyTuple_GET_ITEM(entry, ENTRY_KEYWORDS), arguments->keywords);
    for (Py_ssize_t i = 0; same && i < arguments->count; i++)
        same = is_same(PyTuple_GET_ITEM(entry, ENTRY_VALUES + i), arguments->values[i]);
    PyObject *call = same ? Py_NewRef(PyTuple_GET_ITEM(entry, ENTRY_CALL)) : NULL;
    Py_DECREF(entry);
    return call;
}

static bool remember(const Shortcut *shortcut, const Arguments *arguments, PyObject *call) {
    PyObject *entry = PyTuple_New(ENTRY_VALUES + arguments->count);
    if (!entry) return false;
    PyTuple_SET_ITEM(entry, ENTRY_CALL, Py_NewRef(call));
    PyTuple_SET_ITEM(entry, ENTRY_KEYWORDS, Py_NewRef(arguments->keywords));
    for (Py_ssize_t i = 0; i < arguments->count; i++)
        PyTuple_SET_ITEM(entry, ENTRY_VALUES + i, Py_NewRef(arguments->values[i]));
    return PyList_SetItem(shortcut->recent_calls, slot_for(arguments), entry) == 0;
}

static PyObject *new_call(const Shortcut *shortcut, const Arguments *arguments, Py_ssize_t nargs,
                          PyObject *kwnames) {
    for (Py_ssize_t i = 0; i < arguments->count; i++)
        if (!is_plain_argument(arguments->values[i])) return NULL;
    PyObject *call =
        PyObject_Vectorcall(shortcut->prepare, arguments->values, (size_t)nargs, kwnames);
    if (!call) clear_error(PyExc_TypeError);
    if (call && !remember(shortcut, arguments, call)) Py_CLEAR(call);
    return call;
}

// Gives NULL, with no exception, for arguments that `general` is to take or to refuse.
NEVER_INLINE static PyObject *call_for(const Shortcut *shortcut, FASTCALL_PARAMETERS) {
    const Py_ssize_t count = nargs + (kwnames ? PyTuple_GET_SIZE(kwnames) : 0);
    if (count > ARGUMENTS_MAX) return NULL;
    Arguments arguments;
    arguments.keywords = kwnames ? kwnames : Py_None;
    PyObject *call = NULL;
    if (read_arguments(args, count, &arguments)) {
        call = recent_call(shortcut, &arguments);
        if (!call) call = new_call(shortcut, &arguments, nargs, kwnames);
    }
    release_arguments(&arguments);
    return call;
}

// `arity` counts the parameters that are not options.
ALWAYS_INLINE PyObject *take_shortcut(const Shortcut *shortcut, Py_ssize_t arity,
                                      FASTCALL_PARAMETERS) {
    if (!shortcut->general) return PyErr_Format(PyExc_RuntimeError, "urlcodec is not imported");
    if (nargs == arity && is_plain_value(args[0])) {
        if (arity == 1 && !kwnames)
            return convert_one((CallObject *)shortcut->default_call, args[0]);
        PyObject *call = call_for(shortcut, args + 1, nargs - 1, kwnames);
        PyObject *result = call ? convert_one((CallObject *)call, args[0]) : NULL;
        Py_XDECREF(call);
        if (result || PyErr_Occurred()) return result;
    }
    return PyObject_Vectorcall(shortcut->general, args, (size_t)nargs, kwnames);
}

#define AS_FUNCTION(name, arity)                                                                   \
    static PyObject *shortcut_##name(PyObject *module, FASTCALL_PARAMETERS) {                      \
        return take_shortcut(&state_of(module)->shortcuts[SHORTCUT_##name], arity, args, nargs,    \
                             kwnames);                                                             \
    }
EACH_SHORTCUT(AS_FUNCTION)

#define AS_TWIN(name, arity) {#name, AS_METHOD(shortcut_##name), arity},
static const struct {
    const char *name;
    PyCFunction function;
    int arity;
} TWINS[SHORTCUT_COUNT] = {EACH_SHORTCUT(AS_TWIN)};

static PyObject *bind_shortcut(PyObject *module, PyObject *args) {
    const char *name;
    PyObject *doc, *general, *prepare;
    if (!PyArg_ParseTuple(args, "sUOO", &name, &doc, &general, &prepare)) return NULL;
    int index = 0;
    while (index < SHORTCUT_COUNT && strcmp(TWINS[index].name, name) != 0) index++;
    if (index == SHORTCUT_COUNT) return PyErr_Format(PyExc_ValueError, "%s has no twin", name);

    const char *doc_text = PyUnicode_AsUTF8(doc);
    PyObject *recent_calls = doc_text ? PyList_New(RECENT_CALLS) : NULL;
    if (!recent_calls) return NULL;
    for (int i = 0; i < RECENT_CALLS; i++) PyList_SET_ITEM(recent_calls, i, Py_NewRef(Py_None));
    Shortcut *shortcut = &state_of(module)->shortcuts[index];
    shortcut->definition = (PyMethodDef){TWINS[index].name, TWINS[index].function,
                                         METH_FASTCALL | METH_KEYWORDS, doc_text};
    Py_XSETREF(shortcut->doc, Py_NewRef(doc));
    Py_XSETREF(shortcut->recent_calls, recent_calls);
    Py_XSETREF(shortcut->prepare, Py_NewRef(prepare));
    if (TWINS[index].arity == 1) {
        PyObject *default_call = PyObject_CallNoArgs(prepare);
        if (!default_call) return NULL;
        Py_XSETREF(shortcut->default_call, default_call);
    }
    Py_XSETREF(shortcut->general, Py_NewRef(general));
    return PyCFunction_NewEx(&shortcut->definition, module, NULL);
}

int add_shortcuts(PyObject *module) {
    static PyMethodDef functions[] = {
        {"bind_shortcut", bind_shortcut, METH_VARARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    return PyModule_AddFunctions(module, functions);
}
