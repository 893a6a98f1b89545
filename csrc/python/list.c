// Lists of values.
#include "convert.h"

// In characters, with ROW_COST more for each row and name: a few milliseconds of the slowest work.
enum { ROW_COST = 64, WORK_BETWEEN_CHECKS = 1 << 20, CHECKS_BETWEEN_PAUSES = 16 };

typedef struct {
    size_t work;
    unsigned checks;
} Progress;

// Hears Ctrl-C. Only the main thread can, so now and then other threads get a turn too.
static bool carry_on(Progress *progress) {
    progress->work = 0;
    if (++progress->checks % CHECKS_BETWEEN_PAUSES == 0) PyEval_RestoreThread(PyEval_SaveThread());
    return PyErr_CheckSignals() == 0;
}

static PyObject *result_for_null(const Conversion *conversion, PyObject *null) {
    return conversion->call->plan.operation == FIND_PARAMS ? params_of_null(conversion)
                                                           : Py_NewRef(null);
}

NEVER_INLINE static PyObject *settle_row(const Conversion *conversion, PyObject *value, size_t row,
                                         Fault *fault) {
    const CallObject *call = conversion->call;
    PyObject *result =
        fault->kind == FAULT_NEEDS_HOST ? take_slow_path(call, PART_ROW, value, true, fault) : NULL;
    if (result) return result;
    if (forgives(conversion, fault)) return result_for_null(conversion, Py_None);
    fault->row = row;
    return raise_fault(call, fault, true);
}

ALWAYS_INLINE PyObject *convert_plain(const Conversion *conversion, PyObject *value, size_t row,
                                      Progress *progress) {
    const Plan *plan = &conversion->call->plan;
    progress->work += plain_source(value).length;
    Fault fault;
    PyObject *result = NULL;
    if (is_query(plan))
        result = convert_query(conversion, value, &fault);
    else if (rarely(plan->values.route == ROUTE_OVERRIDE))
        fail(&fault, FAULT_NEEDS_HOST);
    else
        result = convert_plain_value(&plan->values, value, &fault);
    return result ? result : settle_row(conversion, value, row, &fault);
}

NEVER_INLINE static PyObject *convert_other(const Conversion *conversion, PyObject *item,
                                            size_t row, Progress *progress) {
    if (item == Py_None || (PyFloat_CheckExact(item) && isnan(PyFloat_AS_DOUBLE(item))))
        return result_for_null(conversion, item);
    PyObject *read_row = conversion->call->state->held[HELD_read_row];
    PyObject *value = PyObject_CallFunction(read_row, "On", item, (Py_ssize_t)row);
    if (!value) return NULL;
    PyObject *result = is_plain_value(value) ? convert_plain(conversion, value, row, progress)
                                             : result_for_null(conversion, item);
    Py_DECREF(value);
    return result;
}

static bool replace_items(const Conversion *conversion, PyObject *rows) {
    const size_t row_cost = ROW_COST * (1 + (size_t)PyTuple_GET_SIZE(conversion->call->names));
    Progress progress = {0};
    for (Py_ssize_t row = 0; row < PyList_GET_SIZE(rows); row++) {
        progress.work += row_cost;
        if (rarely(progress.work > WORK_BETWEEN_CHECKS) && !carry_on(&progress)) return false;
        PyObject *item = PyList_GET_ITEM(rows, row);
        PyObject *result = is_plain_value(item)
                               ? convert_plain(conversion, item, (size_t)row, &progress)
                               : convert_other(conversion, item, (size_t)row, &progress);
        if (!result) return false;
        PyList_SET_ITEM(rows, row, result);
        Py_DECREF(item);
    }
    return true;
}

static void track_pairs(PyObject *rows) {
    for (Py_ssize_t row = 0; row < PyList_GET_SIZE(rows); row++) {
        PyObject *pairs = PyList_GET_ITEM(rows, row);
        if (PyList_CheckExact(pairs) && !PyObject_GC_IsTracked(pairs)) PyObject_GC_Track(pairs);
    }
}

PyObject *convert_list(const CallObject *call, PyObject *values) {
    // Working on a copy, which the collector cannot hand out, shuts out other threads and handlers.
    PyObject *rows = PySequence_List(values);
    if (!rows) return NULL;
    Workspace *workspace = take_workspace(call->state);
    const Conversion conversion = {call, workspace, .among_many = true};
    PyObject_GC_UnTrack(rows);
    const bool done = workspace && replace_items(&conversion, rows);
    if (done && call->plan.operation == FIND_PAIRS) track_pairs(rows);
    PyObject_GC_Track(rows);
    if (workspace) return_workspace(call->state, workspace);
    if (!done) Py_CLEAR(rows);
    return rows;
}
