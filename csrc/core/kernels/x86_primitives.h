// The primitives that AVX2 and AVX-512 build alike from others. x86 cannot shift single bytes, and
// has cheap masks and counts.
#include "primitives.h"

INLINE Vec shift_left8(Vec v, int count) {
    return vand(shift_left16(v, count), splat((uint8_t)(0xFF << count)));
}
INLINE Vec shift_right8(Vec v, int count) {
    return vand(shift_right16(v, count), splat((uint8_t)(0xFF >> count)));
}
INLINE Vec shift_onto8(Vec high, int count, Vec low) {
    return vor(shift_left8(high, count), vand(low, splat((uint8_t)((1 << count) - 1))));
}

INLINE size_t count_lanes(Bits bits) { return count_ones(bits); }

INLINE uint64_t bits_of_block(const Mask *masks) {
    uint64_t bits = 0;
    for (int i = 0; i < BLOCK_VECTORS; i++) bits |= (uint64_t)bits_of(masks[i]) << i * LANES;
    return bits;
}
