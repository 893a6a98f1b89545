// The Call type: the core's plan and calls, with what Python needs for their results and faults.
// It never changes, so threads may share it.
#ifndef URLCODEC_CALL_OBJECT_H
#define URLCODEC_CALL_OBJECT_H

#include "module.h"

#include "../core/converter.h"

typedef struct {
    PyObject_HEAD
    Plan plan;
    State *state; // kept alive by the type, which holds the module
    // For bytes, and for text.
    Call calls[2];
    Matcher wanted[2], kept[2];
    // The arguments of prepare() in src/urlcodec/_native.pyi.
    PyObject *recipe, *encoding, *table, *names, *spellings, *slow_path;
} CallObject;

#endif
