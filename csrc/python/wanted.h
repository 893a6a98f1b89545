// The names that a call gives, ready for the core to compare with those of text or of bytes.
#ifndef URLCODEC_WANTED_H
#define URLCODEC_WANTED_H

#include "plan.h"

#include "../core/converter.h"

typedef struct {
    Matcher names, keep;
    Buffer patterns;
    PyObject *spellings; // a list of the bytes that patterns point to, where a name is not ASCII
} Wanted;

// Fills a zeroed or cleared `wanted`, and `task` with pointers into it and into the call.
bool read_task(const Call *, bool is_text, Wanted *wanted, Task *task);

ALWAYS_INLINE void wanted_clear(Wanted *wanted) { Py_CLEAR(wanted->spellings); }
void wanted_free(Wanted *);

// For one name or a tuple of them.
ALWAYS_INLINE size_t name_count(PyObject *names) {
    return !names ? 0 : PyTuple_CheckExact(names) ? (size_t)PyTuple_GET_SIZE(names) : 1;
}

ALWAYS_INLINE PyObject *name_at(PyObject *names, size_t index) {
    return PyTuple_CheckExact(names) ? PyTuple_GET_ITEM(names, (Py_ssize_t)index) : names;
}

#endif
