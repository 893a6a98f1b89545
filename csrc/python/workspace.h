// Scratch for reading the fields of a query. It is on the heap, as Python code may run meanwhile,
// and the module keeps one small workspace so that most calls allocate none.
#ifndef URLCODEC_WORKSPACE_H
#define URLCODEC_WORKSPACE_H

#include "source.h"

#include "../core/converter.h"

typedef struct Workspace {
    Converter converter;
    Buffer text; // the row as padded UTF-8
    Span row;
} Workspace;

// Gives NULL with an exception.
Workspace *take_workspace(State *);
void return_workspace(State *, Workspace *);
void free_workspace(Workspace *);

// Makes a batch of one row for the converter, which has the fault on failure.
bool load_row(Workspace *, const Kernel *, const Source *);

#endif
