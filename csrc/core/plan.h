// What to do to a value or to each row. A plan is settled before the work starts, never changes,
// and may be shared between threads.
#ifndef URLCODEC_PLAN_H
#define URLCODEC_PLAN_H

#include "kernels/kernel.h"

typedef enum { ENCODE, DECODE, FIND_PARAM, FIND_PARAMS, FIND_PAIRS, REMOVE_PARAMS } Operation;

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
    bool ignore_case;
    bool nulls_faults; // among many rows, a bad one gives a null
} Plan;

// The options, as plan_from_settings takes them.
typedef struct {
    const Kernel *kernel;
    const char *operation, *policy, *route;
    Span safe, protect, plain;
    const uint16_t *table;
    int plus, keep_escapes, normalize, hides_controls;
    int bare_query, fragment, ignore_case, nulls_faults;
} Settings;

// Fails on a name that it does not know.
bool plan_from_settings(const Settings *settings, Plan *plan);

ALWAYS_INLINE bool is_query(const Plan *plan) {
    return plan->operation != ENCODE && plan->operation != DECODE;
}

#endif
