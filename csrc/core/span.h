// Bytes that belong to someone else, and batches of them.
#ifndef URLCODEC_SPAN_H
#define URLCODEC_SPAN_H

#include "compiler.h"

// Where a span stands for a row or a value, {NULL, 0} is a null.
typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

ALWAYS_INLINE Span span_between(const uint8_t *start, const uint8_t *end) {
    return (Span){start, (size_t)(end - start)};
}

ALWAYS_INLINE const uint8_t *end_of(Span span) { return span.data + span.size; }

ALWAYS_INLINE Span span_of(const char *text) { return (Span){(const uint8_t *)text, strlen(text)}; }

ALWAYS_INLINE bool spans_equal(Span a, Span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

ALWAYS_INLINE bool spells(Span span, const char *text) {
    return span.data && spans_equal(span, span_of(text));
}

ALWAYS_INLINE bool starts_with(const uint8_t *at, const uint8_t *end, const char *text) {
    return end - at >= (ptrdiff_t)strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

// The first `byte` from `at` on, or `end`.
ALWAYS_INLINE const uint8_t *find_byte(const uint8_t *at, const uint8_t *end, uint8_t byte) {
    const uint8_t *found = memchr(at, byte, (size_t)(end - at));
    return found ? found : end;
}

ALWAYS_INLINE bool has_byte(Span span, uint8_t byte) {
    return memchr(span.data, byte, span.size) != NULL;
}

enum {
    // Bytes are "padded" if this many more can be read after them, whatever those hold: a block
    // of 64, and a little beyond it.
    PADDING = 72,
    // A batch has at most this many rows, and ends with the row that takes it to this size.
    BATCH_ROWS = 128,
    BATCH_SIZE = 16 << 10,
};

// A batch of rows from anywhere: an Arrow array, a DuckDB vector, lines, or the values of fields.
typedef struct {
    const Span *spans;
    size_t count;
    Span text;   // a stretch of memory that holds all the rows in order, or null
    bool padded; // whether every row is
} Rows;

// How many of `count` spans make one batch.
ALWAYS_INLINE size_t batch_length(const Span *spans, size_t count) {
    const size_t most = smaller(count, BATCH_ROWS);
    size_t taken = 0;
    for (size_t size = 0; taken < most && size < BATCH_SIZE; taken++) size += spans[taken].size;
    return taken;
}

ALWAYS_INLINE Rows some_rows(Rows rows, size_t first, size_t count) {
    if (count == rows.count) return rows;
    return (Rows){.spans = rows.spans + first, .count = count, .padded = rows.padded};
}

#endif
