// The AVX2 kernel: 32 lanes, packed and spread eight at a time by shuffle tables.
#include "kernel.h"

#ifdef HAVE_X86_KERNELS
#include "shuffles.h"
#include "x86_intrinsics.h"

#define TARGET ISA("avx2,bmi,bmi2,popcnt")
enum { LANES = 32 };
typedef __m256i Vec;
typedef __m256i Mask; // only the top bit of each lane counts
typedef __m128i Half;
typedef uint32_t Bits;

#include "generic/vector_kernel.h"
#include "x86_primitives.h"

INLINE Vec vand(Vec a, Vec b) { return _mm256_and_si256(a, b); }
INLINE Vec vor(Vec a, Vec b) { return _mm256_or_si256(a, b); }
INLINE Vec vxor(Vec a, Vec b) { return _mm256_xor_si256(a, b); }
INLINE Vec add(Vec a, Vec b) { return _mm256_add_epi8(a, b); }
INLINE Vec subtract_saturating(Vec a, Vec b) { return _mm256_subs_epu8(a, b); }
INLINE Vec maximum(Vec a, Vec b) { return _mm256_max_epu8(a, b); }
INLINE Vec shift_left16(Vec v, int count) { return _mm256_slli_epi16(v, count); }
INLINE Vec shift_right16(Vec v, int count) { return _mm256_srli_epi16(v, count); }
INLINE Vec shift_left32(Vec v, int count) { return _mm256_slli_epi32(v, count); }
INLINE Vec shift_right32(Vec v, int count) { return _mm256_srli_epi32(v, count); }
INLINE Vec lookup(Vec entries, Vec nibbles) { return _mm256_shuffle_epi8(entries, nibbles); }
INLINE Vec lookup_ascii(Vec entries, Vec bytes) { return lookup(entries, bytes); }
INLINE Mask equal(Vec a, Vec b) { return _mm256_cmpeq_epi8(a, b); }
INLINE Mask both(Mask a, Mask b) { return vand(a, b); }
INLINE Mask either(Mask a, Mask b) { return vor(a, b); }

INLINE Half low_half(Vec v) { return _mm256_castsi256_si128(v); }
INLINE Half high_half(Vec v) { return _mm256_extracti128_si256(v, 1); }
INLINE Vec join(Half low, Half high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}
INLINE Half load_half(const uint8_t *src) { return _mm_loadu_si128((const Half *)src); }

INLINE Vec ahead(Vec v, int distance) {
    Vec next = join(high_half(v), _mm_setzero_si128());
    return distance == 1 ? _mm256_alignr_epi8(next, v, 1) : _mm256_alignr_epi8(next, v, 2);
}
INLINE Vec behind(Vec previous, Vec v, int distance) {
    Vec before = join(high_half(previous), low_half(v));
    if (distance == 1) return _mm256_alignr_epi8(v, before, 15);
    return distance == 2 ? _mm256_alignr_epi8(v, before, 14) : _mm256_alignr_epi8(v, before, 13);
}

INLINE Vec splat(uint8_t byte) { return _mm256_set1_epi8((char)byte); }
INLINE Vec splat32(uint32_t word) { return _mm256_set1_epi32((int)word); }
INLINE Vec table(const uint8_t *sixteen) { return _mm256_broadcastsi128_si256(load_half(sixteen)); }
INLINE bool is_zero(Vec v) { return _mm256_testz_si256(v, v); }

INLINE Mask disjoint(Vec a, Vec b) { return equal(vand(a, b), splat(0)); }
INLINE Mask top_bit(Vec v) { return v; }
INLINE Bits bits_of(Mask mask) { return (Bits)_mm256_movemask_epi8(mask); }
INLINE Mask mask_of(Bits bits) {
    const long long ones = 0x0101010101010101;
    Vec groups = lookup(splat32(bits), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
    Vec lane_bits = _mm256_set1_epi64x((long long)0x8040201008040201);
    return equal(vand(groups, lane_bits), lane_bits);
}
INLINE Bits first_lanes(Bits bits, size_t count) { return _bzhi_u32(bits, (unsigned)count); }

INLINE Vec choose(Mask mask, Vec yes, Vec no) { return _mm256_blendv_epi8(no, yes, mask); }
INLINE Vec choose_above16(Vec v, uint16_t limit, Vec yes, Vec no) {
    return choose(_mm256_cmpgt_epi16(v, _mm256_set1_epi16((short)limit)), yes, no);
}
INLINE Vec choose_above32(Vec v, uint32_t limit, Vec yes, Vec no) {
    return choose(_mm256_cmpgt_epi32(v, splat32(limit)), yes, no);
}

INLINE Vec split_sixes32(Vec v) { return split_sixes_by_shifts(v); }

INLINE Vec widen8_low(Vec v) { return _mm256_cvtepu8_epi16(low_half(v)); }
INLINE Vec widen8_high(Vec v) { return _mm256_cvtepu8_epi16(high_half(v)); }
INLINE Vec widen16_low(Vec v) { return _mm256_cvtepu16_epi32(low_half(v)); }
INLINE Vec widen16_high(Vec v) { return _mm256_cvtepu16_epi32(high_half(v)); }

INLINE Vec load(const uint8_t *src) { return _mm256_loadu_si256((const Vec *)src); }
INLINE void store(uint8_t *dst, Vec v) { _mm256_storeu_si256((Vec *)dst, v); }
INLINE Vec load_rest(const uint8_t *src, size_t at, size_t size) {
    if (size < 16) {
        uint64_t low, high;
        load_words(src + at, size - at, &low, &high);
        return _mm256_set_epi64x(0, 0, (long long)high, (long long)low);
    }
    // Load each half so that it ends inside `src`, then slide it into place.
    size_t rest = size - at;
    size_t head = smaller(rest, 16);
    return lookup(join(load_half(src + at + head - 16), load_half(src + size - 16)),
                  join(load_half(SLIDE + 16 - head), load_half(SLIDE + 32 - rest)));
}

// Each half draws on three loads.
#define THIRD_LANE(i) (i % 16 * 3 + i / 48)
#define THIRD_FROM_PART(i) (THIRD_LANE(i) / 16 == i / 16 % 3 ? THIRD_LANE(i) % 16 : NO_LANE)
INLINE Vec load_thirds(const uint8_t *src, int offset) {
    static const uint8_t INDICES[] = {EACH64(THIRD_FROM_PART, 0), EACH64(THIRD_FROM_PART, 64),
                                      EACH16(THIRD_FROM_PART, 128)};
    Vec thirds = splat(0);
    for (int part = 0; part < 48; part += 16)
        thirds = vor(thirds, lookup(join(load_half(src + part), load_half(src + 48 + part)),
                                    table(INDICES + 48 * offset + part)));
    return thirds;
}

// Moves the kept lanes to the front of each group.
INLINE Vec pack(Vec v, Bits keep) {
    const long long upper = 0x0808080808080808;
    Half rows[4];
    for (int i = 0; i < 4; i++) rows[i] = _mm_loadl_epi64((const Half *)PACK[group_bits(keep, i)]);
    Vec index = join(_mm_unpacklo_epi64(rows[0], rows[1]), _mm_unpacklo_epi64(rows[2], rows[3]));
    return lookup(v, add(index, _mm256_setr_epi64x(0, upper, 0, upper)));
}

// How many lanes are marked in the groups before `group`.
INLINE size_t marked_before(Bits bits, int group) {
    return count_ones(bits & ((1u << GROUP * group) - 1));
}

// Interleaves `a` and `b`, one half vector for each group.
INLINE void zip(Vec a, Vec b, Half groups[4]) {
    Vec even = _mm256_unpacklo_epi8(a, b);
    Vec odd = _mm256_unpackhi_epi8(a, b);
    groups[0] = low_half(even);
    groups[1] = low_half(odd);
    groups[2] = high_half(even);
    groups[3] = high_half(odd);
}

INLINE void store_ucs1(uint8_t *dst, Vec low, Bits keep) {
    Vec packed = pack(low, keep);
    Half front = low_half(packed);
    Half back = high_half(packed);
    _mm_storel_epi64((Half *)dst, front);
    _mm_storeh_pi((__m64 *)(dst + marked_before(keep, 1)), _mm_castsi128_ps(front));
    _mm_storel_epi64((Half *)(dst + marked_before(keep, 2)), back);
    _mm_storeh_pi((__m64 *)(dst + marked_before(keep, 3)), _mm_castsi128_ps(back));
}

INLINE void store_ucs2(uint8_t *dst, Vec low, Vec middle, Bits keep) {
    Half points[4];
    zip(pack(low, keep), pack(middle, keep), points);
    for (int i = 0; i < 4; i++)
        _mm_storeu_si128((Half *)(dst + 2 * marked_before(keep, i)), points[i]);
}

INLINE void store_ucs4(uint8_t *dst, Vec low, Vec middle, Vec high, Bits keep) {
    Half lower[4], upper[4];
    zip(pack(low, keep), pack(middle, keep), lower);
    zip(pack(high, keep), splat(0), upper);
    for (int i = 0; i < 4; i++) {
        uint8_t *out = dst + 4 * marked_before(keep, i);
        _mm_storeu_si128((Half *)out, _mm_unpacklo_epi16(lower[i], upper[i]));
        _mm_storeu_si128((Half *)(out + 16), _mm_unpackhi_epi16(lower[i], upper[i]));
    }
}

// The shuffle leaves zeros in the gaps. XOR with '%' before and after turns just those into '%'.
INLINE void store_escaped(uint8_t *dst, Vec first, Vec second, Bits escaped) {
    Half pairs[4];
    zip(vxor(first, splat('%')), vxor(second, splat('%')), pairs);
    for (int i = 0; i < 4; i++) {
        Vec spread = lookup(join(pairs[i], pairs[i]), load(SPREAD[group_bits(escaped, i)]));
        store(dst + GROUP * i + 2 * marked_before(escaped, i), vxor(spread, splat('%')));
    }
}

INLINE void write_places(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count) {
    write_places_in_turn(dst, bits, base, usual_count);
}

const Kernel avx2_kernel = KERNEL_TABLE("avx2");
#endif
