// The first argument of each function: a constant from src/urlcodec/_sql/extension.py, which holds
// the settings of a plan and the wording of its faults.
#ifndef URLCODEC_DUCKDB_SETTINGS_H
#define URLCODEC_DUCKDB_SETTINGS_H

#include "../core/buffer.h"
#include "../core/fault.h"
#include "../core/plan.h"

bool read_plan(Span settings, Plan *plan);

// Writes the message and a NUL. Fails if the settings have no wording for this kind of fault.
bool word_fault(Span settings, const Fault *fault, Buffer *message);

#endif
