// A growing block of bytes. It needs no GIL, and reports failure by its result alone.
#ifndef URLCODEC_BUFFER_H
#define URLCODEC_BUFFER_H

#include "module.h"

typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool borrowed; // `data` is the caller's, such as room on the stack
} Buffer;

bool buffer_grow(Buffer *buffer, size_t extra);

// Makes room for `extra` more bytes, and gives where they go, or NULL.
static inline uint8_t *buffer_reserve(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->size <= extra && !buffer_grow(buffer, extra)) return NULL;
    return buffer->data + buffer->size;
}

static inline bool buffer_append(Buffer *buffer, const void *data, size_t size) {
    uint8_t *end = buffer_reserve(buffer, size);
    if (!end) return false;
    memcpy(end, data, size);
    buffer->size += size;
    return true;
}

void buffer_trim(Buffer *buffer);
void buffer_free(Buffer *buffer);

// Filling a large fresh block is bound by page faults, which huge pages make rare.
void prefer_huge_pages(void *block, size_t size);

#endif
