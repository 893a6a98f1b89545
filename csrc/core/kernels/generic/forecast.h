// The length of a long result, from one quick reading of its source.
#ifndef URLCODEC_FORECAST_H
#define URLCODEC_FORECAST_H

#include "escapes.h"

// How many code points of `width` bytes have a bit in common with `bits`, which is repeated.
INLINE Bits points_with(Vec points, int width, uint32_t bits) {
    const Bits firsts = (Bits)(width == 2 ? 0x5555555555555555u : 0x1111111111111111u);
    Bits found = ~bits_of(disjoint(points, splat32(bits)));
    found |= found >> 1;
    if (width == 4) found |= found >> 2;
    return first_lanes(found & firsts, LANES);
}

// What escaping adds to the first `count` bytes: two for each unsafe code point, and three for
// each further byte of its UTF-8.
INLINE size_t growth_of(Vec safe, Vec points, int width, size_t count) {
    Bits unsafe = first_lanes(bits_of(outside(safe, points)), count);
    if (width == 0) return 2 * count_lanes(unsafe);
    if (width == 1) return 2 * count_lanes(unsafe) + 3 * count_lanes(bits_of(top_bit(points)));
    const Bits firsts = (Bits)(width == 2 ? 0x5555555555555555u : 0x1111111111111111u);
    Bits second = points_with(points, width, width == 2 ? 0xFF80FF80 : 0xFFFFFF80);
    Bits third = points_with(points, width, width == 2 ? 0xF800F800 : 0xFFFFF800);
    Bits fourth = width == 4 ? points_with(points, width, 0xFFFF0000) : 0;
    return 2 * count_lanes((unsafe & firsts) | second) +
           3 * count_lanes(second | third << 1 | fourth << 2);
}

INLINE uint64_t forecast_loop(const Rules *rules, const uint8_t *src, int width, size_t length) {
    const Vec safe = table(rules->safe.columns);
    const size_t size = length * (size_t)(width ? width : 1);
    uint64_t total = length;
    size_t at = 0;
    for (; size - at > LANES; at += LANES) total += growth_of(safe, load(src + at), width, LANES);
    return total + growth_of(safe, load_rest(src, at, size), width, size - at);
}

ENTRY_POINT uint64_t forecast_escape(const Rules *rules, const void *src, int width,
                                     size_t length) {
    if (width == 0) return forecast_loop(rules, src, 0, length);
    if (width == 1) return forecast_loop(rules, src, 1, length);
    if (width == 2) return forecast_loop(rules, src, 2, length);
    return forecast_loop(rules, src, 4, length);
}

// What unescaping takes from a vector: the digits of each escape, and in text also the '%' of
// each that continues a character, whose first digit is 8, 9, A or B.
INLINE size_t shrinkage_of(Vec bytes, bool as_text, Bits *carry) {
    static const uint8_t CONTINUING[16] = {[1] = 0x50, [2] = 0x50, [8] = 0x08, [9] = 0x08};
    const Bits percents = bits_of(equal(bytes, splat('%')));
    const Bits first_digits = first_lanes(percents << 1 | *carry, LANES);
    *carry = percents >> (LANES - 1);
    Bits continuing = as_text ? first_digits & ~bits_of(outside(table(CONTINUING), bytes)) : 0;
    return 2 * count_lanes(percents) + count_lanes(continuing);
}

ENTRY_POINT size_t forecast_unescape(const uint8_t *src, size_t size, bool as_text) {
    Bits carry = 0;
    size_t lost = 0;
    size_t at = 0;
    for (; size - at > LANES; at += LANES) lost += shrinkage_of(load(src + at), as_text, &carry);
    lost += shrinkage_of(load_rest(src, at, size), as_text, &carry);
    return size - smaller(lost, size);
}

#endif
