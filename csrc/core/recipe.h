// A recipe as Python packs it, for the binding and for DuckDB alike.
//
// A packed list is its items end to end. Each is its size in decimal, a colon and itself, and a
// null has no size. A recipe is a list of names and values in turn, and a switch that is off is
// null.
#ifndef URLCODEC_RECIPE_H
#define URLCODEC_RECIPE_H

#include "span.h"

// The twin of Options in src/urlcodec/_base/options.py, and of what packing.py there adds.
// clang-format off
#define EACH_RECIPE_ENTRY(X) \
    X(safe) X(plus) X(keep_escapes) X(protect) X(encoding) X(errors) X(normalize) \
    X(bare_query) X(fragment) X(ignore_case) X(mask) \
    X(operation) X(kernel) X(plain) X(for_lines) X(hides_controls) X(nulls_faults)
// clang-format on

#define AS_SPAN(name) Span name;
typedef struct {
    EACH_RECIPE_ENTRY(AS_SPAN)
} Recipe;

// Takes the first item off a packed list that is not empty.
Span take_item(Span *list);

// Fails on an entry that it does not know. The recipe points into `packed`.
bool read_recipe(Span packed, Recipe *);

#endif
