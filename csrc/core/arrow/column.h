// A column of results, and its export through the Arrow C interfaces any number of times.
// Consumers may release what they import from any thread.
#ifndef URLCODEC_ARROW_COLUMN_H
#define URLCODEC_ARROW_COLUMN_H

#include "builder.h"

typedef enum {
    SHAPE_PLAIN,  // one array of strings or bytes
    SHAPE_STRUCT, // a struct of them
    SHAPE_PAIRS,  // a list of such structs
} Shape;

// Each has a count of its own, so that whoever keeps one field of one chunk keeps no more.
typedef struct {
    long references;
    Builder builder;
} SharedArray;

typedef struct {
    long references;
    Shape shape;
    bool is_text;
    Layout layout;      // before any array has had to widen
    size_t field_count; // of strings or bytes
    size_t array_count; // in each chunk: the fields, and then the list if there is one
    Buffer names;       // the column's and then each field's, each with a NUL
    Buffer arrays;      // of SharedArray *, chunk after chunk
} Column;

Column *column_new(Shape shape, Layout layout, bool is_text, size_t field_count);
bool column_add_name(Column *, const char *name);
bool column_add_chunk(Column *);
// Gives each field one type in all the chunks, and finishes their arrays.
bool column_finish(Column *);
void column_release(Column *);

ALWAYS_INLINE size_t chunk_count(const Column *column) {
    return ITEM_COUNT(SharedArray *, column->arrays) / column->array_count;
}

ALWAYS_INLINE SharedArray *array_at(const Column *column, size_t chunk, size_t index) {
    return ITEMS(SharedArray *, column->arrays)[chunk * column->array_count + index];
}

void shared_array_release(SharedArray *);

// These fail only for lack of memory, and then leave `out` released.
bool export_schema(const Column *, ArrowSchema *out);
bool export_chunk(const Column *, size_t chunk, ArrowArray *out);
bool export_stream(Column *, ArrowArrayStream *out);

#endif
