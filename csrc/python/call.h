// A call from Python objects to Python objects: on one value, on a list, or on lines.
#ifndef URLCODEC_CALL_H
#define URLCODEC_CALL_H

#include "host.h"
#include "value.h"
#include "workspace.h"

// Converts a plain str or bytes, or gives NULL and a fault as take_slow_path does. A query needs a
// workspace.
PyObject *convert_row(const Call *, Workspace *, PyObject *value, Fault *);
PyObject *convert_query(const Call *, Workspace *, PyObject *url, Fault *);

// Settles a plain value on which convert_source failed, and raises if it is bad.
PyObject *settle_value(const PlanObject *, PyObject *value, Fault *);

// Encodes or decodes a plain str or bytes, and raises on a fault.
ALWAYS_INLINE PyObject *convert_value(const PlanObject *plan, PyObject *value) {
    Fault fault;
    PyObject *result;
    if (PyBytes_CheckExact(value)) {
        const Source source = bytes_source(value);
        result = convert_source(&plan->plan.values, &source, false, &fault);
    } else {
        result = convert_str(&plan->plan.values, value, &fault);
    }
    return result ? result : settle_value(plan, value, &fault);
}

// The same for any operation.
PyObject *convert_one(const Call *, PyObject *value);

PyObject *convert_list(const Call *, PyObject *values);
PyObject *convert_block_of_lines(const PlanObject *, PyObject *args, PyObject *kwargs);

// If a null is to stand for the fault, clears any exception and says so.
ALWAYS_INLINE bool forgives(const Call *call, const Fault *fault) {
    if (!call->among_many || !call->plan->plan.nulls_faults || !is_bad_value(fault->kind))
        return false;
    PyErr_Clear();
    return true;
}

// The dict of a row that has none of the call's names.
PyObject *params_of_null(const Call *);

#endif
