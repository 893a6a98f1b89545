// Arrow import: the rows of any layout of strings or bytes, as batches.
#ifndef URLCODEC_ARROW_READER_H
#define URLCODEC_ARROW_READER_H

#include "../span.h"
#include "abi.h"

typedef struct {
    Layout layout; // of the values, also under a dictionary
    bool is_text;
    char index_format; // of a dictionary's indices, or 0
} ColumnType;

// Fails on a type that holds no strings or bytes.
bool read_column_type(const ArrowSchema *schema, ColumnType *type);

// Whether `array` has the buffers that its type calls for.
bool fits_type(const ColumnType *type, const ArrowArray *array);

// The bytes in the array's rows, from a sample where they cannot be told at once.
uint64_t estimate_size(const ColumnType *type, const ArrowArray *array);

// Reads one batch of 1 to `most` rows from row `first` on, into room for BATCH_ROWS `spans`. Fails
// on offsets, views or indices that cannot be right.
bool read_batch(const ColumnType *type, const ArrowArray *array, size_t first, size_t most,
                Span *spans, Rows *rows);

#endif
