// All the entry points of a kernel that has the primitives of ../primitives.h.
#include "blocks.h"
#include "escapes.h"
#include "fields.h"
#include "forecast.h"
#include "runs.h"
#include "utf8.h"

INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte) {
    uint64_t bits = 0;
    for (int at = 0; at < BLOCK_SIZE; at += LANES)
        bits |= (uint64_t)bits_of(equal(load(block + at), splat(byte))) << at;
    return bits;
}

INLINE uint64_t block_outside(const uint8_t *block, const AsciiSet *set, uint64_t among) {
    uint64_t bits = 0;
    for (int at = 0; at < BLOCK_SIZE; at += LANES)
        bits |= (uint64_t)bits_of(outside(table(set->columns), load(block + at))) << at;
    return bits & among;
}

INLINE void copy_block(uint8_t *dst, const uint8_t *block) {
    for (int at = 0; at < BLOCK_SIZE; at += LANES) store(dst + at, load(block + at));
}
