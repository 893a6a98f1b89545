// Escaped characters, read one at a time: in UTF-8, or by a character set's table.
//
// src/urlcodec/_base/tables.py builds the tables from Python's own codecs. One for decoding has a
// code point for each byte from 0x80, then 256 for each such byte as a lead, and then one for each
// longer sequence in order: of three bytes in EUC-JP, or of four in GB 18030. One for encoding
// has one or two bytes, the lead highest, for each code point to U+FFFF, or 0 to ask the host.
#ifndef URLCODEC_CHARSET_H
#define URLCODEC_CHARSET_H

#include "plan.h"

enum {
    PAIRS_START = 128,
    LONGER_START = PAIRS_START + 128 * 256,
    LONGER_COUNT = 39420,
    DECODING_TABLE_LENGTH = LONGER_START + LONGER_COUNT,
    ENCODING_TABLE_LENGTH = 0x10000,
};

// What a table for decoding holds in place of a code point.
enum { TABLE_INVALID, TABLE_LEAD, TABLE_STARTS_THREE, TABLE_STARTS_FOUR };

typedef enum {
    CHARACTER_GOOD,
    CHARACTER_BAD,
    CHARACTER_CUT_SHORT, // bad, unless more text follows
} CharacterState;

typedef struct {
    CharacterState state;
    uint32_t point;
    const uint8_t *end;
} Character;

// Reads the character or fault that starts with the escape of `lead`, a byte from 0x80 up, at `at`.
// A fault in UTF-8 is as much of a sequence as is there: Python gives one U+FFFD for each such
// start.
ALWAYS_INLINE Character read_utf8_character(int lead, const uint8_t *at, const uint8_t *end) {
    int state = utf8_state(utf8_step(UTF8_READY, (uint8_t)lead));
    uint32_t point = (uint32_t)lead & (lead < 0xE0 ? 0x1F : lead < 0xF0 ? 0x0F : 0x07);
    for (at += ESCAPE_SIZE; state > UTF8_READY; at += ESCAPE_SIZE) {
        int byte = escape_at(at, end);
        state = byte < 0 ? UTF8_FAULT : utf8_state(utf8_step((uint64_t)state, (uint8_t)byte));
        if (state == UTF8_FAULT) break;
        point = point << 6 | ((uint32_t)byte & 0x3F);
    }
    return (Character){state == UTF8_READY ? CHARACTER_GOOD : CHARACTER_BAD, point, at};
}

ALWAYS_INLINE Character character_of(uint32_t point, const uint8_t *end) {
    return (Character){point == TABLE_INVALID ? CHARACTER_BAD : CHARACTER_GOOD, point, end};
}

Character read_after_lead(const uint16_t *table, int lead, const uint8_t *at, const uint8_t *end);

// The same by a table.
ALWAYS_INLINE Character read_table_character(const uint16_t *table, int lead, const uint8_t *at,
                                             const uint8_t *end) {
    const uint32_t point = table[lead - 0x80];
    if (point == TABLE_LEAD) return read_after_lead(table, lead, at + ESCAPE_SIZE, end);
    return character_of(point, at + ESCAPE_SIZE);
}

// Writes valid UTF-8 in the table's character set, which takes no more room. Gives the size, or
// SIZE_MAX for a character that is not in the table.
size_t write_by_table(const uint16_t *table, Span utf8, uint8_t *dst);

#endif
