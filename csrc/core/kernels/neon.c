// The NEON kernel: 16 lanes, packed and spread eight at a time by shuffle tables.
#include "kernel.h"

#ifdef HAVE_NEON_KERNEL
#include <arm_neon.h>

#include "shuffles.h"

#define TARGET
enum { LANES = 16 };
typedef uint8x16_t Vec;
typedef uint8x16_t Mask; // each lane is all ones or all zeros
typedef uint64_t Bits;

#include "generic/vector_kernel.h"

INLINE Vec vand(Vec a, Vec b) { return vandq_u8(a, b); }
INLINE Vec vor(Vec a, Vec b) { return vorrq_u8(a, b); }
INLINE Vec vxor(Vec a, Vec b) { return veorq_u8(a, b); }
INLINE Vec add(Vec a, Vec b) { return vaddq_u8(a, b); }
INLINE Vec subtract_saturating(Vec a, Vec b) { return vqsubq_u8(a, b); }
INLINE Vec maximum(Vec a, Vec b) { return vmaxq_u8(a, b); }
INLINE Mask equal(Vec a, Vec b) { return vceqq_u8(a, b); }
INLINE Mask both(Mask a, Mask b) { return vandq_u8(a, b); }
INLINE Mask either(Mask a, Mask b) { return vorrq_u8(a, b); }
INLINE Vec shift_left8(Vec v, int count) { return vshlq_u8(v, vdupq_n_s8((int8_t)count)); }
INLINE Vec shift_right8(Vec v, int count) { return shift_left8(v, -count); }
INLINE Vec shift_onto8(Vec high, int count, Vec low) {
    return count == 4 ? vsliq_n_u8(low, high, 4) : vsliq_n_u8(low, high, 6);
}
INLINE Vec shift_left16(Vec v, int count) {
    return vreinterpretq_u8_u16(vshlq_u16(vreinterpretq_u16_u8(v), vdupq_n_s16((int16_t)count)));
}
INLINE Vec shift_left32(Vec v, int count) {
    return vreinterpretq_u8_u32(vshlq_u32(vreinterpretq_u32_u8(v), vdupq_n_s32(count)));
}
INLINE Vec shift_right16(Vec v, int count) { return shift_left16(v, -count); }
INLINE Vec shift_right32(Vec v, int count) { return shift_left32(v, -count); }
INLINE Vec lookup(Vec entries, Vec nibbles) { return vqtbl1q_u8(entries, nibbles); }
INLINE Vec choose(Mask mask, Vec yes, Vec no) { return vbslq_u8(mask, yes, no); }
INLINE Vec splat(uint8_t byte) { return vdupq_n_u8(byte); }
INLINE Vec load(const uint8_t *src) { return vld1q_u8(src); }
INLINE void store(uint8_t *dst, Vec v) { vst1q_u8(dst, v); }
INLINE Vec table(const uint8_t *sixteen) { return load(sixteen); }

INLINE Vec ahead(Vec v, int distance) {
    return distance == 1 ? vextq_u8(v, splat(0), 1) : vextq_u8(v, splat(0), 2);
}
INLINE Vec behind(Vec previous, Vec v, int distance) {
    if (distance == 1) return vextq_u8(previous, v, 15);
    return distance == 2 ? vextq_u8(previous, v, 14) : vextq_u8(previous, v, 13);
}

static const uint8_t LANE_BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};

INLINE Vec splat32(uint32_t word) { return vreinterpretq_u8_u32(vdupq_n_u32(word)); }
INLINE Vec lookup_ascii(Vec values, Vec bytes) { return lookup(values, vand(bytes, splat(0x0F))); }
INLINE bool is_zero(Vec v) { return vmaxvq_u32(vreinterpretq_u32_u8(v)) == 0; }

INLINE Mask disjoint(Vec a, Vec b) { return vceqzq_u8(vand(a, b)); }
INLINE Mask top_bit(Vec v) { return vcltzq_s8(vreinterpretq_s8_u8(v)); }
INLINE Vec lane_bits(Mask mask) { return vand(mask, load(LANE_BITS)); }
INLINE Bits bits_of(Mask mask) {
    static const uint8_t PAIRED[LANES] = {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
    return vaddvq_u16(vreinterpretq_u16_u8(lookup(lane_bits(mask), load(PAIRED))));
}
// Adding neighbours three times over leaves a byte for each group.
INLINE uint64_t bits_of_block(const Mask *masks) {
    const Vec front = vpaddq_u8(lane_bits(masks[0]), lane_bits(masks[1]));
    const Vec back = vpaddq_u8(lane_bits(masks[2]), lane_bits(masks[3]));
    const Vec fours = vpaddq_u8(front, back);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}
// The CPU counts bits only in vector registers, and the way there and back is slow.
INLINE size_t count_lanes(Bits bits) {
    return (size_t)ONES[group_bits(bits, 0)] + ONES[group_bits(bits, 1)];
}
INLINE Mask mask_of(Bits bits) {
    Vec groups = vcombine_u8(vdup_n_u8((uint8_t)bits), vdup_n_u8((uint8_t)(bits >> GROUP)));
    return vtstq_u8(groups, load(LANE_BITS));
}
INLINE Bits first_lanes(Bits bits, size_t count) { return bits & (((Bits)1 << count) - 1); }

INLINE Vec choose_above16(Vec v, uint16_t limit, Vec yes, Vec no) {
    uint16x8_t above = vcgtq_u16(vreinterpretq_u16_u8(v), vdupq_n_u16(limit));
    return choose(vreinterpretq_u8_u16(above), yes, no);
}
INLINE Vec choose_above32(Vec v, uint32_t limit, Vec yes, Vec no) {
    uint32x4_t above = vcgtq_u32(vreinterpretq_u32_u8(v), vdupq_n_u32(limit));
    return choose(vreinterpretq_u8_u32(above), yes, no);
}

INLINE Vec split_sixes32(Vec v) { return split_sixes_by_shifts(v); }

INLINE Vec widen8_low(Vec v) { return vzip1q_u8(v, splat(0)); }
INLINE Vec widen8_high(Vec v) { return vzip2q_u8(v, splat(0)); }
INLINE Vec widen16_low(Vec v) {
    return vreinterpretq_u8_u32(vmovl_u16(vget_low_u16(vreinterpretq_u16_u8(v))));
}
INLINE Vec widen16_high(Vec v) {
    return vreinterpretq_u8_u32(vmovl_high_u16(vreinterpretq_u16_u8(v)));
}

INLINE Vec load_rest(const uint8_t *src, size_t at, size_t size) {
    if (size >= LANES) return lookup(load(src + size - LANES), load(SLIDE + LANES - (size - at)));
    uint64_t low, high;
    load_words(src + at, size - at, &low, &high);
    return vcombine_u8(vcreate_u8(low), vcreate_u8(high));
}

INLINE Vec load_thirds(const uint8_t *src, int offset) { return vld3q_u8(src).val[offset]; }

// The kept lanes of one group, at the front.
INLINE uint8x8_t pack(Vec v, Bits keep, int group) {
    uint8x8_t index = vld1_u8(PACK[group_bits(keep, group)]);
    return vqtbl1_u8(v, vadd_u8(index, vdup_n_u8((uint8_t)(GROUP * group))));
}

INLINE void store_ucs1(uint8_t *dst, Vec low, Bits keep) {
    vst1_u8(dst, pack(low, keep, 0));
    vst1_u8(dst + ONES[group_bits(keep, 0)], pack(low, keep, 1));
}

INLINE void store_ucs2(uint8_t *dst, Vec low, Vec middle, Bits keep) {
    for (int i = 0; i < 2; i++) {
        uint8x8x2_t planes = {{pack(low, keep, i), pack(middle, keep, i)}};
        vst2_u8(dst, planes);
        dst += 2 * ONES[group_bits(keep, i)];
    }
}

INLINE void store_ucs4(uint8_t *dst, Vec low, Vec middle, Vec high, Bits keep) {
    for (int i = 0; i < 2; i++) {
        uint8x8x4_t planes = {
            {pack(low, keep, i), pack(middle, keep, i), pack(high, keep, i), vdup_n_u8(0)}};
        vst4_u8(dst, planes);
        dst += 4 * ONES[group_bits(keep, i)];
    }
}

INLINE void store_group(uint8_t *dst, Vec pairs, size_t escaped) {
    vst1q_u8(dst, vqtbx1q_u8(splat('%'), pairs, load(SPREAD[escaped])));
    vst1_u8(dst + LANES, vqtbx1_u8(vdup_n_u8('%'), pairs, vld1_u8(SPREAD[escaped] + LANES)));
}

INLINE void store_escaped(uint8_t *dst, Vec first, Vec second, Bits escaped) {
    size_t front = group_bits(escaped, 0);
    store_group(dst, vzip1q_u8(first, second), front);
    store_group(dst + GROUP + 2 * ONES[front], vzip2q_u8(first, second), group_bits(escaped, 1));
}

INLINE void write_places(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count) {
    write_places_in_turn(dst, bits, base, usual_count);
}

const Kernel neon_kernel = KERNEL_TABLE("neon");
#endif
