#define _DEFAULT_SOURCE 1 // for madvise
#include "buffer.h"

#include <stdlib.h>

#include "atomics.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

void prefer_huge_pages(void *block, size_t size, bool preferred) {
#ifdef MADV_HUGEPAGE
    if (size < 2 * HUGE_PAGE_SIZE) return;
    // Advice on only part of a mapping would split it, and then realloc could not remap it.
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)((uintptr_t)block - lead), size + lead,
            preferred ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
    (void)block;
    (void)preferred;
    (void)size;
#endif
}

void accustom_malloc(size_t size) {
#ifdef __GLIBC__
    enum { HARMLESS_SIZE = 16 << 10, WORKING_SIZE = 4 << 20, HEEDED_SIZE_MAX = 32 << 20 };
    enum { HEADER_ROOM = 4 << 10 };
    static long largest_shown;
    if (size < HARMLESS_SIZE || size > HEEDED_SIZE_MAX) return;
    const long wanted = (long)larger(size + HEADER_ROOM, WORKING_SIZE);
    if (wanted <= counter_read(&largest_shown)) return;
    void *volatile block = malloc((size_t)wanted); // volatile, or the compiler drops both calls
    free(block);
    counter_set(&largest_shown, wanted);
#else
    (void)size;
#endif
}

bool buffer_set_capacity(Buffer *buffer, size_t capacity) {
    uint8_t *data = realloc(buffer->borrowed ? NULL : buffer->data, larger(capacity, 1));
    if (!data) return false;
    prefer_huge_pages(data, capacity, true);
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
    if (!buffer->borrowed) free(buffer->data);
    *buffer = (Buffer){0};
}
