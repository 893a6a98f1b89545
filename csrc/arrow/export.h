// Arrow export: a finished column, handed out through the PyCapsule interface any number of times.
#ifndef URLCODEC_ARROW_EXPORT_H
#define URLCODEC_ARROW_EXPORT_H

#include "chunk.h"

typedef struct {
    const char *format; // static
    Buffer name;        // with its NUL
    Buffer chunks;      // of Chunk *, one reference each
    size_t next;        // the chunk that a stream gives next
} Column;

static inline size_t chunk_count(const Column *column) {
    return column->chunks.size / sizeof(Chunk *);
}
static inline Chunk *chunk_at(const Column *column, size_t i) {
    return ((Chunk **)column->chunks.data)[i];
}

Column *column_new(const char *name);
bool column_add(Column *column, Chunk *chunk);
void column_free(Column *column);

// Takes over `column`, also on failure.
PyObject *column_capsule(Column *column);

#endif
