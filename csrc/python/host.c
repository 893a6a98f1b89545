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

PyObject *take_slow_path(const Call *call, Part part, PyObject *value, Fault *fault) {
    static const Name PART_NAMES[] = {
        [PART_ROW] = NAME_row, [PART_VALUE] = NAME_value, [PART_NAME] = NAME_name};
    PyObject *args[] = {call->plan->state->names[PART_NAMES[part]], value,
                        call->names ? call->names : Py_None, call->keep ? call->keep : Py_None,
                        call->among_many ? Py_True : Py_False};
    PyObject *result =
        PyObject_Vectorcall(call->plan->slow_path, args, Py_ARRAY_LENGTH(args), NULL);
    if (!result) fail(fault, kind_of_pending_error(call->plan->state));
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

static void raise_worded(const PlanObject *plan, const Fault *fault, PyObject *row) {
    PyObject *error = PyObject_CallFunction(
        plan->state->held[HELD_word_fault], "ss#OnO", fault_name(fault->kind), fault->written,
        (Py_ssize_t)fault->length, plan->encoding, (Py_ssize_t)fault->position, row);
    if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

PyObject *raise_fault(const PlanObject *plan, const Fault *fault, bool has_row) {
    if (fault->kind == FAULT_HOST_FAILED) return NULL;
    if (fault->kind == FAULT_NO_MEMORY) return PyErr_NoMemory();
    PyObject *row = has_row ? PyLong_FromUnsignedLongLong(fault->row) : Py_NewRef(Py_None);
    if (!row) return NULL;
    if (fault->kind == FAULT_HOST_REFUSED)
        place_pending_error(plan->state, fault->position, row);
    else
        raise_worded(plan, fault, row);
    Py_DECREF(row);
    return NULL;
}

static void enter_python(PythonHost *host) {
    if (host->thread) PyEval_RestoreThread(host->thread);
    host->thread = NULL;
}

static void keep_error(PythonHost *host) {
    PyObject *error = take_error();
    Py_XSETREF(host->error, error);
}

// Appends a str as UTF-8, or bytes.
static bool append_result(PyObject *result, bool is_text, Buffer *out) {
    if (is_text ? !PyUnicode_Check(result) : !PyBytes_Check(result)) {
        PyErr_Format(PyExc_TypeError, "expected %s or None as the result for a row, not %s",
                     is_text ? "str" : "bytes", Py_TYPE(result)->tp_name);
        return false;
    }
    PyObject *bytes = is_text ? PyUnicode_AsUTF8String(result) : Py_NewRef(result);
    if (!bytes) return false;
    const Span span = bytes_span(bytes);
    const bool appended = buffer_append(out, span.data, span.size);
    Py_DECREF(bytes);
    return appended || PyErr_NoMemory();
}

// Handing the GIL back after each of many such values would starve this thread, so it is kept until
// the batch ends.
static HostAnswer host_convert(Host *base, Part part, Span src, bool is_text, Buffer *out) {
    PythonHost *host = (PythonHost *)base;
    enter_python(host);
    const char *data = (const char *)src.data;
    PyObject *value = is_text ? PyUnicode_DecodeUTF8(data, (Py_ssize_t)src.size, NULL)
                              : PyBytes_FromStringAndSize(data, (Py_ssize_t)src.size);
    Fault fault;
    PyObject *result = value ? take_slow_path(&host->call, part, value, &fault) : NULL;
    const bool is_null = result == Py_None;
    const bool done = is_null || (result && append_result(result, is_text, out));
    Py_XDECREF(value);
    Py_XDECREF(result);
    if (done) return is_null ? HOST_NULL : HOST_DONE;
    const FaultKind kind = kind_of_pending_error(host->call.plan->state);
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
        enter_python(host);
        carries_on = PyErr_CheckSignals() == 0;
        if (!carries_on) keep_error(host);
        host->next_hearing = milliseconds() + HEARING_INTERVAL;
    }
    if (host->lets_go && !host->thread) host->thread = PyEval_SaveThread();
    return carries_on;
}

void host_start(PythonHost *host, const Call *call, bool lets_go, bool hears_signals) {
    *host = (PythonHost){.host = {host_convert, host_carry_on},
                         .call = *call,
                         .lets_go = lets_go,
                         .hears_signals = hears_signals};
    if (hears_signals) host->next_hearing = milliseconds() + HEARING_INTERVAL;
    if (lets_go) host->thread = PyEval_SaveThread();
}

void host_finish(PythonHost *host, const Fault *fault) {
    enter_python(host);
    if (fault && (fault->kind == FAULT_HOST_REFUSED || fault->kind == FAULT_HOST_FAILED))
        restore_error(host->error);
    else
        Py_XDECREF(host->error);
    host->error = NULL;
}
