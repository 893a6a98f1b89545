#include "source.h"

static bool holds_single_bytes(const Py_buffer *view) {
    const char *format = view->format ? view->format : "B";
    return view->ndim == 1 && view->itemsize == 1 && (!view->strides || view->strides[0] == 1) &&
           !view->suboffsets && (format[0] == 'B' || format[0] == 'b' || format[0] == 'c');
}

// A NumPy date, for one, shows its insides as bytes.
static bool may_be_numpy_scalar(PyObject *object) {
    const char *name = Py_TYPE(object)->tp_name;
    return strncmp(name, "numpy.", strlen("numpy.")) == 0 && strcmp(name, "numpy.ndarray") != 0;
}

bool open_buffer(PyObject *buffer, Py_buffer *view, Source *source) {
    view->obj = NULL;
    if (PyBytes_CheckExact(buffer)) {
        *source = bytes_source(buffer);
        return true;
    }
    if (!PyObject_CheckBuffer(buffer) || PyUnicode_Check(buffer) || may_be_numpy_scalar(buffer))
        return false;
    if (PyObject_GetBuffer(buffer, view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear(); // Python asks again, and words the error
        return false;
    }
    if (!holds_single_bytes(view)) {
        PyBuffer_Release(view);
        return false;
    }
    *source = span_source((Span){view->buf, (size_t)view->len});
    return true;
}
