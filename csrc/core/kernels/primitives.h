// The contract between a vector kernel and the loops in generic/. Before it includes this file, a
// kernel defines:
//
//   TARGET  the attribute that names its instruction set
//   LANES   the bytes in a vector: 16, 32 or 64
//   Vec     a vector
//   Mask    a flag for each lane, in whatever form the CPU likes
//   Bits    an unsigned integer with a bit for each lane, the first lane's lowest
//
// It then defines each function below, and write_places of entry_points.h. Lanes are bytes, unless
// a name ends in 16 or 32. The primitives are coarse enough for AVX-512 to keep its masks and
// compression, while AVX2 and NEON share the tables in shuffles.h.
#ifndef URLCODEC_PRIMITIVES_H
#define URLCODEC_PRIMITIVES_H

#include "entry_points.h"

enum { BLOCK_VECTORS = BLOCK_SIZE / LANES };

// Memory.
INLINE Vec load(const uint8_t *src);
INLINE void store(uint8_t *dst, Vec v);
// The bytes from `at` to `size`, at most LANES of them, then zeros. Reads nothing outside `src`.
INLINE Vec load_rest(const uint8_t *src, size_t at, size_t size);
// Every third byte of three vectors, from `offset` on.
INLINE Vec load_thirds(const uint8_t *src, int offset);

// A byte, a word or sixteen bytes, repeated.
INLINE Vec splat(uint8_t byte);
INLINE Vec splat32(uint32_t word);
INLINE Vec table(const uint8_t *sixteen);

// Arithmetic, all unsigned.
INLINE Vec vand(Vec a, Vec b);
INLINE Vec vor(Vec a, Vec b);
INLINE Vec vxor(Vec a, Vec b);
INLINE Vec add(Vec a, Vec b);
INLINE Vec subtract_saturating(Vec a, Vec b);
INLINE Vec maximum(Vec a, Vec b);
INLINE Vec shift_left8(Vec v, int count);
INLINE Vec shift_right8(Vec v, int count);
// `high` shifted left, above the lowest `count` bits of `low`. The count is 4 or 6.
INLINE Vec shift_onto8(Vec high, int count, Vec low);
INLINE Vec shift_left16(Vec v, int count);
INLINE Vec shift_right16(Vec v, int count);
INLINE Vec shift_left32(Vec v, int count);
INLINE Vec shift_right32(Vec v, int count);
INLINE bool is_zero(Vec v);

// The entry of a `table` for each lane, which holds 0 to 15.
INLINE Vec lookup(Vec entries, Vec nibbles);
// The entry for each lane's low nibble. A lane that is not ASCII gives that, or zero.
INLINE Vec lookup_ascii(Vec entries, Vec bytes);

// Masks.
INLINE Mask equal(Vec a, Vec b);
INLINE Mask disjoint(Vec a, Vec b); // where the two have no bit in common
INLINE Mask top_bit(Vec v);
INLINE Mask both(Mask a, Mask b);
INLINE Mask either(Mask a, Mask b);
INLINE Bits bits_of(Mask mask);
INLINE uint64_t bits_of_block(const Mask *masks); // from BLOCK_VECTORS of them
INLINE size_t count_lanes(Bits bits);
INLINE Mask mask_of(Bits bits);
INLINE Bits first_lanes(Bits bits, size_t count); // clears the rest; `count` may be LANES
INLINE Vec choose(Mask mask, Vec yes, Vec no);
// `yes` in each lane of `v` that is above `limit`. Neither may have its top bit set.
INLINE Vec choose_above16(Vec v, uint16_t limit, Vec yes, Vec no);
INLINE Vec choose_above32(Vec v, uint32_t limit, Vec yes, Vec no);

// In each lane, the byte that comes 1 or 2 lanes later, or zero past the end.
INLINE Vec ahead(Vec v, int distance);
// In each lane, the byte that came 1, 2 or 3 lanes earlier, perhaps in the vector before.
INLINE Vec behind(Vec previous, Vec v, int distance);

// The first or second half of the lanes, each twice as wide.
INLINE Vec widen8_low(Vec v);
INLINE Vec widen8_high(Vec v);
INLINE Vec widen16_low(Vec v);
INLINE Vec widen16_high(Vec v);

// Each 32-bit lane as four bytes that hold six of its bits each, the highest first.
INLINE Vec split_sixes32(Vec v);

// Write the kept lanes of one, two or three planes of bytes as code points of 1, 2 or 4 bytes.
INLINE void store_ucs1(uint8_t *dst, Vec low, Bits keep);
INLINE void store_ucs2(uint8_t *dst, Vec low, Vec middle, Bits keep);
INLINE void store_ucs4(uint8_t *dst, Vec low, Vec middle, Vec high, Bits keep);
// Writes '%', `first` and `second` for each escaped lane, and `first` alone for the others.
INLINE void store_escaped(uint8_t *dst, Vec first, Vec second, Bits escaped);

// split_sixes32 for CPUs that have no one instruction for it.
INLINE Vec split_sixes_by_shifts(Vec v) {
    Vec first_two = vor(shift_right32(v, 18), vand(shift_right32(v, 4), splat32(0x3F00)));
    Vec third = vand(shift_left32(v, 10), splat32(0x3F0000));
    return vor(vor(first_two, third), vand(shift_left32(v, 24), splat32(0x3F000000)));
}

#endif
