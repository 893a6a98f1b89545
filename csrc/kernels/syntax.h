// Escapes and UTF-8 sequences, read one at a time.
#ifndef URLCODEC_SYNTAX_H
#define URLCODEC_SYNTAX_H

#include "kernel.h"

#define HEX_DIGITS "0123456789ABCDEF"

// A digit's value plus one, so that every other byte is 0.
// clang-format off
static const uint8_t HEX_RANK[256] = {
    ['0'] = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
    ['A'] = 11, 12, 13, 14, 15, 16,
    ['a'] = 11, 12, 13, 14, 15, 16,
};
// clang-format on

// The byte that two hex digits spell, or a negative number.
ALWAYS_INLINE int hex_pair(uint8_t high, uint8_t low) {
    return (HEX_RANK[high] - 1) * 16 | (HEX_RANK[low] - 1);
}

// The byte that the escape at `at` stands for, or a negative number if none starts there.
ALWAYS_INLINE int escape_at(const uint8_t *at, const uint8_t *end) {
    return end - at >= ESCAPE_SIZE && at[0] == '%' ? hex_pair(at[1], at[2]) : -1;
}

ALWAYS_INLINE bool is_continuation(int byte) { return (byte & ~0x3F) == 0x80; }

// The size of the sequence that a non-ASCII byte starts, or 0 if it starts none.
ALWAYS_INLINE size_t sequence_size(int lead) {
    return lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
}

// Four leads narrow their second byte, to shut out overlong forms, surrogates and U+110000 up.
ALWAYS_INLINE bool may_follow(int lead, int second) {
    int least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    int most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    return least <= second && second <= most;
}

#endif
