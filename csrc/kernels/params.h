// Finding one query parameter in each row, for any kernel.
#include <string.h>

#include "syntax.h"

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

// Copies the value to `copy`, and gives it there.
INLINE Span find_param(const Search *search, const AsciiSet *initials, Span url, uint8_t *copy) {
    const Span missing = {NULL, 0};
    if (url.size == 0) return missing;
    const uint8_t *at = url.data, *end = at + url.size, stop = search->stop;
    if (stop == '#') {
        at = find_delimiter(url, at, '?', NULL, stop, NULL);
        if (at == end || *at++ == '#') return missing;
    }
    for (;;) {
        const uint8_t *after = skip_name(search, at, end);
        if (after && after < end && *after == '=') {
            after++;
            return (Span){copy,
                          (size_t)(find_delimiter(url, after, '&', NULL, stop, copy) - after)};
        }
        if (after && after > at) return (Span){copy, 0};
        at = find_delimiter(url, at, '&', initials, stop, NULL);
        if (at == end || *at++ == '#') return missing;
    }
}

TARGET static void find_params(const Param *param, const Span *rows, size_t count, uint8_t *dst,
                               Span *values) {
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
        values[i] = find_param(&search, initial < 0x80 ? &search.initials : NULL, rows[i], dst);
        dst += values[i].size;
    }
}
