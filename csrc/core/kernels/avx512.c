// The AVX-512 VBMI2 kernel: 64 lanes, with mask registers, masked loads and byte compression.
#include "kernel.h"

#ifdef HAVE_X86_KERNELS
#include "x86_intrinsics.h"

#define TARGET ISA("avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2,bmi,bmi2,popcnt")
enum { LANES = 64 };
typedef __m512i Vec;
typedef __mmask64 Mask;
typedef uint64_t Bits;

#include "generic/vector_kernel.h"
#include "x86_primitives.h"

INLINE Vec vand(Vec a, Vec b) { return _mm512_and_si512(a, b); }
INLINE Vec vor(Vec a, Vec b) { return _mm512_or_si512(a, b); }
INLINE Vec vxor(Vec a, Vec b) { return _mm512_xor_si512(a, b); }
INLINE Vec add(Vec a, Vec b) { return _mm512_add_epi8(a, b); }
INLINE Vec subtract_saturating(Vec a, Vec b) { return _mm512_subs_epu8(a, b); }
INLINE Vec maximum(Vec a, Vec b) { return _mm512_max_epu8(a, b); }
INLINE Vec shift_left16(Vec v, int count) { return _mm512_slli_epi16(v, (uint8_t)count); }
INLINE Vec shift_right16(Vec v, int count) { return _mm512_srli_epi16(v, (uint8_t)count); }
INLINE Vec shift_left32(Vec v, int count) { return _mm512_slli_epi32(v, (uint8_t)count); }
INLINE Vec shift_right32(Vec v, int count) { return _mm512_srli_epi32(v, (uint8_t)count); }
INLINE Vec lookup(Vec entries, Vec nibbles) { return _mm512_shuffle_epi8(entries, nibbles); }
INLINE Vec lookup_ascii(Vec entries, Vec bytes) { return lookup(entries, bytes); }
INLINE Mask equal(Vec a, Vec b) { return _mm512_cmpeq_epi8_mask(a, b); }
INLINE Mask disjoint(Vec a, Vec b) { return _mm512_testn_epi8_mask(a, b); }
INLINE Mask top_bit(Vec v) { return _mm512_movepi8_mask(v); }

INLINE Vec ahead(Vec v, int distance) {
    Vec next = _mm512_alignr_epi64(splat(0), v, 2);
    return distance == 1 ? _mm512_alignr_epi8(next, v, 1) : _mm512_alignr_epi8(next, v, 2);
}
INLINE Vec behind(Vec previous, Vec v, int distance) {
    Vec before = _mm512_alignr_epi64(v, previous, 6);
    if (distance == 1) return _mm512_alignr_epi8(v, before, 15);
    return distance == 2 ? _mm512_alignr_epi8(v, before, 14) : _mm512_alignr_epi8(v, before, 13);
}

INLINE Vec splat(uint8_t byte) { return _mm512_set1_epi8((char)byte); }
INLINE Vec splat32(uint32_t word) { return _mm512_set1_epi32((int)word); }
INLINE Vec table(const uint8_t *sixteen) {
    return _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)sixteen));
}
INLINE bool is_zero(Vec v) { return !_mm512_test_epi32_mask(v, v); }

INLINE Mask both(Mask a, Mask b) { return a & b; }
INLINE Mask either(Mask a, Mask b) { return a | b; }
INLINE Bits bits_of(Mask mask) { return mask; }
INLINE Mask mask_of(Bits bits) { return bits; }
INLINE Bits first_lanes(Bits bits, size_t count) { return _bzhi_u64(bits, (unsigned)count); }

INLINE Vec choose(Mask mask, Vec yes, Vec no) { return _mm512_mask_blend_epi8(mask, no, yes); }
INLINE Vec choose_above16(Vec v, uint16_t limit, Vec yes, Vec no) {
    return _mm512_mask_blend_epi16(_mm512_cmpgt_epi16_mask(v, _mm512_set1_epi16((short)limit)), no,
                                   yes);
}
INLINE Vec choose_above32(Vec v, uint32_t limit, Vec yes, Vec no) {
    return _mm512_mask_blend_epi32(_mm512_cmpgt_epi32_mask(v, splat32(limit)), no, yes);
}

INLINE Vec split_sixes32(Vec v) {
    const Vec first_bits = _mm512_set1_epi64(0x20262C3200060C12);
    return vand(_mm512_multishift_epi64_epi8(first_bits, v), splat(0x3F));
}

INLINE Vec widen8_low(Vec v) { return _mm512_cvtepu8_epi16(_mm512_castsi512_si256(v)); }
INLINE Vec widen8_high(Vec v) { return _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(v, 1)); }
INLINE Vec widen16_low(Vec v) { return _mm512_cvtepu16_epi32(_mm512_castsi512_si256(v)); }
INLINE Vec widen16_high(Vec v) { return _mm512_cvtepu16_epi32(_mm512_extracti64x4_epi64(v, 1)); }

INLINE Vec load(const uint8_t *src) { return _mm512_loadu_si512(src); }
INLINE void store(uint8_t *dst, Vec v) { _mm512_storeu_si512(dst, v); }
INLINE Vec load_rest(const uint8_t *src, size_t at, size_t size) {
    return _mm512_maskz_loadu_epi8(first_lanes(UINT64_MAX, size - at), src + at);
}

#define THIRD_LANE(i) (3 * i)
INLINE Vec load_thirds(const uint8_t *src, int offset) {
    static const uint8_t INDICES[] = {EACH64(THIRD_LANE, 0)};
    Vec index = add(load(INDICES), splat((uint8_t)offset));
    Vec front = _mm512_permutex2var_epi8(load(src), index, load(src + LANES));
    return _mm512_mask_permutexvar_epi8(front, top_bit(index), index, load(src + 2 * LANES));
}

// Compressing straight to memory is very slow on Zen 4, and zero-masking waits on the old value of
// its target on Zen 4 and 5. Merging into the source avoids both.
INLINE Vec pack(Vec v, Bits keep) { return _mm512_mask_compress_epi8(v, keep, v); }

// Indices into two vectors, where 64 and up is the second.
#define PAIR_LANE(i) ((i) / 2 + (i) % 2 * LANES)
#define QUAD_LANE(i) ((i) / 4 + (i) % 2 * LANES)
#define TRIPLE_LANE(i) ((i) % 3 == 0 ? '%' : (i) / 3 + ((i) % 3 - 1) * LANES)
static const uint8_t PAIRS[] = {EACH64(PAIR_LANE, 0), EACH64(PAIR_LANE, 64)};
static const uint8_t QUADS[] = {EACH64(QUAD_LANE, 0)};
static const uint8_t TRIPLES[] = {EACH64(TRIPLE_LANE, 0), EACH64(TRIPLE_LANE, 64),
                                  EACH64(TRIPLE_LANE, 128)};

INLINE void store_ucs1(uint8_t *dst, Vec low, Bits keep) { store(dst, pack(low, keep)); }

INLINE void store_ucs2(uint8_t *dst, Vec low, Vec middle, Bits keep) {
    low = pack(low, keep);
    middle = pack(middle, keep);
    store(dst, _mm512_permutex2var_epi8(low, load(PAIRS), middle));
    store(dst + LANES, _mm512_permutex2var_epi8(low, load(PAIRS + LANES), middle));
}

INLINE void store_ucs4(uint8_t *dst, Vec low, Vec middle, Vec high, Bits keep) {
    const Mask first_two = 0x3333333333333333, third = 0x4444444444444444;
    low = pack(low, keep);
    middle = pack(middle, keep);
    high = pack(high, keep);
    Vec index = load(QUADS);
    for (unsigned at = 0, size = 4 * count_ones(keep); at < size; at += LANES) {
        Vec points = _mm512_maskz_permutex2var_epi8(first_two, low, index, middle);
        store(dst + at, _mm512_mask_permutexvar_epi8(points, third, index, high));
        index = add(index, splat(LANES / 4));
    }
}

// Writes one third of the 192 spread lanes. 64 is no multiple of three, so each third starts at
// another point of the pattern ('%', first, second):
//
//   part 0   % f s % f s ...    bytes  0 to 21
//   part 1   f s % f s % ...    bytes 21 to 42
//   part 2   s % f s % f ...    bytes 42 to 63
INLINE uint8_t *store_third(uint8_t *dst, Vec first, Vec second, Bits escaped, int part) {
    const Bits every_third = 0x9249249249249249;
    const Bits percents = every_third << (3 - part) % 3, seconds = every_third << (2 - part);
    Bits keep = _pdep_u64(escaped >> (LANES * part + 2) / 3, percents) |
                _pdep_u64(escaped >> LANES * part / 3, seconds) | ~(percents | seconds);
    // Lanes outside the mask keep their index, which is '%'.
    Vec spread =
        _mm512_mask2_permutex2var_epi8(first, load(TRIPLES + LANES * part), ~percents, second);
    store_ucs1(dst, spread, keep);
    return dst + count_ones(keep);
}

INLINE void store_escaped(uint8_t *dst, Vec first, Vec second, Bits escaped) {
    dst = store_third(dst, first, second, escaped, 0);
    dst = store_third(dst, first, second, escaped, 1);
    store_third(dst, first, second, escaped, 2);
}

INLINE void write_places(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count) {
#define OWN_LANE(i) (i)
    static const uint8_t PLACES[] = {EACH64(OWN_LANE, 0)};
    enum { AT_ONCE = LANES / sizeof *dst };
    const __m128i first = _mm512_castsi512_si128(pack(load(PLACES), bits));
    _mm512_storeu_si512(dst, _mm512_add_epi32(_mm512_cvtepu8_epi32(first), splat32(base)));
    if (rarely(count_ones(bits) > AT_ONCE)) {
        const uint64_t rest = _pdep_u64(UINT64_MAX << AT_ONCE, bits);
        write_places_in_turn(dst + AT_ONCE, rest, base, usual_count);
    }
}

const Kernel avx512_kernel = KERNEL_TABLE("avx512");
#endif
