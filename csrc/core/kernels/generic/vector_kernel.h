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

INLINE Mask is_three_or_five(Vec bytes) {
    return either(equal(bytes, splat('3')), equal(bytes, splat('5')));
}

INLINE Mask rare_marks_at(const uint8_t *at) {
    const Vec bytes = load(at), first = load(at + 1), second = load(at + 2);
    const Mask is_b_or_f = equal(vor(second, splat(0x24)), splat('f'));
    const Mask digits = either(both(equal(first, splat('2')), is_three_or_five(second)),
                               both(is_three_or_five(first), is_b_or_f));
    const Mask opens = either(equal(bytes, splat('?')), equal(bytes, splat('#')));
    return either(either(opens, equal(bytes, splat('['))), both(equal(bytes, splat('%')), digits));
}

INLINE uint64_t block_rare_marks(const uint8_t *block) {
    uint64_t bits = 0;
    for (int at = 0; at < BLOCK_SIZE; at += LANES)
        bits |= (uint64_t)bits_of(rare_marks_at(block + at)) << at;
    return bits;
}

INLINE void copy_block(uint8_t *dst, const uint8_t *block) {
    for (int at = 0; at < BLOCK_SIZE; at += LANES) store(dst + at, load(block + at));
}
