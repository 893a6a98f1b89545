#include "charset.h"

enum { NO_BYTE = -1, END_OF_TEXT = -2 };

// The next byte of a character, escaped or as itself. Raw text that is not ASCII stands for itself,
// and is never part of one.
ALWAYS_INLINE int take_byte(const uint8_t **at, const uint8_t *end) {
    if (*at == end) return END_OF_TEXT;
    int escaped = escape_at(*at, end);
    if (escaped >= 0) {
        *at += ESCAPE_SIZE;
        return escaped;
    }
    int raw = *(*at)++;
    return raw < 0x80 ? raw : NO_BYTE;
}

static Character fault_before(int next_byte, const uint8_t *end) {
    return (Character){next_byte == END_OF_TEXT ? CHARACTER_CUT_SHORT : CHARACTER_BAD, 0, end};
}

// GB 18030 has the code points from U+10000 on in order, with no table.
static uint32_t point_of_four(const uint16_t *table, uint32_t index) {
    enum { FIRST_ABOVE_FFFF = 189000 };
    if (index < LONGER_COUNT) return table[LONGER_START + index];
    const bool is_point = WITHIN(index, FIRST_ABOVE_FFFF, FIRST_ABOVE_FFFF + 0xFFFFF);
    return is_point ? index - FIRST_ABOVE_FFFF + 0x10000 : TABLE_INVALID;
}

// A fault takes in a trail byte that is not ASCII, so that the characters after it are read
// rightly.
Character read_after_lead(const uint16_t *table, int lead, const uint8_t *at, const uint8_t *end) {
    const uint8_t *after_lead = at;
    const int trail = take_byte(&at, end);
    if (trail < 0) return fault_before(trail, after_lead);
    const uint8_t *after_trail = at;
    const uint32_t point = table[PAIRS_START + (lead - 0x80) * 256 + trail];
    if (point >= 0x80) return character_of(point, at);
    if (point == TABLE_INVALID) return fault_before(trail, trail < 0x80 ? after_lead : at);

    const int third = take_byte(&at, end);
    if (point == TABLE_STARTS_THREE) {
        if (third < 0x80) return fault_before(third, after_trail);
        if (!WITHIN(third, 0xA1, 0xFE)) return character_of(TABLE_INVALID, at);
        return character_of(table[LONGER_START + (trail - 0xA1) * 94 + third - 0xA1], at);
    }
    if (!WITHIN(third, 0x81, 0xFE)) return fault_before(third, after_lead);
    const int fourth = take_byte(&at, end);
    if (!WITHIN(fourth, '0', '9')) return fault_before(fourth, after_lead);
    const int index = (((lead - 0x81) * 10 + trail - '0') * 126 + third - 0x81) * 10 + fourth - '0';
    return character_of(point_of_four(table, (uint32_t)index), at);
}

size_t write_by_table(const uint16_t *table, Span utf8, uint8_t *dst) {
    uint8_t *out = dst;
    for (const uint8_t *at = utf8.data, *end = at + utf8.size; at < end;) {
        const uint32_t point = take_utf8(&at);
        if (point < 0x80) {
            *out++ = (uint8_t)point;
            continue;
        }
        const unsigned bytes = point < ENCODING_TABLE_LENGTH ? table[point] : 0;
        if (!bytes) return SIZE_MAX;
        if (bytes > 0xFF) *out++ = (uint8_t)(bytes >> 8);
        *out++ = (uint8_t)bytes;
    }
    return (size_t)(out - dst);
}
