// Decoding a character at a time: for faults, for tables, and for controls that are to stay hidden.
#include "charset.h"
#include "text.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD, WORD = sizeof(uint64_t) };

static bool is_hidden_control(uint32_t point) {
    return WITHIN(point, 0x80, 0x9F) || WITHIN(point, 0x2028, 0x2029);
}

bool has_hidden_control(Span utf8) {
    static const uint8_t LEADS[] = {0xC2, 0xE2};
    const uint8_t *end = utf8.data + utf8.size;
    for (size_t i = 0; i < sizeof LEADS; i++) {
        const uint8_t *at = find_byte(utf8.data, end, LEADS[i]);
        while (at < end) {
            if (is_hidden_control(take_utf8(&at))) return true;
            at = find_byte(at, end, LEADS[i]);
        }
    }
    return false;
}

typedef struct {
    const uint8_t *at, *end;
    uint8_t *out;
} Cursor;

// Copies up to the next '%'.
ALWAYS_INLINE void copy_plain(Cursor *cursor, uint8_t space) {
    while (cursor->at < cursor->end && *cursor->at != '%') {
        if (cursor->end - cursor->at >= WORD) {
            const uint64_t word = load_word(cursor->at);
            const uint64_t stops =
                first_equal(word, '%') | (space == '+' ? first_equal(word, '+') : 0);
            const size_t plain = stops ? lowest_one(stops) / 8 : WORD;
            memcpy(cursor->out, cursor->at, WORD);
            cursor->out += plain;
            cursor->at += plain;
            if (plain) continue;
        }
        const uint8_t byte = *cursor->at++;
        *cursor->out++ = byte == space ? ' ' : byte;
    }
}

ALWAYS_INLINE void copy_as_written(Cursor *cursor, const uint8_t *end) {
    while (cursor->at < end) *cursor->out++ = *cursor->at++;
}

static bool refuse(FaultKind kind, Span src, bool is_text, Span bad, Fault *fault) {
    const size_t offset = (size_t)(bad.data - src.data);
    fail(fault, kind);
    fault->position = is_text ? count_characters(src.data, offset) : offset;
    fault->length = bad.size;
    memcpy(fault->written, bad.data, bad.size);
    return false;
}

bool decode_carefully(const Coding *coding, Span src, bool is_text, uint8_t *dst, Converted *result,
                      Fault *fault) {
    if (is_text && coding->route == ROUTE_CODEC && has_byte(src, '%'))
        return fail(fault, FAULT_NEEDS_HOST);
    const Rules rules = coding->rules;
    const Policy policy = coding->policy;
    const uint16_t *table = coding->route == ROUTE_TABLE ? coding->table : NULL;
    const bool hides_controls = coding->hides_controls;
    Cursor cursor = {src.data, src.data + src.size, dst};
    while (true) {
        copy_plain(&cursor, rules.space);
        const uint8_t *start = cursor.at;
        if (start == cursor.end) break;

        const int byte = escape_at(start, cursor.end);
        if (byte < 0) {
            if (policy == POLICY_STRICT)
                return refuse(FAULT_STRAY_PERCENT, src, is_text, (Span){start, 0}, fault);
            copy_as_written(&cursor, start + 1);
            continue;
        }
        if (byte < 0x80 || !is_text) {
            if (set_has(&rules.protect, (uint8_t)byte)) {
                copy_as_written(&cursor, start + ESCAPE_SIZE);
                continue;
            }
            *cursor.out++ = (uint8_t)byte;
            cursor.at += ESCAPE_SIZE;
            continue;
        }

        Character character = table ? read_table_character(table, byte, start, cursor.end)
                                    : read_utf8_character(byte, start, cursor.end);
        bool as_written = hides_controls && is_hidden_control(character.point);
        if (character.state != CHARACTER_GOOD) {
            if (policy == POLICY_HANDLER) return fail(fault, FAULT_NEEDS_HOST);
            if (policy == POLICY_STRICT)
                return refuse(FAULT_INVALID_TEXT, src, is_text, span_between(start, character.end),
                              fault);
            character.point = REPLACEMENT_CHARACTER;
            as_written = policy == POLICY_KEEP;
        }
        if (as_written) {
            copy_as_written(&cursor, character.end);
            continue;
        }
        cursor.out = put_utf8(cursor.out, character.point);
        cursor.at = character.end;
    }
    result->size = (size_t)(cursor.out - dst);
    result->shape =
        is_text ? coding->kernel->measure_utf8(dst, result->size) : (TextShape){result->size, 0x7F};
    // What is still invalid was so in `src`.
    return result->shape.ceiling || fail(fault, FAULT_NEEDS_HOST);
}
