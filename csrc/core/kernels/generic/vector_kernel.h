// All the entry points of a kernel that has the primitives of ../primitives.h.
#include "blocks.h"
#include "escapes.h"
#include "fields.h"
#include "first.h"
#include "forecast.h"
#include "runs.h"
#include "utf8.h"

INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte) {
    Mask masks[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++) masks[i] = equal(load(block + i * LANES), splat(byte));
    return bits_of_block(masks);
}

INLINE uint64_t block_either(const uint8_t *block, uint8_t one, uint8_t other) {
    Mask masks[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++) {
        const Vec bytes = load(block + i * LANES);
        masks[i] = either(equal(bytes, splat(one)), equal(bytes, splat(other)));
    }
    return bits_of_block(masks);
}

INLINE uint64_t block_outside(const uint8_t *block, const AsciiSet *set, uint64_t among) {
    Mask masks[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++)
        masks[i] = outside(table(set->columns), load(block + i * LANES));
    return bits_of_block(masks) & among;
}

// A table finds any of a few bytes whose low nibbles differ, as only those are their own entries.
INLINE Mask is_among(const uint8_t *entries, Vec bytes) {
    return equal(lookup_ascii(table(entries), bytes), bytes);
}

INLINE Mask openers_at(const uint8_t *at) {
    static const uint8_t OPENERS[16] = {[0] = 1, ['?' & 15] = '?', ['#' & 15] = '#'};
    static const uint8_t AFTER_TWO[16] = {[0] = 1, ['3' & 15] = '3', ['5' & 15] = '5'};
    const Vec bytes = load(at), first = load(at + 1), second = load(at + 2);
    const Mask digits =
        either(both(equal(first, splat('2')), is_among(AFTER_TWO, second)),
               both(equal(first, splat('3')), equal(vor(second, splat(0x20)), splat('f'))));
    return either(is_among(OPENERS, bytes), both(equal(bytes, splat('%')), digits));
}

INLINE uint64_t block_openers(const uint8_t *block) {
    Mask masks[BLOCK_VECTORS];
    for (int i = 0; i < BLOCK_VECTORS; i++) masks[i] = openers_at(block + i * LANES);
    return bits_of_block(masks);
}

INLINE void copy_block(uint8_t *dst, const uint8_t *block) {
    for (int at = 0; at < BLOCK_SIZE; at += LANES) store(dst + at, load(block + at));
}

ENTRY_POINT void find_members(const AsciiSet *sets, size_t set_count, const uint8_t *src,
                              size_t block_count, uint64_t *bits) {
    for (size_t i = 0; i < set_count; i++) {
        const AsciiSet set = sets[i];
        for (size_t block = 0; block < block_count; block++)
            bits[block * set_count + i] =
                ~block_outside(src + block * BLOCK_SIZE, &set, UINT64_MAX);
    }
}
