#include "call.h"

PyObject *convert_row(const Call *call, Workspace *workspace, PyObject *value, Fault *fault) {
    const Plan *plan = &call->plan->plan;
    PyObject *result = NULL;
    if (is_query(plan)) {
        result = convert_query(call, workspace, value, fault);
    } else if (rarely(plan->values.route == ROUTE_OVERRIDE)) {
        fail(fault, FAULT_NEEDS_HOST);
    } else if (PyBytes_CheckExact(value)) {
        const Source source = bytes_source(value);
        result = convert_source(&plan->values, &source, false, fault);
    } else {
        result = convert_str(&plan->values, value, fault);
    }
    if (result || fault->kind != FAULT_NEEDS_HOST) return result;
    return take_slow_path(call, PART_ROW, value, fault);
}

PyObject *settle_value(const PlanObject *plan, PyObject *value, Fault *fault) {
    const Call call = {.plan = plan};
    PyObject *result =
        fault->kind == FAULT_NEEDS_HOST ? take_slow_path(&call, PART_ROW, value, fault) : NULL;
    return result ? result : raise_fault(plan, fault, false);
}

PyObject *convert_one(const Call *call, PyObject *value) {
    Workspace *workspace = take_workspace(call->plan->state);
    if (!workspace) return NULL;
    Fault fault;
    PyObject *result = convert_row(call, workspace, value, &fault);
    return_workspace(call->plan->state, workspace);
    return result ? result : raise_fault(call->plan, &fault, false);
}
