#include "chunk.h"

#ifdef _MSC_VER
#include <intrin.h>
#define atomic_add(counter, amount) (_InterlockedExchangeAdd(counter, amount) + (amount))
#else
#define atomic_add(counter, amount) __atomic_add_fetch(counter, amount, __ATOMIC_ACQ_REL)
#endif

// A view has only 31 bits for its offset, so the data is exported as windows that start this far
// apart and all run to its end.
enum { WINDOW_SHIFT = 30 };

static size_t slot_size(Layout layout) {
    return layout == LAYOUT_VIEWS ? sizeof(ArrowView) : layout == LAYOUT_OFFSETS64 ? 8 : 4;
}

static bool allocate_slots(Buffer *slots, Layout layout, size_t rows) {
    if (rows >= PY_SSIZE_T_MAX / sizeof(ArrowView)) return false;
    if (!buffer_reserve(slots, (rows + 1) * slot_size(layout))) return false;
    memset(slots->data, 0, slot_size(layout));
    return true;
}

Chunk *chunk_new(Layout layout, size_t rows, size_t expected_size) {
    Chunk *chunk = PyMem_RawMalloc(sizeof *chunk);
    if (!chunk) return NULL;
    *chunk = (Chunk){.references = 1, .layout = layout, .capacity = rows};
    if (allocate_slots(&chunk->slots, layout, rows) &&
        buffer_reserve(&chunk->validity, rows / 8 + 1) &&
        (buffer_reserve(&chunk->data, expected_size) || buffer_reserve(&chunk->data, 0))) {
        memset(chunk->validity.data, 0xFF, rows / 8 + 1);
        return chunk;
    }
    chunk_release(chunk);
    return NULL;
}

void chunk_retain(Chunk *chunk) { (void)atomic_add(&chunk->references, 1); }

void chunk_release(Chunk *chunk) {
    if (atomic_add(&chunk->references, -1)) return;
    Buffer *buffers[] = {&chunk->validity, &chunk->slots, &chunk->data, &chunk->pointers,
                         &chunk->window_sizes};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++) buffer_free(buffers[i]);
    PyMem_RawFree(chunk);
}

bool chunk_widen(Chunk *chunk) {
    Buffer wide = {0};
    if (!allocate_slots(&wide, LAYOUT_OFFSETS64, chunk->capacity)) return false;
    for (size_t i = 0; i <= chunk->length; i++)
        ((int64_t *)wide.data)[i] = ((const int32_t *)chunk->slots.data)[i];
    buffer_free(&chunk->slots);
    chunk->slots = wide;
    chunk->layout = LAYOUT_OFFSETS64;
    return true;
}

static ChunkStatus write_views(Chunk *chunk, const uint8_t *bytes, size_t start, const size_t *ends,
                               size_t count) {
    // Twelve bytes from KEPT + 12 - n keep the first n: the rest of an inline view must be zero.
    static const uint8_t KEPT[2 * VIEW_INLINE_SIZE] = {255, 255, 255, 255, 255, 255,
                                                       255, 255, 255, 255, 255, 255};
    ArrowView *views = (ArrowView *)chunk->slots.data + chunk->length;
    size_t position = chunk->data.size;
    for (size_t i = 0; i < count; start = ends[i++]) {
        size_t size = ends[i] - start;
        if (size > INT32_MAX) return CHUNK_ROW_TOO_LARGE;
        const uint8_t *kept = KEPT + VIEW_INLINE_SIZE - Py_MIN(size, (size_t)VIEW_INLINE_SIZE);
        uint32_t prefix, prefix_kept;
        uint64_t rest, rest_kept, location;
        const uint32_t place[] = {(uint32_t)(position >> WINDOW_SHIFT),
                                  (uint32_t)position & ((1u << WINDOW_SHIFT) - 1)};
        memcpy(&prefix, bytes + start, 4), memcpy(&prefix_kept, kept, 4);
        memcpy(&rest, bytes + start + 4, 8), memcpy(&rest_kept, kept + 4, 8);
        memcpy(&location, place, 8);
        // A mask, not a branch: real columns mix short and long rows at random.
        uint64_t outside = 0 - (uint64_t)(size > VIEW_INLINE_SIZE);
        prefix &= prefix_kept, rest = (rest & rest_kept & ~outside) | (location & outside);
        views[i].size = (int32_t)size;
        memcpy(views[i].prefix, &prefix, 4);
        memcpy((uint8_t *)&views[i] + offsetof(ArrowView, buffer), &rest, 8);
        position += size;
    }
    return CHUNK_OK;
}

ChunkStatus chunk_append(Chunk *chunk, const uint8_t *bytes, size_t start, const size_t *ends,
                         size_t count) {
    if (count == 0) return CHUNK_OK;
    size_t size = ends[count - 1] - start, shift = chunk->data.size - start;
    if (chunk->layout == LAYOUT_OFFSETS32 && size > INT32_MAX - chunk->data.size &&
        !chunk_widen(chunk))
        return CHUNK_NO_MEMORY;
    if (chunk->layout == LAYOUT_VIEWS) {
        ChunkStatus status = write_views(chunk, bytes, start, ends, count);
        if (status != CHUNK_OK) return status;
    } else if (chunk->layout == LAYOUT_OFFSETS64) {
        int64_t *offsets = (int64_t *)chunk->slots.data + chunk->length + 1;
        for (size_t i = 0; i < count; i++) offsets[i] = (int64_t)(ends[i] + shift);
    } else {
        int32_t *offsets = (int32_t *)chunk->slots.data + chunk->length + 1;
        for (size_t i = 0; i < count; i++) offsets[i] = (int32_t)(ends[i] + shift);
    }
    chunk->length += count;
    return buffer_append(&chunk->data, bytes + start, size) ? CHUNK_OK : CHUNK_NO_MEMORY;
}

void chunk_set_null(Chunk *chunk, size_t row) {
    chunk->validity.data[row / 8] &= (uint8_t)~(1 << row % 8);
    chunk->null_count++;
}

static bool list_buffer(Chunk *chunk, const void *buffer) {
    return buffer_append(&chunk->pointers, &buffer, sizeof buffer);
}

bool chunk_finish(Chunk *chunk) {
    buffer_trim(&chunk->data);
    if (chunk->layout == LAYOUT_NULL) return buffer_reserve(&chunk->pointers, 0);
    if (!list_buffer(chunk, chunk->null_count ? chunk->validity.data : NULL) ||
        !list_buffer(chunk, chunk->slots.data))
        return false;
    if (chunk->layout != LAYOUT_VIEWS) return list_buffer(chunk, chunk->data.data);
    for (uint64_t start = 0; start <= chunk->data.size; start += (uint64_t)1 << WINDOW_SHIFT) {
        int64_t size = (int64_t)(chunk->data.size - start);
        if (!list_buffer(chunk, chunk->data.data + start) ||
            !buffer_append(&chunk->window_sizes, &size, sizeof size))
            return false;
    }
    return list_buffer(chunk, chunk->window_sizes.data);
}
