// urlcodec._native: the module's life cycle and its choice of kernel.
#include "module.h"

static PyObject *available_kernels(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    const Kernel *kernels[KERNEL_COUNT_MAX];
    Py_ssize_t count = (Py_ssize_t)usable_kernels(kernels);
    PyObject *names = PyTuple_New(count);
    for (Py_ssize_t i = 0; names && i < count; i++) {
        PyObject *name = PyUnicode_FromString(kernels[i]->name);
        if (name)
            PyTuple_SET_ITEM(names, i, name);
        else
            Py_CLEAR(names);
    }
    return names;
}

static PyObject *use_kernel(PyObject *module, PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name)) return NULL;
    const Kernel *kernels[KERNEL_COUNT_MAX];
    for (size_t i = 0, count = usable_kernels(kernels); i < count; i++) {
        if (strcmp(kernels[i]->name, name) == 0) {
            state_of(module)->kernel = kernels[i];
            Py_RETURN_NONE;
        }
    }
    return PyErr_Format(PyExc_ValueError, "the %s kernel cannot run here", name);
}

static PyMethodDef module_functions[] = {
    {"available_kernels", available_kernels, METH_NOARGS, NULL},
    {"use_kernel", use_kernel, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static int module_exec(PyObject *module) {
#define AS_STRING(name) #name,
    static const char *const NAMES[] = {EACH_NAME(AS_STRING)};
    State *state = state_of(module);
    for (int i = 0; i < NAME_COUNT; i++)
        if (!(state->names[i] = PyUnicode_InternFromString(NAMES[i]))) return -1;

    const Kernel *kernels[KERNEL_COUNT_MAX];
    usable_kernels(kernels);
    state->kernel = kernels[0];

    PyMethodDef *const parts[] = {shortcut_functions, parse_functions, list_functions,
                                  column_functions, export_functions};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (PyModule_AddFunctions(module, parts[i]) < 0) return -1;
    return add_codec(module) < 0 ? -1 : add_drop_in(module);
}

static int module_traverse(PyObject *module, visitproc visit, void *arg) {
    State *state = state_of(module);
    for (int i = 0; i < NAME_COUNT; i++) Py_VISIT(state->urllib[i]);
    Py_VISIT(state->codec_type);
    Py_VISIT(state->shortcuts);
    return 0;
}

// Only `shortcuts` and the type lead back to the module. The rest stays usable by finalisers.
static int module_clear(PyObject *module) {
    State *state = state_of(module);
    Py_CLEAR(state->codec_type);
    Py_CLEAR(state->shortcuts);
    return 0;
}

static void module_free(void *module) {
    State *state = state_of(module);
    module_clear(module);
    for (int i = 0; i < NAME_COUNT; i++) {
        Py_CLEAR(state->names[i]);
        Py_CLEAR(state->urllib[i]);
    }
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
