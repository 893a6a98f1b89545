// Counting and copying bytes, a block at a time.
#ifndef URLCODEC_BLOCKS_H
#define URLCODEC_BLOCKS_H

#include "../entry_points.h"

ENTRY_POINT size_t count_byte(const uint8_t *src, size_t size, uint8_t byte) {
    size_t count = 0;
    size_t at = 0;
    for (; size - at >= BLOCK_SIZE; at += BLOCK_SIZE)
        count += count_ones(block_equal(src + at, byte));
    for (; at < size; at++) count += src[at] == byte;
    return count;
}

// Most spans are shorter than a block, and so need no loop.
ENTRY_POINT void gather(const Span *spans, size_t count, uint8_t *dst, size_t *ends) {
    static const uint8_t NOTHING[BLOCK_SIZE];
    size_t out = 0;
    for (size_t i = 0; i < count; i++) {
        const Span span = spans[i];
        // A mask, not a branch: nulls come at random.
        uintptr_t if_null = (uintptr_t)NOTHING & (0 - (uintptr_t)!span.data);
        const uint8_t *src = (const uint8_t *)((uintptr_t)span.data | if_null);
        fetch_ahead(src);
        copy_block(dst + out, src);
        for (size_t at = BLOCK_SIZE; rarely(at < span.size); at += BLOCK_SIZE) {
            stay_a_branch(); // or the compiler calls memcpy
            copy_block(dst + out + at, src + at);
        }
        out += span.size;
        ends[i] = out;
    }
}

#endif
