// A growing block of memory. Functions that allocate give NULL or false if they cannot.
#ifndef URLCODEC_BUFFER_H
#define URLCODEC_BUFFER_H

#include "span.h"

typedef struct {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool borrowed;  // `data` is the caller's, such as room on the stack
    bool is_mapped; // `data` is not from malloc
} Buffer;

enum { HUGE_PAGE_SIZE = 2 << 20 };

// A buffer that holds an array of `Type`.
#define ITEMS(Type, buffer) ((Type *)(void *)(buffer).data)
#define ITEM_COUNT(Type, buffer) ((buffer).size / sizeof(Type))

bool buffer_set_capacity(Buffer *buffer, size_t capacity);
bool buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);
// The same for scratch that may be far larger than the result. Once glibc has seen a large block
// freed, it keeps all smaller ones for the life of the process, so this shrinks the block first.
void buffer_discard(Buffer *buffer);

// Makes room for `extra` more bytes, and gives where they go.
ALWAYS_INLINE void *buffer_reserve(Buffer *buffer, size_t extra) {
    if (rarely(buffer->capacity - buffer->size <= extra) && !buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->size;
}

ALWAYS_INLINE bool buffer_append(Buffer *buffer, const void *data, size_t size) {
    void *end = buffer_reserve(buffer, size);
    if (!end) return false;
    memcpy(end, data, size);
    buffer->size += size;
    return true;
}

// `count` times `size`, or a size that no allocation can have.
ALWAYS_INLINE size_t times(size_t count, size_t size) {
    return count > SIZE_MAX / 2 / size ? SIZE_MAX / 2 : count * size;
}

#endif
