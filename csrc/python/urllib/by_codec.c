// Other character sets and error handlers, by way of Python's codecs as in urllib.
#include "urllib.h"

// A handler may call us again. Our frames take as much stack as two of the calls that Python
// counts, so counting two stops that before Windows' small stack is full.
static bool enter_codec(void) {
    if (Py_EnterRecursiveCall(" in a codec")) return false;
    if (!Py_EnterRecursiveCall(" in a codec")) return true;
    Py_LeaveRecursiveCall();
    return false;
}

static void leave_codec(void) {
    Py_LeaveRecursiveCall();
    Py_LeaveRecursiveCall();
}

PyObject *quote_buffer(const Quoting *quoting, PyObject *buffer) {
    Py_buffer view;
    Source source;
    if (!open_buffer(buffer, &view, &source)) return NULL;
    source.whole = NULL;
    PyObject *result = by_kernels(quoting, &source, true);
    if (view.obj) PyBuffer_Release(&view);
    return result;
}

PyObject *quote_by_codec(const Quoting *quoting, PyObject *text) {
    // quote_plus writes the byte 0x20 as '+' only if the text has a space, and in UTF-16 or from a
    // handler it can come without one.
    if (quoting->coding.rules.space == '+' && !has_character(text, ' ')) return NULL;
    if (!enter_codec()) return NULL;
    PyObject *bytes = PyUnicode_AsEncodedString(text, quoting->charset, quoting->errors);
    leave_codec();
    PyObject *result = bytes ? quote_buffer(quoting, bytes) : NULL;
    Py_XDECREF(bytes);
    return result;
}

static PyObject *unquote_ascii(const Quoting *quoting, PyObject *ascii) {
    Source source = text_source(ascii);
    source.whole = NULL;
    PyObject *bytes = by_kernels(quoting, &source, false);
    if (!bytes) return NULL;
    PyObject *result = NULL;
    if (enter_codec()) {
        result = PyUnicode_Decode(PyBytes_AS_STRING(bytes), PyBytes_GET_SIZE(bytes),
                                  quoting->charset, quoting->errors);
        leave_codec();
    }
    Py_DECREF(bytes);
    return result;
}

static bool append_run(const Quoting *quoting, PyObject *parts, PyObject *text, Py_ssize_t start,
                       Py_ssize_t end) {
    PyObject *run = PyUnicode_Substring(text, start, end);
    if (!run) return false;
    PyObject *part = PyUnicode_IS_ASCII(run) ? unquote_ascii(quoting, run) : Py_NewRef(run);
    const bool appended = part && PyList_Append(parts, part) == 0;
    Py_XDECREF(part);
    Py_DECREF(run);
    return appended;
}

// Each run of ASCII is decoded by itself, and what lies between stays.
static PyObject *unquote_runs(const Quoting *quoting, PyObject *text) {
    PyObject *parts = PyList_New(0);
    const Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    Py_ssize_t end = 0;
    while (parts && end < length) {
        const Py_ssize_t start = end;
        const bool is_ascii = PyUnicode_READ_CHAR(text, start) < 0x80;
        while (end < length && (PyUnicode_READ_CHAR(text, end) < 0x80) == is_ascii) end++;
        if (!append_run(quoting, parts, text, start, end)) Py_CLEAR(parts);
    }
    PyObject *nothing = parts ? PyUnicode_New(0, 0) : NULL;
    PyObject *result = nothing ? PyUnicode_Join(nothing, parts) : NULL;
    Py_XDECREF(nothing);
    Py_XDECREF(parts);
    return result;
}

PyObject *unquote_by_codec(const Quoting *quoting, PyObject *text) {
    if (has_character(text, '%'))
        return PyUnicode_IS_ASCII(text) ? unquote_ascii(quoting, text)
                                        : unquote_runs(quoting, text);
    if (quoting->coding.rules.space == ' ') return Py_NewRef(text);
    return PyObject_CallMethod(text, "replace", "ss", "+", " ");
}
