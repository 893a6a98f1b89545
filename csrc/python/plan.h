// The Plan type: the core's plan, with what Python needs for its faults.
#ifndef URLCODEC_PYTHON_PLAN_H
#define URLCODEC_PYTHON_PLAN_H

#include "module.h"

#include "../core/plan.h"

typedef struct {
    PyObject_HEAD
    Plan plan;
    State *state; // kept alive by the type, which holds the module
    PyObject *encoding;
    PyObject *table;
    PyObject *slow_path;
} PlanObject;

// A plan, with the names that a call adds to it. They are borrowed, and NULL if not given. `names`
// and `keep` are each one name or a tuple.
typedef struct {
    const PlanObject *plan;
    PyObject *names;
    PyObject *keep;
    bool among_many; // the value is a row, so a null may stand for a bad one
} Call;

// Fails with a TypeError unless `plan` is a Plan. None stands for names that are not given.
bool read_call(const State *, PyObject *plan, PyObject *names, PyObject *keep, Call *call);

#endif
