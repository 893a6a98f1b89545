// From Python objects to Python objects: one value, a list, or lines.
#ifndef URLCODEC_CONVERT_H
#define URLCODEC_CONVERT_H

#include "host.h"
#include "value.h"
#include "workspace.h"

// A call at work.
typedef struct {
    const CallObject *call;
    Workspace *workspace; // for a query
    bool among_many;      // the value is a row, so a null may stand for a bad one
} Conversion;

// Converts a plain str or bytes, or gives NULL and a fault.
PyObject *convert_query(const Conversion *, PyObject *url, Fault *);

// Settles a plain value on which the core failed, and raises if it is bad.
PyObject *settle_value(const CallObject *, PyObject *value, Fault *);

ALWAYS_INLINE PyObject *convert_plain_value(const Coding *coding, PyObject *value, Fault *fault) {
    if (!PyBytes_CheckExact(value)) return convert_str(coding, value, fault);
    const Source source = bytes_source(value);
    return convert_source(coding, &source, false, fault);
}

// Encodes or decodes a plain str or bytes, and raises on a fault.
ALWAYS_INLINE PyObject *convert_value(const CallObject *call, PyObject *value) {
    Fault fault;
    PyObject *result = convert_plain_value(&call->plan.values, value, &fault);
    return result ? result : settle_value(call, value, &fault);
}

PyObject *convert_one_query(const CallObject *, PyObject *url);

// The same for any operation.
ALWAYS_INLINE PyObject *convert_one(const CallObject *call, PyObject *value) {
    return is_query(&call->plan) ? convert_one_query(call, value) : convert_value(call, value);
}

PyObject *convert_list(const CallObject *, PyObject *values);
PyObject *convert_block_of_lines(PyObject *module, PyObject *args, PyObject *kwargs);

ALWAYS_INLINE bool nulls_faults(const Conversion *conversion) {
    return conversion->among_many && conversion->call->plan.nulls_faults;
}

// If a null is to stand for the fault, clears any exception and says so.
ALWAYS_INLINE bool forgives(const Conversion *conversion, const Fault *fault) {
    if (!nulls_faults(conversion) || !is_bad_value(fault->kind)) return false;
    PyErr_Clear();
    return true;
}

// The dict of a row that has none of the call's names.
PyObject *params_of_null(const Conversion *);

#endif
