// Where text can be cut, for long values and for streams.
#include "charset.h"
#include "text.h"

static const uint8_t *before_unfinished_escape(const uint8_t *start, const uint8_t *end) {
    if (end - start >= 1 && end[-1] == '%') return end - 1;
    if (end - start >= 2 && end[-2] == '%' && HEX_VALUES[end[-1]] >= 0) return end - 2;
    return end;
}

// The byte of the escape that ends at `at`, or a negative number.
static int escape_before(const uint8_t *start, const uint8_t *at) {
    return at - start >= ESCAPE_SIZE ? escape_at(at - ESCAPE_SIZE, at) : -1;
}

// This goes by the lead alone, as a handler may accept a sequence that is not UTF-8.
static const uint8_t *before_unfinished_utf8(const uint8_t *start, const uint8_t *end) {
    const uint8_t *at = end;
    for (int count = 1; count < UTF8_SIZE_MAX; count++) {
        const int byte = escape_before(start, at);
        if (byte < 0x80) break;
        at -= ESCAPE_SIZE;
        if (is_continuation(byte)) continue;
        const int needed = byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
        return count < needed ? at : end;
    }
    return end;
}

// Leads and trails look alike, so this reads on from the last place where a character surely ended:
// after ASCII, unless that is a digit, which can be the second of four bytes.
static const uint8_t *before_unfinished_by_table(const uint16_t *table, const uint8_t *start,
                                                 const uint8_t *end) {
    const uint8_t *at = end;
    while (at > start) {
        const int escaped = escape_before(start, at);
        if (escaped < 0x80 && !WITHIN(escaped < 0 ? at[-1] : escaped, '0', '9')) break;
        at -= escaped < 0 ? 1 : ESCAPE_SIZE;
    }
    while (at < end) {
        const int byte = escape_at(at, end);
        if (byte < 0x80) {
            at += byte < 0 ? 1 : ESCAPE_SIZE;
            continue;
        }
        const Character character = read_table_character(table, byte, at, end);
        if (character.state == CHARACTER_CUT_SHORT) break;
        at = character.end;
    }
    return at;
}

size_t safe_cut(const Coding *coding, Span src, bool is_text) {
    if (coding->encodes && !coding->rules.keep_escapes) return src.size;
    const uint8_t *end = before_unfinished_escape(src.data, src.data + src.size);
    if (!coding->encodes && is_text)
        end = coding->route == ROUTE_TABLE
                  ? before_unfinished_by_table(coding->table, src.data, end)
                  : before_unfinished_utf8(src.data, end);
    return (size_t)(end - src.data);
}
