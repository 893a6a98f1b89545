// Keyword arguments without a tuple or a dict.
#ifndef URLCODEC_ARGUMENTS_H
#define URLCODEC_ARGUMENTS_H

#include "module.h"

// Sorts the arguments into `values`, which starts as NULLs. Fails, with no exception, unless they
// plainly fit `names` and the first is given.
ALWAYS_INLINE bool bind_arguments(const State *state, const Name *names, Py_ssize_t count,
                                  PyObject **values, FASTCALL_PARAMETERS) {
    if (nargs > count) return false;
    for (Py_ssize_t i = 0; i < count; i++)
        if (i < nargs) values[i] = args[i];
    for (Py_ssize_t k = 0; kwnames && k < PyTuple_GET_SIZE(kwnames); k++) {
        Py_ssize_t i = nargs;
        while (i < count && state->names[names[i]] != PyTuple_GET_ITEM(kwnames, k)) i++;
        if (i == count) return false;
        values[i] = args[nargs + k];
    }
    return values[0] != NULL;
}

#endif
