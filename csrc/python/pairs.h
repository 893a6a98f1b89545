// Lists of (name, value) tuples, as query_pairs and parse_qsl give them.
#ifndef URLCODEC_PAIRS_H
#define URLCODEC_PAIRS_H

#include "module.h"

// A list with `count` empty slots, which the collector must not hand out until they are filled.
ALWAYS_INLINE PyObject *new_hidden_list(size_t count) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    if (list) PyObject_GC_UnTrack(list);
    return list;
}

// Takes over `name` and `value`, also on failure.
ALWAYS_INLINE PyObject *new_pair(PyObject *name, PyObject *value) {
    PyObject *pair = PyTuple_New(2);
    if (!pair) {
        Py_DECREF(name);
        Py_DECREF(value);
        return NULL;
    }
    PyTuple_SET_ITEM(pair, 0, name);
    PyTuple_SET_ITEM(pair, 1, value);
    // It can be in no cycle, and a big form would keep the collector busy.
    PyObject_GC_UnTrack(pair);
    return pair;
}

#endif
