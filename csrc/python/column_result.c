#include "column_result.h"

typedef struct {
    PyObject_HEAD
    Column *column;
} ColumnResult;

static Column *column_of(PyObject *self) { return ((ColumnResult *)self)->column; }

PyObject *new_column_result(const State *state, Column *column) {
    PyTypeObject *type = (PyTypeObject *)state->held[HELD_result_type];
    ColumnResult *result = (ColumnResult *)type->tp_alloc(type, 0);
    if (result)
        result->column = column;
    else
        column_release(column);
    return (PyObject *)result;
}

static void result_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    column_release(column_of(self));
    type->tp_free(self);
    Py_DECREF(type);
}

// A capsule owns its struct, and releases it unless a consumer has moved it out.
#define DEFINE_EXPORT(kind, Struct, fill)                                                          \
    static void destroy_##kind(PyObject *capsule) {                                                \
        Struct *held = PyCapsule_GetPointer(capsule, "arrow_" #kind);                              \
        if (held->release) held->release(held);                                                    \
        PyMem_RawFree(held);                                                                       \
    }                                                                                              \
    static PyObject *result_##kind(PyObject *self, PyObject *Py_UNUSED(unused)) {                  \
        Struct *held = PyMem_RawCalloc(1, sizeof *held);                                           \
        if (!held) return PyErr_NoMemory();                                                        \
        PyObject *capsule = PyCapsule_New(held, "arrow_" #kind, destroy_##kind);                   \
        if (!capsule) PyMem_RawFree(held);                                                         \
        if (!capsule || fill(column_of(self), held)) return capsule;                               \
        Py_DECREF(capsule);                                                                        \
        return PyErr_NoMemory();                                                                   \
    }

static bool export_first_chunk(const Column *column, ArrowArray *out) {
    return chunk_count(column) > 0 && export_chunk(column, 0, out);
}

DEFINE_EXPORT(schema, ArrowSchema, export_schema)
DEFINE_EXPORT(array, ArrowArray, export_first_chunk)
DEFINE_EXPORT(array_stream, ArrowArrayStream, export_stream)

int add_column_result(PyObject *module) {
    static PyMethodDef methods[] = {
        {"schema", result_schema, METH_NOARGS, NULL},
        {"first_array", result_array, METH_NOARGS, NULL},
        {"stream", result_array_stream, METH_NOARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    static PyType_Slot slots[] = {
        {Py_tp_dealloc, (void *)result_dealloc},
        {Py_tp_methods, methods},
        {0, NULL},
    };
    static PyType_Spec spec = {
        "urlcodec._native.ColumnResult", sizeof(ColumnResult), 0,
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    return add_type(module, &spec, &state_of(module)->held[HELD_result_type]);
}
