// Code points to UTF-8 and back, a vector at a time.
#ifndef URLCODEC_UTF8_H
#define URLCODEC_UTF8_H

#include "escapes.h"

// Each code point fills its lane from the back, and only the last byte and bytes with the top bit
// set are kept:
//
//   code point  0061   00E9
//   lane        00 61  C3 A9
//   result         61  C3 A9
INLINE uint8_t *put_below_0800(uint8_t *dst, Vec points) {
    const Bits last_bytes = (Bits)(0xAAAAAAAAAAAAAAAAu >> (64 - LANES));
    Vec last = shift_left16(points, 8);
    Vec pair = vor(vor(shift_right16(points, 6), vand(last, splat32(0x3F003F00))), //
                   splat32(0x80C080C0));
    Vec lanes = choose_above16(points, 0x7F, pair, last);
    Bits keep = bits_of(top_bit(lanes)) | last_bytes;
    store_ucs1(dst, lanes, keep);
    return dst + count_lanes(keep);
}

// The same with four bytes to a lane. Only code points of `width` 4 can need them all.
INLINE uint8_t *put_any(uint8_t *dst, Vec points, int width) {
    const Bits last_bytes = (Bits)(0x8888888888888888u >> (64 - LANES));
    Vec tags = choose_above32(points, 0x7FF, splat32(0x8080E000), splat32(0x80C00000));
    if (width == 4) tags = choose_above32(points, 0xFFFF, splat32(0x808080F0), tags);
    Vec sequences = vor(split_sixes32(points), tags);
    Vec lanes = choose_above32(points, 0x7F, sequences, shift_left32(points, 24));
    Bits keep = bits_of(top_bit(lanes)) | last_bytes;
    store_ucs1(dst, lanes, keep);
    return dst + count_lanes(keep);
}

// `surrogates` turns non-zero if there is one.
INLINE uint8_t *put_points(uint8_t *dst, Vec points, int width, Vec *surrogates) {
    if (width == 1)
        return put_below_0800(put_below_0800(dst, widen8_low(points)), widen8_high(points));
    if (width == 4) {
        *surrogates = choose_above32(vxor(points, splat32(0xD800)), 0x7FF, *surrogates, splat(1));
        return put_any(dst, points, width);
    }
    const Vec top_five = vand(points, splat32(0xF800F800));
    if (is_zero(top_five)) return put_below_0800(dst, points);
    const Vec from_surrogates = shift_right16(vxor(top_five, splat32(0xD800D800)), 1);
    *surrogates = choose_above16(from_surrogates, 0, *surrogates, splat(1));
    return put_any(put_any(dst, widen16_low(points), width), widen16_high(points), width);
}

INLINE size_t to_utf8_loop(const uint8_t *src, int width, size_t length, uint8_t *dst) {
    Vec surrogates = splat(0);
    uint8_t *out = dst;
    const size_t size = length * (size_t)width;
    size_t at = 0;
    for (; size - at > LANES; at += LANES)
        out = put_points(out, load(src + at), width, &surrogates);
    out = put_points(out, load_rest(src, at, size), width, &surrogates);
    size_t padding = (at + LANES - size) / (size_t)width; // each zero lane wrote one byte
    return is_zero(surrogates) ? (size_t)(out - dst) - padding : HAS_SURROGATE;
}

ENTRY_POINT size_t to_utf8(const void *src, int width, size_t length, uint8_t *dst) {
    if (width == 1) return to_utf8_loop(src, 1, length, dst);
    if (width == 2) return to_utf8_loop(src, 2, length, dst);
    return to_utf8_loop(src, 4, length, dst);
}

ENTRY_POINT bool is_ascii(const uint8_t *src, size_t size) {
    Vec merged = splat(0);
    size_t at = 0;
    for (; size - at > LANES; at += LANES) merged = vor(merged, load(src + at));
    return !bits_of(top_bit(vor(merged, load_rest(src, at, size))));
}

// Sets the top bit of the bytes that are `least` or more.
INLINE Vec at_least(Vec bytes, uint8_t least) {
    return subtract_saturating(bytes, splat((uint8_t)(least - 0x80)));
}

// Sets the top bit where the sequence goes on after `now`, given the two bytes before it.
INLINE Vec unfinished(Vec now, Vec back1, Vec back2) {
    return vor(at_least(now, 0xC0), vor(at_least(back1, 0xE0), at_least(back2, 0xF0)));
}

// Non-zero where a lead and the byte after it are no start of UTF-8. Three nibbles each name the
// faults that they could be part of, and a fault is real if all three name it.
INLINE Vec bad_starts(Vec leads, Vec seconds) {
    enum {
        OVERLONG2 = 1,  // C0, C1
        OVERLONG3 = 2,  // E0 80..9F
        SURROGATE = 4,  // ED A0..BF
        OVERLONG4 = 8,  // F0 80..8F
        TOO_LARGE = 16, // F4 90..BF
        NO_LEAD = 32,   // F5..FF
        ALWAYS = OVERLONG2 | NO_LEAD,
    };
    // clang-format off
    static const uint8_t LEAD_HIGH[16] = {
        [0xC] = OVERLONG2, [0xE] = OVERLONG3 | SURROGATE, [0xF] = OVERLONG4 | TOO_LARGE | NO_LEAD};
    static const uint8_t LEAD_LOW[16] = {
        OVERLONG2 | OVERLONG3 | OVERLONG4, OVERLONG2, 0, 0, TOO_LARGE, NO_LEAD, NO_LEAD, NO_LEAD,
        NO_LEAD, NO_LEAD, NO_LEAD, NO_LEAD, NO_LEAD, NO_LEAD | SURROGATE, NO_LEAD, NO_LEAD};
    static const uint8_t SECOND_HIGH[16] = {
        [0x8] = ALWAYS | OVERLONG3 | OVERLONG4, [0x9] = ALWAYS | OVERLONG3 | TOO_LARGE,
        [0xA] = ALWAYS | SURROGATE | TOO_LARGE, [0xB] = ALWAYS | SURROGATE | TOO_LARGE};
    // clang-format on
    return vand(vand(lookup(table(LEAD_HIGH), high_nibbles(leads)),
                     lookup(table(LEAD_LOW), low_nibbles(leads))),
                lookup(table(SECOND_HIGH), high_nibbles(seconds)));
}

typedef struct {
    Vec previous, faults, greatest;
    size_t continuations;
} Measuring;

INLINE void measure_vector(Vec bytes, Measuring *state) {
    Vec back1 = behind(state->previous, bytes, 1);
    Vec wanted = unfinished(back1, behind(state->previous, bytes, 2), //
                            behind(state->previous, bytes, 3));
    Vec continuations = vxor(bytes, at_least(bytes, 0xC0));
    Vec misplaced = vand(vxor(wanted, continuations), splat(0x80));
    state->faults = vor(state->faults, vor(misplaced, bad_starts(back1, bytes)));
    state->greatest = maximum(state->greatest, bytes);
    state->continuations += count_lanes(bits_of(top_bit(continuations)));
    state->previous = bytes;
}

ENTRY_POINT TextShape measure_utf8(const uint8_t *src, size_t size) {
    Measuring state = {splat(0), splat(0), splat(0), 0};
    size_t at = 0;
    for (; size - at >= LANES; at += LANES) measure_vector(load(src + at), &state);
    // The last vector has at least one lane of padding, which shows up a sequence cut short.
    measure_vector(load_rest(src, at, size), &state);
    uint32_t ceiling = (bits_of(top_bit(state.greatest)) ? 0xFFu : 0x7Fu) |
                       (bits_of(top_bit(at_least(state.greatest, 0xC4))) ? 0xFFFFu : 0) |
                       (bits_of(top_bit(at_least(state.greatest, 0xF0))) ? 0x10FFFFu : 0);
    return (TextShape){size - state.continuations, is_zero(state.faults) ? ceiling : 0};
}

// Works out each code point's bytes in the lane where its sequence ends, and keeps those lanes:
//
//   bytes   61  C3 A9  E2 82 AC
//   low     61   . E9   .  . AC
//   middle  00   . 00   .  . 20
INLINE uint8_t *put_decoded(uint8_t *dst, Vec previous, Vec bytes, size_t count, int width) {
    const Vec zero = splat(0);
    Vec back1 = behind(previous, bytes, 1);
    Vec back2 = behind(previous, bytes, 2);
    Bits ends = first_lanes(~bits_of(top_bit(unfinished(bytes, back1, back2))), count);
    Mask wide = top_bit(bytes);
    Vec low = shift_onto8(back1, 6, bytes);
    low = choose(wide, low, bytes);
    Vec third = choose(top_bit(at_least(back1, 0xC0)), zero, shift_left8(back2, 4));
    Vec middle = choose(wide, vor(low_nibbles(shift_right16(back1, 2)), third), zero);
    if (width == 1) {
        store_ucs1(dst, low, ends);
    } else if (width == 2) {
        store_ucs2(dst, low, middle, ends);
    } else {
        Vec back3 = behind(previous, bytes, 3);
        Vec plane = vor(vand(shift_right16(back2, 4), splat(0x03)),
                        vand(shift_left16(back3, 2), splat(0x1C)));
        store_ucs4(dst, low, middle, choose(top_bit(at_least(back3, 0xF0)), plane, zero), ends);
    }
    return dst + count_lanes(ends) * (unsigned)width;
}

INLINE void from_utf8_loop(const uint8_t *src, size_t size, int width, uint8_t *dst) {
    Vec previous = splat(0);
    size_t at = 0;
    for (; size - at > LANES; at += LANES) {
        Vec bytes = load(src + at);
        dst = put_decoded(dst, previous, bytes, LANES, width);
        previous = bytes;
    }
    put_decoded(dst, previous, load_rest(src, at, size), size - at, width);
}

ENTRY_POINT void from_utf8(const uint8_t *src, size_t size, int width, void *dst) {
    if (width == 1) from_utf8_loop(src, size, 1, dst);
    if (width == 2) from_utf8_loop(src, size, 2, dst);
    if (width == 4) from_utf8_loop(src, size, 4, dst);
}

#endif
