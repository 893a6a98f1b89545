// The contents of a str or a buffer, read in place.
#ifndef URLCODEC_SOURCE_H
#define URLCODEC_SOURCE_H

#include "module.h"

typedef struct {
    const uint8_t *data;
    size_t length;
    int width;       // bytes in a code point, or 0 if `data` is bytes, ASCII or UTF-8
    PyObject *whole; // what to return if nothing changes, or NULL
} Source;

// Before 3.12, a str from the old C API may have no buffer yet.
ALWAYS_INLINE bool has_buffer(PyObject *text) {
#if PY_VERSION_HEX < 0x030C0000
    return PyUnicode_IS_READY(text);
#else
    (void)text;
    return true;
#endif
}

ALWAYS_INLINE bool is_plain_text(PyObject *object) {
    return PyUnicode_CheckExact(object) && has_buffer(object);
}

ALWAYS_INLINE bool is_plain_value(PyObject *object) {
    return is_plain_text(object) || PyBytes_CheckExact(object);
}

ALWAYS_INLINE Source text_source(PyObject *text) {
    return (Source){.data = PyUnicode_DATA(text),
                    .length = (size_t)PyUnicode_GET_LENGTH(text),
                    .width = PyUnicode_IS_ASCII(text) ? 0 : (int)PyUnicode_KIND(text),
                    .whole = PyUnicode_CheckExact(text) ? text : NULL};
}

ALWAYS_INLINE Span bytes_span(PyObject *bytes) {
    return (Span){(const uint8_t *)PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes)};
}

ALWAYS_INLINE Source span_source(Span span) {
    return (Source){.data = span.data, .length = span.size};
}

ALWAYS_INLINE Source bytes_source(PyObject *bytes) {
    Source source = span_source(bytes_span(bytes));
    source.whole = bytes;
    return source;
}

// For an object of which is_plain_value holds.
ALWAYS_INLINE Source plain_source(PyObject *value) {
    return PyBytes_CheckExact(value) ? bytes_source(value) : text_source(value);
}

ALWAYS_INLINE Source source_part(const Source *source, size_t offset, size_t length) {
    const size_t item_size = source->width ? (size_t)source->width : 1;
    return (Source){
        .data = source->data + offset * item_size, .length = length, .width = source->width};
}

// The most bytes that the source takes as UTF-8.
ALWAYS_INLINE size_t utf8_room(const Source *source) {
    return source->length * (source->width == 4 ? 4 : (size_t)source->width + 1);
}

// Gives the source as UTF-8, in `room` if it is not so already. The size may be HAS_SURROGATE.
ALWAYS_INLINE Span read_utf8(const Kernel *kernel, const Source *source, uint8_t *room) {
    if (!source->width) return (Span){source->data, source->length};
    return (Span){room, kernel->to_utf8(source->data, source->width, source->length, room)};
}

// Reads a one-dimensional, contiguous buffer of bytes, and fails with no exception on any other
// object. The caller releases `view` if it has an `obj`.
bool open_buffer(PyObject *buffer, Py_buffer *view, Source *source);

#endif
