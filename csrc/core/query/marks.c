#include "marks.h"

#include "../syntax.h"

enum { MAY_ESCAPE = 64 };
static const uint8_t SIGNS[256] = {['?'] = QUESTION,   ['#'] = HASH,       ['&'] = AMPERSAND,
                                   [';'] = SEMICOLON,  ['='] = EQUALS,     ['/'] = SLASH,
                                   ['%'] = MAY_ESCAPE, ['\\'] = MAY_ESCAPE};

// For a byte, or a negative number.
static uint8_t sign_of(int byte) { return byte < 0 ? 0 : SIGNS[byte] & ~MAY_ESCAPE; }

uint8_t read_json_mark(const uint8_t *at, const uint8_t *end, size_t *size) {
    const size_t backslashes = starts_with(at, end, "\\\\") ? 2 : 1;
    const uint8_t *rest = at + backslashes;
    *size = backslashes;
    if (starts_with(rest, end, "/")) {
        *size += 1;
        return '/';
    }
    const int byte =
        end - rest >= 5 && starts_with(rest, end, "u00") ? hex_pair(rest[3], rest[4]) : -1;
    if (!sign_of(byte)) return 0;
    *size += 5;
    return (uint8_t)byte;
}

// What starts with the '%' at `at`. It has no sign unless it is a mark.
ALWAYS_INLINE Mark read_escaped(Span text, size_t at) {
    size_t digits = at + 1;
    for (uint8_t depth = 1; depth <= DEPTH_MAX && text.size - digits >= 2; depth++) {
        const int byte = hex_pair(text.data[digits], text.data[digits + 1]);
        digits += 2;
        if (byte < 0) break;
        if (byte != '%') return (Mark){at, digits, sign_of(byte), depth};
    }
    return (Mark){at, at + 1, 0, 0};
}

// The end of the "amp;" that starts at `at`, or `at`.
static size_t after_amp(Span text, size_t at) {
    const uint8_t *end = end_of(text);
    if (starts_with(text.data + at, end, "amp;")) return at + 4;
    if (!starts_with(text.data + at, end, "amp%")) return at;
    const Mark mark = read_escaped(text, at + 3);
    return mark.sign == SEMICOLON ? mark.end : at;
}

ALWAYS_INLINE Mark read_mark(Span text, size_t at, bool reads_json) {
    Mark mark = {at, at + 1, sign_of(text.data[at]), 0};
    if (text.data[at] == '%') mark = read_escaped(text, at);
    if (text.data[at] == '\\' && reads_json) {
        size_t size;
        mark.sign = sign_of(read_json_mark(text.data + at, end_of(text), &size));
        mark.end = at + size;
    }
    while (mark.sign == AMPERSAND && after_amp(text, mark.end) > mark.end)
        mark.end = after_amp(text, mark.end);
    return mark;
}

bool list_marks(Span text, bool reads_json, Buffer *marks) {
    marks->size = 0;
    Mark *next = buffer_reserve(marks, times(text.size + 2, sizeof *next));
    if (!next) return false;
    *next++ = (Mark){0};
    for (size_t at = 0; at < text.size;) {
        if (!SIGNS[text.data[at]]) {
            at++;
            continue;
        }
        *next = read_mark(text, at, reads_json);
        at = next->end;
        next += next->sign != 0;
    }
    *next++ = (Mark){text.size, text.size, 0, 0};
    marks->size = (size_t)((uint8_t *)next - marks->data);
    return true;
}
