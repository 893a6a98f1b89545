// urlcodec._native: the module's life cycle, and what Python binds to it.
#include "module.h"
#include "workspace.h"

static PyObject *available_kernels(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    const Kernel *kernels[KERNEL_COUNT_MAX];
    const size_t count = usable_kernels(kernels);
    PyObject *names = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(kernels[i]->name);
        if (name)
            PyTuple_SET_ITEM(names, (Py_ssize_t)i, name);
        else
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *bind_python(PyObject *module, PyObject *args, PyObject *kwargs) {
    static char *keywords[] = {"kernel",   "decode_error", "word_fault", "place_error",
                               "read_row", "finish_write", NULL};
    const char *kernel_name;
    PyObject *decode_error, *word_fault, *place_error, *read_row, *finish_write;
    if (!PyArg_ParseTupleAndKeywords(args, kwargs, "$sOOOOO", keywords, &kernel_name, &decode_error,
                                     &word_fault, &place_error, &read_row, &finish_write))
        return NULL;
    const Kernel *kernel = kernel_named(span_of(kernel_name));
    if (!kernel) return PyErr_Format(PyExc_ValueError, "the %s kernel cannot run", kernel_name);
    State *state = state_of(module);
    state->kernel = kernel;
    Py_XSETREF(state->held[HELD_decode_error], Py_NewRef(decode_error));
    Py_XSETREF(state->held[HELD_word_fault], Py_NewRef(word_fault));
    Py_XSETREF(state->held[HELD_place_error], Py_NewRef(place_error));
    Py_XSETREF(state->held[HELD_read_row], Py_NewRef(read_row));
    Py_XSETREF(state->held[HELD_finish_write], Py_NewRef(finish_write));
    Py_RETURN_NONE;
}

static PyMethodDef module_functions[] = {
    {"available_kernels", available_kernels, METH_NOARGS, NULL},
    {"bind", AS_METHOD(bind_python), METH_VARARGS | METH_KEYWORDS, NULL},
    {NULL, NULL, 0, NULL},
};

int add_type(PyObject *module, PyType_Spec *spec, PyObject **held) {
    PyObject *type = PyType_FromModuleAndSpec(module, spec, NULL);
    if (!type) return -1;
    if (held) *held = Py_NewRef(type);
    const int status = PyModule_AddType(module, (PyTypeObject *)type);
    Py_DECREF(type);
    return status;
}

static int module_exec(PyObject *module) {
#define AS_STRING(name) #name,
    static const char *const NAMES[] = {EACH_NAME(AS_STRING)};
    static int (*const PARTS[])(PyObject *) = {add_call_object, add_codec,         add_shortcuts,
                                               add_column_job,  add_column_result, add_urllib};
    State *state = state_of(module);
    for (int i = 0; i < NAME_COUNT; i++) {
        state->names[i] = PyUnicode_InternFromString(NAMES[i]);
        if (!state->names[i]) return -1;
    }
    for (size_t i = 0; i < sizeof PARTS / sizeof *PARTS; i++)
        if (PARTS[i](module) < 0) return -1;
    return 0;
}

static int module_traverse(PyObject *module, visitproc visit, void *arg) {
    State *state = state_of(module);
    for (int i = 0; i < HELD_COUNT; i++) Py_VISIT(state->held[i]);
    for (int i = 0; i < SHORTCUT_COUNT; i++) {
        Py_VISIT(state->shortcuts[i].general);
        Py_VISIT(state->shortcuts[i].prepare);
        Py_VISIT(state->shortcuts[i].default_call);
        Py_VISIT(state->shortcuts[i].recent_calls);
    }
    return 0;
}

// Only the types and the shortcuts lead straight back to the module. The rest stays usable.
static int module_clear(PyObject *module) {
    State *state = state_of(module);
    Py_CLEAR(state->held[HELD_call_type]);
    Py_CLEAR(state->held[HELD_codec_type]);
    Py_CLEAR(state->held[HELD_result_type]);
    for (int i = 0; i < SHORTCUT_COUNT; i++) {
        Py_CLEAR(state->shortcuts[i].default_call);
        Py_CLEAR(state->shortcuts[i].recent_calls);
        Py_CLEAR(state->shortcuts[i].prepare);
        Py_CLEAR(state->shortcuts[i].general);
    }
    return 0;
}

static void module_free(void *module) {
    State *state = state_of(module);
    module_clear(module);
    for (int i = 0; i < HELD_COUNT; i++) Py_CLEAR(state->held[i]);
    for (int i = 0; i < NAME_COUNT; i++) Py_CLEAR(state->names[i]);
    for (int i = 0; i < SHORTCUT_COUNT; i++) Py_CLEAR(state->shortcuts[i].doc);
    free_workspace(state->spare_workspace);
}

static PyModuleDef_Slot module_slots[] = {
    {Py_mod_exec, (void *)module_exec},
#if PY_VERSION_HEX >= 0x030C0000
    {Py_mod_multiple_interpreters, Py_MOD_PER_INTERPRETER_GIL_SUPPORTED},
#endif
#if PY_VERSION_HEX >= 0x030D0000
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},
#endif
    {0, NULL},
};

PyModuleDef module_definition = {
    PyModuleDef_HEAD_INIT,         .m_name = "urlcodec._native", .m_size = sizeof(State),
    .m_methods = module_functions, .m_slots = module_slots,      .m_traverse = module_traverse,
    .m_clear = module_clear,       .m_free = module_free,
};

PyMODINIT_FUNC PyInit__native(void) { return PyModuleDef_Init(&module_definition); }
