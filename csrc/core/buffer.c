#define _GNU_SOURCE 1 // for mremap
#include "buffer.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>

// Filling a large fresh block is bound by page faults, which huge pages make rare. Advice for them
// stays with the addresses, so such a block is a mapping of its own, and never part of the heap.
static bool wants_mapping(size_t capacity) { return capacity >= 2 * HUGE_PAGE_SIZE; }

static bool set_mapping(Buffer *buffer, size_t capacity) {
    if (wants_mapping(capacity)) // Linux aligns a mapping of whole huge pages
        capacity = (capacity + HUGE_PAGE_SIZE - 1) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE;
    const size_t size = buffer->size;
    uint8_t *data =
        buffer->is_mapped
            ? mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE)
            : mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) return false;
    if (!buffer->is_mapped) {
        madvise(data, capacity, MADV_HUGEPAGE);
        if (size) memcpy(data, buffer->data, size);
        buffer_discard(buffer);
    }
    *buffer = (Buffer){.data = data, .size = size, .capacity = capacity, .is_mapped = true};
    return true;
}
#endif

bool buffer_set_capacity(Buffer *buffer, size_t capacity) {
    capacity = larger(capacity, 1);
#ifdef __linux__
    if (buffer->is_mapped || wants_mapping(capacity)) return set_mapping(buffer, capacity);
#endif
    uint8_t *data = realloc(buffer->borrowed ? NULL : buffer->data, capacity);
    if (!data) return false;
    if (buffer->borrowed) memcpy(data, buffer->data, buffer->size);
    *buffer = (Buffer){.data = data, .size = buffer->size, .capacity = capacity};
    return true;
}

bool buffer_grow(Buffer *buffer, size_t extra) {
    const size_t limit = SIZE_MAX / 2;
    if (extra >= limit - buffer->size) return false;
    size_t doubled = smaller(2 * buffer->capacity, limit);
    return buffer_set_capacity(buffer, larger(buffer->size + extra + 1, doubled));
}

void buffer_free(Buffer *buffer) {
#ifdef __linux__
    if (buffer->is_mapped) munmap(buffer->data, buffer->capacity);
#endif
    if (!buffer->borrowed && !buffer->is_mapped) free(buffer->data);
    *buffer = (Buffer){0};
}

void buffer_discard(Buffer *buffer) {
    enum { HARMLESS_SIZE = 256 << 10 };
    if (buffer->capacity > HARMLESS_SIZE && !buffer->borrowed && !buffer->is_mapped) {
        // Volatile, or the compiler drops a realloc whose result is only freed.
        uint8_t *volatile shrunk = realloc(buffer->data, 1);
        if (shrunk) buffer->data = shrunk;
    }
    buffer_free(buffer);
}
