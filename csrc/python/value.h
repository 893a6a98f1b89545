// One value to a new str or bytes. No Python code runs in here, so large frames are safe.
//
// On failure these give NULL and a fault. FAULT_HOST_FAILED says that an exception is pending.
#ifndef URLCODEC_VALUE_H
#define URLCODEC_VALUE_H

#include "source.h"

#include "../core/text.h"

// The most UTF-8 that the short paths hold on the stack.
enum { SHORT_SIZE = 1536 };

ALWAYS_INLINE PyObject *checked(PyObject *result, Fault *fault) {
    if (rarely(!result)) fail(fault, FAULT_HOST_FAILED);
    return result;
}

// The bytes in a code point of a str.
ALWAYS_INLINE int width_for(uint32_t ceiling) {
    return ceiling > 0xFFFF ? 4 : ceiling > 0xFF ? 2 : 1;
}

// A str of ASCII, or bytes.
ALWAYS_INLINE PyObject *new_narrow(Span span, bool as_text) {
    if (!as_text) return PyBytes_FromStringAndSize((const char *)span.data, (Py_ssize_t)span.size);
    if (span.size == 1) return PyUnicode_FromOrdinal(span.data[0]);
    PyObject *text = PyUnicode_New((Py_ssize_t)span.size, 0x7F);
    if (text) memcpy((PyASCIIObject *)text + 1, span.data, span.size);
    return text;
}

// With `as_text`, a source of width 0 is read as UTF-8, and the result is a str.
PyObject *convert_source(const Coding *, const Source *, bool as_text, Fault *);
PyObject *convert_long(const Coding *, const Source *, bool as_text, Fault *);

ALWAYS_INLINE bool has_character(PyObject *text, Py_UCS4 character) {
    return PyUnicode_FindChar(text, character, 0, PyUnicode_GET_LENGTH(text), 1) >= 0;
}

// These convert a str. A subclass can be encoded too, and gives a plain str.
PyObject *encode_str(const Coding *, PyObject *text, Fault *);
PyObject *decode_str(const Coding *, PyObject *text, Fault *);

ALWAYS_INLINE PyObject *convert_str(const Coding *coding, PyObject *text, Fault *fault) {
    return coding->encodes ? encode_str(coding, text, fault) : decode_str(coding, text, fault);
}

#endif
