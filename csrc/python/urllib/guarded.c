// What urllib's functions call under install(): ours, for as long as nobody has replaced or changed
// what they depend on, and otherwise their old code.
#include "urllib.h"

// The function's `self` is a tuple of these, and then of a watch for each global.
enum { OURS, OLD, NAMESPACE, FIRST_WATCH };
// A watch is a tuple. Only that of a function has the last two.
enum { WATCHED_NAME, WATCHED_VALUE, WATCHED_CODE, WATCHED_DEFAULTS };

ALWAYS_INLINE PyObject *defaults_of(PyObject *function) {
    PyObject *defaults = PyFunction_GET_DEFAULTS(function);
    return defaults ? defaults : Py_None;
}

ALWAYS_INLINE bool still_holds(PyObject *namespace, PyObject *watch) {
    PyObject *value = PyTuple_GET_ITEM(watch, WATCHED_VALUE);
    if (PyDict_GetItemWithError(namespace, PyTuple_GET_ITEM(watch, WATCHED_NAME)) != value)
        return false;
    return !PyFunction_Check(value) ||
           (PyFunction_GET_CODE(value) == PyTuple_GET_ITEM(watch, WATCHED_CODE) &&
            defaults_of(value) == PyTuple_GET_ITEM(watch, WATCHED_DEFAULTS));
}

static PyObject *call_guarded(PyObject *self, PyObject *const *args, Py_ssize_t nargs) {
    PyObject *namespace = PyTuple_GET_ITEM(self, NAMESPACE);
    for (Py_ssize_t i = FIRST_WATCH; i < PyTuple_GET_SIZE(self); i++) {
        if (still_holds(namespace, PyTuple_GET_ITEM(self, i))) continue;
        if (PyErr_Occurred()) return NULL;
        return PyObject_Vectorcall(PyTuple_GET_ITEM(self, OLD), args, (size_t)nargs, NULL);
    }
    return PyObject_Vectorcall(PyTuple_GET_ITEM(self, OURS), args, (size_t)nargs, NULL);
}

static PyObject *new_watch(PyObject *name, PyObject *value) {
    if (!PyFunction_Check(value)) return PyTuple_Pack(2, name, value);
    return PyTuple_Pack(4, name, value, PyFunction_GET_CODE(value), defaults_of(value));
}

PyObject *new_guarded(PyObject *Py_UNUSED(module), PyObject *args) {
    static PyMethodDef definition = {"guarded", AS_METHOD(call_guarded), METH_FASTCALL, NULL};
    PyObject *ours, *old, *namespace, *watched;
    if (!PyArg_ParseTuple(args, "OOO!O!", &ours, &old, &PyDict_Type, &namespace, &PyDict_Type,
                          &watched))
        return NULL;
    PyObject *self = PyTuple_New(FIRST_WATCH + PyDict_GET_SIZE(watched));
    if (!self) return NULL;
    PyTuple_SET_ITEM(self, OURS, Py_NewRef(ours));
    PyTuple_SET_ITEM(self, OLD, Py_NewRef(old));
    PyTuple_SET_ITEM(self, NAMESPACE, Py_NewRef(namespace));
    PyObject *name, *value;
    Py_ssize_t place = 0;
    for (Py_ssize_t i = FIRST_WATCH; self && PyDict_Next(watched, &place, &name, &value); i++) {
        PyObject *watch = new_watch(name, value);
        if (watch)
            PyTuple_SET_ITEM(self, i, watch);
        else
            Py_CLEAR(self);
    }
    PyObject *function = self ? PyCFunction_New(&definition, self) : NULL;
    Py_XDECREF(self);
    return function;
}
