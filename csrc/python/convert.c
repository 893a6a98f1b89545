#include "convert.h"

PyObject *settle_value(const CallObject *call, PyObject *value, Fault *fault) {
    PyObject *result = fault->kind == FAULT_NEEDS_HOST
                           ? take_slow_path(call, PART_ROW, value, false, fault)
                           : NULL;
    return result ? result : raise_fault(call, fault, false);
}

PyObject *convert_one_query(const CallObject *call, PyObject *url) {
    const Conversion conversion = {.call = call, .workspace = take_workspace(call->state)};
    if (!conversion.workspace) return NULL;
    Fault fault;
    PyObject *result = convert_query(&conversion, url, &fault);
    return_workspace(call->state, conversion.workspace);
    return result ? result : settle_value(call, url, &fault);
}
