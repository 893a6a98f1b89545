// DropIn(function) calls a C function, and can carry the attributes of functools.wraps. A builtin
// cannot, and its text signature can hold neither a function as a default nor a private parameter
// that varies by version.
#include "urllib.h"

#include <structmember.h>

typedef struct {
    PyObject_HEAD
    vectorcallfunc vectorcall;
    PyObject *function, *attributes;
} DropIn;

static PyObject *drop_in_call(PyObject *self, PyObject *const *args, size_t nargsf,
                              PyObject *kwnames) {
    return PyObject_Vectorcall(((DropIn *)self)->function, args, nargsf, kwnames);
}

static PyObject *drop_in_new(PyTypeObject *type, PyObject *args, PyObject *Py_UNUSED(kwargs)) {
    PyObject *function;
    if (!PyArg_ParseTuple(args, "O!", &PyCFunction_Type, &function)) return NULL;
    DropIn *self = (DropIn *)type->tp_alloc(type, 0);
    if (!self) return NULL;
    self->vectorcall = drop_in_call;
    self->function = Py_NewRef(function);
    return (PyObject *)self;
}

static int drop_in_traverse(PyObject *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE(self));
    Py_VISIT(((DropIn *)self)->function);
    Py_VISIT(((DropIn *)self)->attributes);
    return 0;
}

static void drop_in_dealloc(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_GC_UnTrack(self);
    Py_XDECREF(((DropIn *)self)->function);
    Py_XDECREF(((DropIn *)self)->attributes);
    type->tp_free(self);
    Py_DECREF(type);
}

// Being a descriptor makes `inspect` and `help` treat it as a function.
static PyObject *drop_in_get(PyObject *self, PyObject *Py_UNUSED(instance),
                             PyObject *Py_UNUSED(owner)) {
    return Py_NewRef(self);
}

static PyObject *drop_in_repr(PyObject *self) { return PyObject_Repr(((DropIn *)self)->function); }

static PyObject *drop_in_reduce(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return PyObject_GetAttrString(self, "__qualname__");
}

int add_drop_in(PyObject *module) {
    static PyMemberDef members[] = {
        {"__vectorcalloffset__", T_PYSSIZET, offsetof(DropIn, vectorcall), READONLY, NULL},
        {"__dictoffset__", T_PYSSIZET, offsetof(DropIn, attributes), READONLY, NULL},
        {NULL, 0, 0, 0, NULL},
    };
    static PyGetSetDef properties[] = {
        {"__dict__", PyObject_GenericGetDict, NULL, NULL, NULL},
        {NULL, NULL, NULL, NULL, NULL},
    };
    static PyMethodDef methods[] = {
        {"__reduce__", drop_in_reduce, METH_NOARGS, NULL},
        {NULL, NULL, 0, NULL},
    };
    static PyType_Slot slots[] = {
        {Py_tp_new, (void *)drop_in_new},
        {Py_tp_call, (void *)PyVectorcall_Call},
        {Py_tp_traverse, (void *)drop_in_traverse},
        {Py_tp_dealloc, (void *)drop_in_dealloc},
        {Py_tp_descr_get, (void *)drop_in_get},
        {Py_tp_repr, (void *)drop_in_repr},
        {Py_tp_members, members},
        {Py_tp_getset, properties},
        {Py_tp_methods, methods},
        {0, NULL},
    };
    static PyType_Spec spec = {"urlcodec._native.DropIn", sizeof(DropIn), 0,
                               Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE |
                                   Py_TPFLAGS_HAVE_VECTORCALL,
                               slots};
    return add_type(module, &spec, NULL);
}
