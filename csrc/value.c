// The parts of value.h that are not worth inlining.
#include "value.h"

PyObject *new_wide(const Kernel *kernel, const uint8_t *utf8, size_t size, TextShape shape) {
    // The kernel writes past its result, and a str has no room for that.
    union {
        uint16_t ucs2[SHORT_SIZE];
        uint32_t ucs4[SHORT_SIZE + KERNEL_SLACK / sizeof(uint32_t)];
    } points;
    PyObject *text = PyUnicode_New((Py_ssize_t)shape.length, shape.ceiling);
    if (!text) return NULL;
    int width = (int)PyUnicode_KIND(text);
    kernel->from_utf8(utf8, size, width, &points);
    memcpy(PyUnicode_DATA(text), &points, shape.length * (size_t)width);
    return text;
}

PyObject *decode_part_as_text(const Config *config, Span part) {
    PyObject *text = PyUnicode_DecodeUTF8((const char *)part.data, (Py_ssize_t)part.size, NULL);
    if (text) Py_SETREF(text, convert_text(config, DECODE, text));
    return text;
}

static bool holds_single_bytes(const Py_buffer *view) {
    const char *format = view->format ? view->format : "B";
    return view->ndim == 1 && view->itemsize == 1 && (!view->strides || view->strides[0] == 1) &&
           !view->suboffsets && (format[0] == 'B' || format[0] == 'b' || format[0] == 'c');
}

bool open_buffer(PyObject *buffer, Py_buffer *view, Source *source) {
    view->obj = NULL;
    if (PyBytes_CheckExact(buffer)) return *source = bytes_source(buffer), true;
    if (!PyObject_CheckBuffer(buffer)) return false;
    if (PyObject_GetBuffer(buffer, view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear(); // Python asks again, and words the error
        return false;
    }
    if (!holds_single_bytes(view)) return PyBuffer_Release(view), false;
    // Even a read-only view may be of memory that something else writes to.
    *source = (Source){view->buf, (size_t)view->len, 0, true, NULL};
    return true;
}

PyObject *convert_buffer(const Config *config, Direction direction, PyObject *buffer,
                         bool as_text) {
    Py_buffer view;
    Source source;
    if (!open_buffer(buffer, &view, &source)) return NULL;
    if (as_text) source.whole = NULL;
    PyObject *result = convert_source(config, direction, &source, as_text);
    if (view.obj) PyBuffer_Release(&view);
    return result;
}
