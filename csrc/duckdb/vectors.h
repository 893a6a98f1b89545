// DuckDB's vectors as rows, and cells as its vectors. It flattens constant and dictionary vectors
// before it calls an extension.
#ifndef URLCODEC_DUCKDB_VECTORS_H
#define URLCODEC_DUCKDB_VECTORS_H

#include "../core/cells.h"
#include "api.h"

typedef struct {
    const void *items;
    const uint64_t *validity; // NULL if there is no null
} Input;

ALWAYS_INLINE Input input_of(Vector vector) {
    return (Input){duckdb.vector_items(vector), duckdb.vector_validity(vector)};
}

ALWAYS_INLINE bool is_null(Input input, size_t row) {
    return input.validity && !(input.validity[row / 64] >> row % 64 & 1);
}

ALWAYS_INLINE Span string_at(Input input, size_t row) {
    if (is_null(input, row)) return (Span){NULL, 0};
    const String *string = (const String *)input.items + row;
    const uint8_t *inside = (const uint8_t *)string + offsetof(String, start);
    return (Span){string->size <= VIEW_INLINE_SIZE ? inside : string->data, string->size};
}

// Writes the output from row `first` on. `items` counts those that lists have so far.
bool write_output(const Output *output, Vector result, size_t first, size_t *items);

#endif
