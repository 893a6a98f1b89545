#include "host.h"

#include <time.h>

#include "source.h"

static FaultKind kind_of_pending_error(const State *state) {
    const bool is_refusal = PyErr_ExceptionMatches(PyExc_UnicodeError) ||
                            PyErr_ExceptionMatches(state->held[HELD_decode_error]);
    return is_refusal ? FAULT_HOST_REFUSED : FAULT_HOST_FAILED;
}

// The pending exception as an object, which is then no longer pending.
static PyObject *take_error(void) {
#if PY_VERSION_HEX >= 0x030C0000
    return PyErr_GetRaisedException();
#else
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyErr_NormalizeException(&type, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
    return error;
#endif
}

// Takes over `error`.
static void restore_error(PyObject *error) {
    PyErr_Restore(Py_NewRef(Py_TYPE(error)), error, PyException_GetTraceback(error));
}

// Calls a method of the slow path.
static PyObject *ask_python(const CallObject *call, Name method, Part part, PyObject *value,
                            bool flag) {
    static const Name PART_NAMES[] = {
        [PART_ROW] = NAME_row, [PART_VALUE] = NAME_value, [PART_NAME] = NAME_name};
    PyObject *const *names = call->state->names;
    PyObject *args[] = {call->slow_path, names[PART_NAMES[part]], value, flag ? Py_True : Py_False};
    return PyObject_VectorcallMethod(names[method], args, Py_ARRAY_LENGTH(args), NULL);
}

PyObject *take_slow_path(const CallObject *call, Part part, PyObject *value, bool among_many,
                         Fault *fault) {
    PyObject *result = ask_python(call, NAME_convert_part, part, value, among_many);
    if (!result) fail(fault, kind_of_pending_error(call->state));
    return result;
}

static void place_pending_error(const State *state, size_t offset, PyObject *row) {
    PyObject *error = take_error();
    PyObject *placed =
        PyObject_CallFunction(state->held[HELD_place_error], "OnO", error, (Py_ssize_t)offset, row);
    if (placed)
        restore_error(error);
    else
        Py_DECREF(error);
    Py_XDECREF(placed);
}

static void raise_worded(const CallObject *call, const Fault *fault, PyObject *row) {
    PyObject *error = PyObject_CallFunction(
        call->state->held[HELD_word_fault], "ss#OnO", fault_name(fault->kind), fault->written,
        (Py_ssize_t)fault->length, call->encoding, (Py_ssize_t)fault->position, row);
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

PyObject *raise_fault(const CallObject *call, const Fault *fault, bool has_row) {
    if (fault->kind == FAULT_HOST_FAILED) return NULL;
    if (fault->kind == FAULT_NO_MEMORY) return PyErr_NoMemory();
    PyObject *row = has_row ? PyLong_FromUnsignedLongLong(fault->row) : Py_NewRef(Py_None);
    if (!row) return NULL;
    if (fault->kind == FAULT_HOST_REFUSED)
        place_pending_error(call->state, fault->position, row);
    else
        raise_worded(call, fault, row);
    Py_DECREF(row);
    return NULL;
}

bool host_enter_python(PythonHost *host) {
    if (host->holds_gil) return true;
    if (!host->thread) host->thread = PyThreadState_New(host->interpreter);
    if (!host->thread) return false;
    PyEval_RestoreThread(host->thread);
    host->holds_gil = true;
    return true;
}

void host_leave_python(PythonHost *host) {
    if (host->lets_go && host->holds_gil) {
        host->thread = PyEval_SaveThread();
        host->holds_gil = false;
    }
}

static void keep_error(PythonHost *host) {
    PyObject *error = take_error();
    Py_XSETREF(host->error, error);
}

static bool append_cell(PyObject *cell, Buffer *out) {
    char *data;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(cell, &data, &size) < 0) return false;
    return buffer_append(out, data, (size_t)size) || PyErr_NoMemory();
}

// Handing the GIL back after each of many such values would starve this thread, so it is kept until
// the batch ends.
static HostAnswer host_convert(Host *base, const void *owner, Part part, Span src, bool is_text,
                               Buffer *out) {
    PythonHost *host = (PythonHost *)base;
    if (!host_enter_python(host)) return HOST_FAILED;
    PyObject *value = PyBytes_FromStringAndSize((const char *)src.data, (Py_ssize_t)src.size);
    PyObject *result = value ? ask_python(owner, NAME_convert_cell, part, value, is_text) : NULL;
    const bool is_null = result == Py_None;
    const bool done = is_null || (result && append_cell(result, out));
    Py_XDECREF(value);
    Py_XDECREF(result);
    if (done) return is_null ? HOST_NULL : HOST_DONE;
    const FaultKind kind = kind_of_pending_error(((const CallObject *)owner)->state);
    keep_error(host);
    return kind == FAULT_HOST_REFUSED ? HOST_REFUSED : HOST_FAILED;
}

static int64_t milliseconds(void) {
    struct timespec now;
#ifdef _WIN32
    timespec_get(&now, TIME_UTC);
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Taking the GIL from a busy thread costs 5 ms, so this is not done more often.
enum { HEARING_INTERVAL = 40 };

static bool host_carry_on(Host *base) {
    PythonHost *host = (PythonHost *)base;
    bool carries_on = true;
    if (host->hears_signals && milliseconds() >= host->next_hearing) {
        host_enter_python(host);
        carries_on = PyErr_CheckSignals() == 0;
        if (!carries_on) keep_error(host);
        host->next_hearing = milliseconds() + HEARING_INTERVAL;
    }
    host_leave_python(host);
    return carries_on;
}

PythonHost host_for_helper(void) {
    return (PythonHost){.host = {host_convert, host_carry_on},
                        .lets_go = true,
                        .interpreter = PyInterpreterState_Get()};
}

void host_start(PythonHost *host, bool lets_go, bool hears_signals) {
    *host = host_for_helper();
    host->lets_go = lets_go;
    host->hears_signals = hears_signals;
    host->holds_gil = true;
    if (hears_signals) host->next_hearing = milliseconds() + HEARING_INTERVAL;
    host_leave_python(host);
}

void host_end_helper(PythonHost *host) {
    if (!host->thread) return;
    host_enter_python(host);
    PyThreadState_Clear(host->thread);
    PyThreadState_DeleteCurrent();
}

void host_finish(PythonHost *host, const Fault *fault) {
    if (!fault || (fault->kind != FAULT_HOST_REFUSED && fault->kind != FAULT_HOST_FAILED))
        Py_XDECREF(host->error);
    else if (host->error)
        restore_error(host->error);
    else
        PyErr_NoMemory();
    host->error = NULL;
}
