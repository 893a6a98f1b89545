// One name's first value in each row. Unlike the scanner, this stops reading a row at the match.
#ifndef URLCODEC_FIRST_H
#define URLCODEC_FIRST_H

#include "fields.h"

// A bit for the end of a row that has `left` more bytes, if that is in this block.
INLINE uint64_t end_bit(size_t left) { return (uint64_t)(left < BLOCK_SIZE) << left % BLOCK_SIZE; }

// The first of two bytes from `at` on, or `end`.
INLINE const uint8_t *find_either(const uint8_t *at, const uint8_t *end, uint8_t one,
                                  uint8_t other) {
    for (;; at += BLOCK_SIZE) {
        const uint64_t found = block_either(at, one, other) | end_bit((size_t)(end - at));
        if (found) return at + lowest_one(found);
    }
}

typedef struct {
    Span name;
    uint64_t head, head_mask; // its first eight bytes
} Wanted;

INLINE bool is_wanted(const Wanted *wanted, const uint8_t *at, const uint8_t *end, uint8_t closer) {
    const Span name = wanted->name;
    if ((load_word(at) & wanted->head_mask) != wanted->head || (size_t)(end - at) < name.size)
        return false;
    if (name.size > sizeof wanted->head && memcmp(at, name.data, name.size) != 0) return false;
    const uint8_t *after = at + name.size;
    return after == end || *after == '=' || *after == '&' || *after == closer;
}

// Searches the query that starts at `at`, and that `closer` or the row's end ends. The arithmetic
// is that of mark_fields. Fails where a name that has an escape may be the first match.
INLINE bool search_query(const Wanted *wanted, const uint8_t *at, const uint8_t *end,
                         uint8_t closer, Span *value) {
    const bool is_bare = closer == '&';
    uint64_t separators = (uint64_t)1 << 63, in_name = 0;
    for (;; at += BLOCK_SIZE) {
        const uint64_t ends = (is_bare ? 0 : block_equal(at, closer)) | end_bit((size_t)(end - at));
        const uint64_t coded = block_either(at, '%', '+');
        const uint64_t was_separator = separators >> 63;
        separators = block_equal(at, '&');
        uint64_t starts = (separators << 1 | was_separator) & before_first(ends);
        starts &= coded | block_equal(at, wanted->name.data[0]);
        const uint64_t stops = separators | ends | block_equal(at, '=');
        in_name = ~((starts | in_name >> 63) + ~stops) & ~stops;
        if (rarely(in_name & coded)) return false;
        for (; starts; starts &= starts - 1) {
            const uint8_t *field = at + lowest_one(starts);
            if (!is_wanted(wanted, field, end, closer)) continue;
            const uint8_t *start = field + wanted->name.size;
            start += start < end && *start == '=';
            *value = span_between(start, find_either(start, end, '&', closer));
            return true;
        }
        if (ends) return true;
    }
}

ENTRY_POINT bool find_first_values(bool bare, Span name, const Rows *rows, Span *values) {
    // Skipping most of each row puts the CPU's own prefetcher off, so this fetches as much as it
    // passes over. The same amount for each row costs no misprediction.
    enum { FAR_AHEAD = 4 << 10, FETCHED_SIZE_MAX = 1 << 10 };
    const size_t usual_size =
        rows->count > 1 ? smaller(rows->text.size / rows->count, FETCHED_SIZE_MAX) : 0;
    uint8_t head[sizeof(uint64_t)] = {0}, mask[sizeof head] = {0};
    for (size_t i = 0; i < smaller(name.size, sizeof head); i++) {
        head[i] = name.data[i];
        mask[i] = 0xFF;
    }
    const Wanted wanted = {name, load_word(head), load_word(mask)};
    uintptr_t ahead = (uintptr_t)rows->text.data + FAR_AHEAD;
    const Span *spans = rows->spans;
    for (size_t row = 0, count = rows->count; row < count; row++) {
        const Span span = spans[row];
        for (size_t at = 0; at < usual_size; at += BLOCK_SIZE) prefetch(ahead + at);
        ahead += usual_size;
        values[row] = (Span){NULL, 0};
        if (!span.data) continue;
        const uint8_t *end = end_of(span);
        if (bare || rarely(looks_bare(span.data, span.size))) {
            const uint8_t *query = span.data + (span.size && span.data[0] == '?');
            if (!search_query(&wanted, query, end, '&', &values[row])) return false;
            continue;
        }
        const uint8_t *opener = find_either(span.data, end, '?', '#');
        if (opener == end || *opener == '#') continue;
        if (!search_query(&wanted, opener + 1, end, '#', &values[row])) return false;
    }
    return true;
}

#endif
