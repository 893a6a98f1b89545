// The loops over rows, and the kernel's table. Every kernel includes this last, so that its own
// functions for a span, a run and a delimiter are inlined into them.
#include <string.h>

#include "syntax.h"

TARGET static size_t escape(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return escape_span(rules, src, size, dst);
}

TARGET static Unescaped unescape(const Rules *rules, const uint8_t *src, size_t size,
                                 uint8_t *dst) {
    return unescape_span(rules, src, size, dst);
}

// Rows go in groups, each as one run if it can. They are small, as one stray undoes a run.
enum { GROUP_ROWS = 16 };

NEVER_INLINE TARGET static void escape_each(const Rules *shared, const Span *rows, size_t count,
                                            uint8_t *dst, size_t out, size_t *ends) {
    const Rules rules = *shared; // a copy that no store can alias stays in registers
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(rows[i].data);
        if (rows[i].size) out += escape_span(&rules, rows[i].data, rows[i].size, dst + out);
        ends[i] = out;
    }
}

TARGET static void escape_rows(const Rules *shared, const Span *rows, size_t count, uint8_t *dst,
                               size_t *ends) {
    const Rules rules = *shared;
    for (size_t i = 0; i < count; i += GROUP_ROWS) {
        size_t group = count - i < GROUP_ROWS ? count - i : GROUP_ROWS, out = i ? ends[i - 1] : 0;
        if (!escape_run(&rules, rows + i, group, dst, out, ends + i))
            escape_each(shared, rows + i, group, dst, out, ends + i);
    }
}

NEVER_INLINE TARGET static void unescape_each(const Rules *shared, const Span *rows, size_t count,
                                              uint8_t *dst, size_t out, size_t *ends,
                                              uint8_t *saw) {
    const Rules rules = *shared;
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(rows[i].data);
        Unescaped row = {0, 0};
        if (rows[i].size) row = unescape_span(&rules, rows[i].data, rows[i].size, dst + out);
        ends[i] = out += row.size;
        saw[i] = (uint8_t)row.saw;
    }
}

TARGET static void unescape_rows(const Rules *rules, const Span *rows, size_t count, uint8_t *dst,
                                 size_t *ends, uint8_t *saw) {
    for (size_t i = 0; i < count; i += GROUP_ROWS) {
        size_t group = count - i < GROUP_ROWS ? count - i : GROUP_ROWS, out = i ? ends[i - 1] : 0;
        if (!unescape_run(rules, rows + i, group, dst, out, ends + i, saw + i))
            unescape_each(rules, rows + i, group, dst, out, ends + i, saw + i);
    }
}

typedef struct {
    Span name;
    size_t literal;    // how many of its first bytes stand for themselves in a field
    AsciiSet initials; // only a field that starts with one of these can match
    uint8_t stop;      // what ends the query
} Search;

// Where the name of the field at `at` ends, if it decodes to the one sought; else NULL.
INLINE const uint8_t *skip_name(const Search *search, const uint8_t *at, const uint8_t *end) {
    const Span name = search->name;
    const uint8_t stop = search->stop;
    size_t i = 0, literal = search->literal <= (size_t)(end - at) ? search->literal : 0;
    while (i < literal && at[i] == name.data[i]) i++;
    for (at += i;; i++) {
        if (at == end || *at == '=' || *at == '&' || *at == stop) return i == name.size ? at : NULL;
        int escaped = escape_at(at, end);
        int byte = escaped >= 0 ? escaped : *at == '+' ? ' ' : *at;
        if (i == name.size || byte != name.data[i]) return NULL;
        at += escaped >= 0 ? ESCAPE_SIZE : 1;
    }
}

INLINE Span find_param(const Search *search, const AsciiSet *initials, Span url) {
    const Span missing = {NULL, 0};
    if (url.size == 0) return missing;
    const uint8_t *at = url.data, *end = at + url.size, stop = search->stop;
    if (stop == '#') {
        at = find_delimiter(url, at, '?', NULL, stop);
        if (at == end || *at++ == '#') return missing;
    }
    for (;;) {
        const uint8_t *after = skip_name(search, at, end);
        if (after && after < end && *after == '=') {
            after++;
            return (Span){after, (size_t)(find_delimiter(url, after, '&', NULL, stop) - after)};
        }
        if (after && after > at) return (Span){after, 0};
        at = find_delimiter(url, at, '&', initials, stop);
        if (at == end || *at++ == '#') return missing;
    }
}

TARGET static void find_params(const Param *param, Span *rows, size_t count) {
    const Span name = param->name;
    Search search = {name, 0, {{0}}, param->bare_query ? '&' : '#'};
    while (search.literal < name.size && !strchr("=&#+%", name.data[search.literal]))
        search.literal++;
    uint8_t initial = name.size ? name.data[0] : '=';
    if (initial < 0x80) set_add(&search.initials, initial);
    if (initial == ' ') set_add(&search.initials, '+');
    set_add(&search.initials, '%');
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(rows[i].data);
        rows[i] = find_param(&search, initial < 0x80 ? &search.initials : NULL, rows[i]);
    }
}

const Kernel KERNEL = {
    .name = KERNEL_NAME,
    .escaped_size = escaped_size,
    .escape = escape,
    .unescape = unescape,
    .to_utf8 = to_utf8,
    .measure_utf8 = measure_utf8,
    .from_utf8 = from_utf8,
    .escape_rows = escape_rows,
    .unescape_rows = unescape_rows,
    .find_params = find_params,
};
