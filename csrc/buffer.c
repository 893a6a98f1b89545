#include "buffer.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

void prefer_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { WORTHWHILE_SIZE = 4 << 20 };
    if (size < WORTHWHILE_SIZE) return;
    // Advice on only part of a mapping would split it, and then realloc could not remap it.
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)((uintptr_t)block - lead), size + lead, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

bool buffer_grow(Buffer *buffer, size_t extra) {
    const size_t limit = PY_SSIZE_T_MAX;
    if (extra >= limit - buffer->size) return false;
    size_t capacity = Py_MAX(buffer->size + extra + 1, Py_MIN(2 * buffer->capacity, limit));
    uint8_t *data = PyMem_RawRealloc(buffer->borrowed ? NULL : buffer->data, capacity);
    if (!data) return false;
    prefer_huge_pages(data, capacity);
    if (buffer->borrowed) memcpy(data, buffer->data, buffer->size);
    *buffer = (Buffer){data, buffer->size, capacity, false};
    return true;
}

void buffer_trim(Buffer *buffer) {
    uint8_t *data = PyMem_RawRealloc(buffer->data, buffer->size);
    if (data) *buffer = (Buffer){data, buffer->size, buffer->size, false};
}

void buffer_free(Buffer *buffer) {
    if (!buffer->borrowed) PyMem_RawFree(buffer->data);
    *buffer = (Buffer){0};
}
