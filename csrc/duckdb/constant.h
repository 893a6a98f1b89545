// The first argument of each function: a packed list from src/urlcodec/_sql/duckdb_native.py.
#ifndef URLCODEC_DUCKDB_CONSTANT_H
#define URLCODEC_DUCKDB_CONSTANT_H

#include "../core/buffer.h"
#include "../core/fault.h"
#include "../core/plan.h"

typedef struct {
    Plan plan;
    Span keep;     // a packed list of patterns
    Span wordings; // a packed list of each kind of fault and then its message
} Constant;

bool read_constant(Span packed, Constant *);

// Writes the message and a NUL. Fails if there is no wording for this kind of fault.
bool word_fault(const Constant *, const Fault *fault, Buffer *message);

#endif
