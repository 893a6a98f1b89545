// Python as the core's host: the slow path, Ctrl-C, and the turning of faults into exceptions.
#ifndef URLCODEC_PYTHON_HOST_H
#define URLCODEC_PYTHON_HOST_H

#include "call_object.h"

#include "../core/fault.h"
#include "../core/host.h"

// The one slow path: the fallback's way with a str or bytes that the core does not settle. Such are
// lone surrogates, faults under a handler, characters that no table holds, and overrides.
// On failure, gives FAULT_HOST_REFUSED or FAULT_HOST_FAILED, with the exception pending.
PyObject *take_slow_path(const CallObject *, Part, PyObject *value, bool among_many, Fault *);

// Raises the exception for a fault, or gives the pending one its place. Gives NULL.
PyObject *raise_fault(const CallObject *, const Fault *, bool has_row);

typedef struct {
    Host host;
    bool lets_go;       // of the GIL, between batches
    bool hears_signals; // only the calling thread does
    bool holds_gil;
    PyInterpreterState *interpreter;
    PyThreadState *thread; // a helper has none until it needs Python
    int64_t next_hearing;  // in milliseconds
    PyObject *error;       // the latest exception, which is not pending
} PythonHost;

void host_start(PythonHost *, bool lets_go, bool hears_signals);
// For a thread that Python does not know, which calls host_end_helper as its last step.
PythonHost host_for_helper(void);
void host_end_helper(PythonHost *);

// This fails only for a helper, and for lack of memory.
bool host_enter_python(PythonHost *);
void host_leave_python(PythonHost *);

// The last step, with the GIL. If `fault` is given and is the host's, its exception is then
// pending.
void host_finish(PythonHost *, const Fault *fault);

#endif
