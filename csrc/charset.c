// Text that the UTF-8 kernels cannot take alone: Python's codecs do the character-set step.
#include "value.h"

PyObject *encode_by_codec(const Config *config, PyObject *text) {
    if (config->shifts && config->rules.keep_escapes) return NULL;
    // quote_plus writes the byte 0x20 as '+' only if the text has a space, and in UTF-16 or from a
    // handler it can come without one.
    if (config->rules.space == '+' && !config->ascii_is_itself && !has_character(text, ' '))
        return NULL;
    PyObject *bytes = PyUnicode_AsEncodedString(text, config->charset, config->encode_errors);
    if (bytes) Py_SETREF(bytes, convert_buffer(config, ENCODE, bytes, true));
    return bytes;
}

static PyObject *decode_ascii(const Config *config, PyObject *ascii) {
    Source source = text_source(ascii);
    source.whole = NULL;
    PyObject *bytes = decode_source(config, &source, false);
    if (!bytes) return NULL;
    Py_SETREF(bytes, PyUnicode_Decode(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes),
                                      config->charset, config->decode_errors));
    bool has_handler = config->policy == ERRORS_REPLACE || config->policy == ERRORS_HANDLER;
    if (!bytes && !has_handler) decline_on(PyExc_UnicodeError);
    return bytes;
}

// As in urllib, each run of ASCII is decoded by itself, and what lies between stays.
static PyObject *decode_runs(const Config *config, PyObject *text) {
    PyObject *parts = PyList_New(0);
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    for (Py_ssize_t start = 0, end = 0; parts && start < length; start = end) {
        bool ascii = PyUnicode_READ_CHAR(text, start) < 0x80;
        while (end < length && (PyUnicode_READ_CHAR(text, end) < 0x80) == ascii) end++;
        PyObject *part = PyUnicode_Substring(text, start, end);
        if (part && ascii) Py_SETREF(part, decode_ascii(config, part));
        if (!part || PyList_Append(parts, part) < 0) Py_CLEAR(parts);
        Py_XDECREF(part);
    }
    PyObject *nothing = parts ? PyUnicode_New(0, 0) : NULL;
    PyObject *result = nothing ? PyUnicode_Join(nothing, parts) : NULL;
    Py_XDECREF(nothing);
    Py_XDECREF(parts);
    return result;
}

PyObject *decode_by_codec(const Config *config, PyObject *text) {
    if (!has_character(text, '%'))
        return config->rules.space == '+' ? PyObject_CallMethod(text, "replace", "ss", "+", " ")
                                          : Py_NewRef(text);
    // Only Python's walk tells a protected character from a trail byte of the same value.
    if (config->charset && config->rules.protects) return NULL;
    if (!PyUnicode_IS_ASCII(text)) return decode_runs(config, text);
    bool kernel_refused = !config->charset && refuses_strays(config);
    return kernel_refused ? NULL : decode_ascii(config, text);
}
