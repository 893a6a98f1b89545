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

bool has_nothing_to_decode(const Config *config, PyObject *text) {
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    return PyUnicode_FindChar(text, '%', 0, length, 1) == -1 &&
           (config->rules.space == ' ' || PyUnicode_FindChar(text, '+', 0, length, 1) == -1);
}

PyObject *decode_utf8_part(const Config *config, Span part) {
    if (!config->charset) {
        Source source = span_source(part);
        PyObject *result = decode_source(config, &source, true);
        if (result || PyErr_Occurred()) return result;
    }
    PyObject *text = PyUnicode_DecodeUTF8((const char *)part.data, (Py_ssize_t)part.size, NULL);
    if (text) Py_SETREF(text, convert_text(config, DECODE, text));
    return text;
}

static bool holds_single_bytes(const Py_buffer *view) {
    const char *format = view->format ? view->format : "B";
    return view->ndim == 1 && view->itemsize == 1 && (!view->strides || view->strides[0] == 1) &&
           !view->suboffsets && (format[0] == 'B' || format[0] == 'b' || format[0] == 'c');
}

PyObject *convert_buffer(const Config *config, Direction direction, PyObject *buffer,
                         bool as_text) {
    if (PyBytes_CheckExact(buffer)) {
        Source source = bytes_source(buffer);
        if (as_text) source.whole = NULL;
        return convert_source(config, direction, &source, as_text);
    }
    Py_buffer view;
    if (!PyObject_CheckBuffer(buffer)) return NULL;
    if (PyObject_GetBuffer(buffer, &view, PyBUF_FULL_RO) < 0) {
        PyErr_Clear(); // Python asks again, and words the error
        return NULL;
    }
    // Even a read-only view may be of memory that something else writes to.
    Source source = {view.buf, (size_t)view.len, 0, true, NULL};
    PyObject *result =
        holds_single_bytes(&view) ? convert_source(config, direction, &source, as_text) : NULL;
    PyBuffer_Release(&view);
    return result;
}
