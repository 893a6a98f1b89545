// What to do to a value or to each row. A plan is settled before the work starts, never changes,
// and may be shared between threads.
#ifndef URLCODEC_PLAN_H
#define URLCODEC_PLAN_H

#include "kernels/kernel.h"
#include "recipe.h"

typedef enum {
    ENCODE,
    DECODE,
    FIND_PARAM,
    FIND_PARAMS,
    FIND_PAIRS,
    REMOVE_PARAMS,
    SORT_PARAMS
} Operation;

// What decoding does about bad escapes. Only the host can run a handler.
typedef enum { POLICY_STRICT, POLICY_KEEP, POLICY_REPLACE, POLICY_HANDLER } Policy;

// Who takes the step between text and the bytes that are escaped.
typedef enum {
    ROUTE_UTF8,     // the kernels
    ROUTE_TABLE,    // the core, with a table of the character set: see charset.h
    ROUTE_CODEC,    // the host, for text that needs such a step
    ROUTE_OVERRIDE, // the host, for every value
} Route;

// How to convert one value.
typedef struct {
    Rules rules;
    bool encodes;
    bool normalizes;
    bool hides_controls; // decoding leaves C1 controls, U+2028 and U+2029 as written
    Policy policy;
    Route route;
    const Kernel *kernel;
    const uint16_t *table;
    AsciiSet plain; // the characters whose escapes normalizing undoes
} Coding;

typedef struct {
    Operation operation;
    Coding values;
    Coding names; // how the names of fields are read for comparing
    QuerySyntax syntax;
    Span mask; // null to remove; it points into the recipe
    bool ignore_case;
    bool for_lines;
    bool nulls_faults; // among many rows, a bad one gives a null
} Plan;

// Fails on a value that it does not know. `table` is for ROUTE_TABLE.
bool make_plan(const Recipe *, const uint16_t *table, Plan *);

ALWAYS_INLINE bool is_query(const Plan *plan) {
    return plan->operation != ENCODE && plan->operation != DECODE;
}

#endif
