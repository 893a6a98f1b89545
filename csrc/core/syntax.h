// Escapes and UTF-8 sequences, read one at a time.
#ifndef URLCODEC_SYNTAX_H
#define URLCODEC_SYNTAX_H

#include "span.h"

enum { ESCAPE_SIZE = 3, UTF8_SIZE_MAX = 4 };

#define WITHIN(byte, least, most) ((least) <= (byte) && (byte) <= (most))
#define HEX_DIGIT(value) ((value) < 10 ? '0' + (value) : 'A' + (value) - 10)
#define HEX_VALUE(byte)                                                                            \
    (WITHIN(byte, '0', '9')            ? (byte) - '0'                                              \
     : WITHIN((byte) | 0x20, 'a', 'f') ? ((byte) | 0x20) - 'a' + 10                                \
                                       : -1)

static const int8_t HEX_VALUES[256] = {EACH256(HEX_VALUE)};

// The byte that two hex digits spell, or a negative number.
ALWAYS_INLINE int hex_pair(uint8_t high, uint8_t low) {
    return HEX_VALUES[high] * 16 | HEX_VALUES[low];
}

// The byte that the escape at `at` stands for, or a negative number if none starts there.
ALWAYS_INLINE int escape_at(const uint8_t *at, const uint8_t *end) {
    return end - at >= ESCAPE_SIZE && at[0] == '%' ? hex_pair(at[1], at[2]) : -1;
}

// Whether the first '=' comes before any mark of a URL's other parts.
ALWAYS_INLINE bool is_bare_query(Span row) {
    static const bool DECIDES[256] = {['='] = 1, ['/'] = 1, [':'] = 1, ['?'] = 1, ['#'] = 1};
    for (size_t i = 0; i < row.size; i++)
        if (DECIDES[row.data[i]]) return row.data[i] == '=';
    return false;
}

ALWAYS_INLINE bool is_continuation(int byte) { return (byte & ~0x3F) == 0x80; }

ALWAYS_INLINE size_t count_characters(const uint8_t *utf8, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += !is_continuation(utf8[i]);
    return count;
}

// Writes a code point that is no surrogate, and gives the end of what it wrote.
ALWAYS_INLINE uint8_t *put_utf8(uint8_t *out, uint32_t point) {
    if (point < 0x80) {
        *out++ = (uint8_t)point;
        return out;
    }
    if (point < 0x800) {
        *out++ = (uint8_t)(0xC0 | point >> 6);
    } else if (point < 0x10000) {
        *out++ = (uint8_t)(0xE0 | point >> 12);
        *out++ = (uint8_t)(0x80 | (point >> 6 & 0x3F));
    } else {
        *out++ = (uint8_t)(0xF0 | point >> 18);
        *out++ = (uint8_t)(0x80 | (point >> 12 & 0x3F));
        *out++ = (uint8_t)(0x80 | (point >> 6 & 0x3F));
    }
    *out++ = (uint8_t)(0x80 | (point & 0x3F));
    return out;
}

// Reads a code point of valid UTF-8, and moves `*at` past it.
ALWAYS_INLINE uint32_t take_utf8(const uint8_t **at) {
    const uint8_t *bytes = *at;
    uint32_t lead = bytes[0];
    if (lead < 0x80) {
        *at += 1;
        return lead;
    }
    // Each constant is the sum of its sequence's tag bits.
    if (lead < 0xE0) {
        *at += 2;
        return (lead << 6) + bytes[1] - 0x3080;
    }
    if (lead < 0xF0) {
        *at += 3;
        return (lead << 12) + (bytes[1] << 6) + bytes[2] - 0xE2080;
    }
    *at += 4;
    return (lead << 18) + (bytes[1] << 12) + (bytes[2] << 6) + bytes[3] - 0x3C82080;
}

// UTF-8 as a state machine. A state is the place of a six-bit field, and a byte's word in
// UTF8_STEPS holds the next state in each field, so that a step is one shift. Four leads narrow
// their second byte, to shut out overlong forms, surrogates and U+110000 up.
enum {
    UTF8_FAULT = 0,
    UTF8_READY = 6,
    NEEDS_1 = 12,
    NEEDS_2 = 18,
    NEEDS_3 = 24,
    AFTER_E0 = 30,
    AFTER_ED = 36,
    AFTER_F0 = 42,
    AFTER_F4 = 48,
};

// clang-format off
#define GOES(from, byte, least, most, to) ((uint64_t)(WITHIN(byte, least, most) ? (to) : 0) << (from))
#define UTF8_STEP(b) ( \
    GOES(UTF8_READY, b, 0x00, 0x7F, UTF8_READY) | GOES(UTF8_READY, b, 0xC2, 0xDF, NEEDS_1) | \
    GOES(UTF8_READY, b, 0xE0, 0xEF, b == 0xE0 ? AFTER_E0 : b == 0xED ? AFTER_ED : NEEDS_2) | \
    GOES(UTF8_READY, b, 0xF0, 0xF4, b == 0xF0 ? AFTER_F0 : b == 0xF4 ? AFTER_F4 : NEEDS_3) | \
    GOES(NEEDS_1, b, 0x80, 0xBF, UTF8_READY) | \
    GOES(NEEDS_2, b, 0x80, 0xBF, NEEDS_1) | GOES(NEEDS_3, b, 0x80, 0xBF, NEEDS_2) | \
    GOES(AFTER_E0, b, 0xA0, 0xBF, NEEDS_1) | GOES(AFTER_ED, b, 0x80, 0x9F, NEEDS_1) | \
    GOES(AFTER_F0, b, 0x90, 0xBF, NEEDS_2) | GOES(AFTER_F4, b, 0x80, 0x8F, NEEDS_2))
// clang-format on

static const uint64_t UTF8_STEPS[256] = {EACH256(UTF8_STEP)};

// Only the low six bits of a state count; utf8_state clears the rest.
ALWAYS_INLINE uint64_t utf8_step(uint64_t state, uint8_t byte) {
    return UTF8_STEPS[byte] >> (state & 63);
}
ALWAYS_INLINE int utf8_state(uint64_t state) { return (int)(state & 63); }

#endif
