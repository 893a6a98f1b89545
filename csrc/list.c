// Lists of values.
#include "task.h"

#include <math.h>

static bool is_null(PyObject *value) {
    return value == Py_None || (PyFloat_CheckExact(value) && isnan(PyFloat_AS_DOUBLE(value)));
}

static PyObject *rescue(const Task *task, PyObject *value, Py_ssize_t row) {
    PyObject *number = PyLong_FromSsize_t(row);
    if (number)
        Py_SETREF(number, PyObject_CallMethodObjArgs(task->object, task->state->names[NAME_rescue],
                                                     value, number, NULL));
    return number;
}

static PyObject *convert_list(PyObject *module, PyObject *args) {
    PyObject *object, *values;
    Task task;
    if (!PyArg_ParseTuple(args, "OO", &object, &values) || read_task(module, object, &task) < 0)
        return NULL;
    // Working on a copy, which the collector cannot hand out, shuts out other threads and handlers.
    PyObject *rows = PySequence_List(values);
    if (!rows) return NULL;
    PyObject_GC_UnTrack(rows);
    Py_ssize_t row = 0, count = PyList_GET_SIZE(rows);
    for (; row < count; row++) {
        PyObject *value = PyList_GET_ITEM(rows, row), *result = try_row(&task, value);
        if (!result) {
            if (is_null(value)) continue;
            if (PyErr_Occurred() || !(result = rescue(&task, value, row))) break;
        }
        PyList_SET_ITEM(rows, row, result);
        Py_DECREF(value);
    }
    PyObject_GC_Track(rows);
    if (row < count) Py_CLEAR(rows);
    return rows;
}

// One value by itself. Gives NotImplemented where it declines.
static PyObject *try_value(PyObject *module, PyObject *const *args, Py_ssize_t nargs) {
    Task task;
    if (nargs != 2) return PyErr_Format(PyExc_TypeError, "expected a task and a value");
    if (read_task(module, args[0], &task) < 0) return NULL;
    PyObject *result = try_row(&task, args[1]);
    return result || PyErr_Occurred() ? result : Py_NewRef(Py_NotImplemented);
}

PyMethodDef list_functions[] = {
    {"try_value", AS_METHOD(try_value), METH_FASTCALL, NULL},
    {"convert_list", convert_list, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
