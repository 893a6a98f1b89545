// What to do to each row of a list or column: the C view of Task in _task.py.
#ifndef URLCODEC_TASK_H
#define URLCODEC_TASK_H

#include "value.h"

typedef struct {
    const State *state;
    PyObject *object;     // the Task, whose methods take the rows that C declines
    const Config *config; // NULL if every row is for Python
    Direction direction;
    bool finds_param;
    Param param;
} Task;

// Fills `task` with pointers into `object`. Returns -1 with an exception on failure.
int read_task(PyObject *module, PyObject *object, Task *task);

// Converts one row, perhaps to None. May decline.
PyObject *try_row(const Task *task, PyObject *value);

#endif
