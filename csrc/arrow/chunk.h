// One array of results, built row by row and then shared with whoever imports it. Needs no GIL.
#ifndef URLCODEC_ARROW_CHUNK_H
#define URLCODEC_ARROW_CHUNK_H

#include "../buffer.h"
#include "abi.h"

typedef struct {
    long references; // atomic: a consumer may release from any thread
    Layout layout;
    size_t capacity, length, null_count; // in rows
    Buffer validity, slots, data;        // `slots` holds the offsets or views
    Buffer pointers, window_sizes;       // for export
} Chunk;

typedef enum { CHUNK_OK, CHUNK_NO_MEMORY, CHUNK_ROW_TOO_LARGE } ChunkStatus;

Chunk *chunk_new(Layout layout, size_t rows, size_t expected_size);
void chunk_retain(Chunk *chunk);
void chunk_release(Chunk *chunk);

// Adds rows that lie end to end: row i stops at bytes[ends[i]], and the first starts at
// bytes[start]. At least VIEW_INLINE_SIZE readable bytes must follow the last.
ChunkStatus chunk_append(Chunk *chunk, const uint8_t *bytes, size_t start, const size_t *ends,
                         size_t count);
void chunk_set_null(Chunk *chunk, size_t row);

// Changes 32-bit offsets to 64-bit ones.
bool chunk_widen(Chunk *chunk);
// Gives back spare room and lists the buffers. Nothing changes after this.
bool chunk_finish(Chunk *chunk);

#endif
