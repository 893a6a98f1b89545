// Arrow import: the rows of any layout of strings or bytes, as spans. Needs no GIL, but for errors.
#ifndef URLCODEC_ARROW_READER_H
#define URLCODEC_ARROW_READER_H

#include "../module.h"
#include "abi.h"

typedef struct {
    Layout layout; // of the values, also under a dictionary
    bool is_text;
    char index_format; // of a dictionary's indices, or 0
} ColumnType;

// Returns -1 with a TypeError for a type that holds no strings or bytes.
int read_column_type(const ArrowSchema *schema, ColumnType *type);

// Whether `array` has the buffers that its type calls for.
bool fits_type(const ColumnType *type, const ArrowArray *array);

bool may_have_nulls(const ColumnType *type, const ArrowArray *array);

// The bytes in the array's rows if that is cheap to tell, else a guess.
size_t estimate_size(const ColumnType *type, const ArrowArray *array);

// A null row is {NULL, 0}. Fails on offsets, views or indices that cannot be right.
bool read_rows(const ColumnType *type, const ArrowArray *array, int64_t first, size_t count,
               Span *rows);

#endif
