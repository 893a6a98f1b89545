#include "names.h"

enum { HASHED_HEAD_MAX = 63 };

static uint8_t lower(uint8_t byte) { return WITHIN(byte, 'A', 'Z') ? byte | 0x20 : byte; }

static bool has_wildcard(const Pattern *pattern) { return pattern->head_size < pattern->text.size; }

static uint32_t bytes_in(Span text) {
    uint32_t bits = 0;
    for (size_t i = 0; i < text.size; i++)
        bits |= (uint32_t)(text.data[i] != '*') << text.data[i] % TRAITS;
    return bits;
}

// FNV-1a.
static const uint64_t EMPTY_HASH = 0xCBF29CE484222325u;
static uint64_t hash_step(const Matcher *matcher, uint64_t hash, uint8_t byte) {
    return (hash ^ (matcher->ignore_case ? lower(byte) : byte)) * 0x100000001B3u;
}

static size_t *bucket_for(const Matcher *matcher, uint64_t hash) {
    const size_t count = ITEM_COUNT(size_t, matcher->buckets);
    return ITEMS(size_t, matcher->buckets) + ((hash ^ hash >> 32) & (count - 1));
}

static bool fill_buckets(Matcher *matcher) {
    size_t count = 1;
    while (count < 2 * matcher->count) count *= 2;
    size_t *buckets = buffer_reserve(&matcher->buckets, times(count, sizeof *buckets));
    if (!buckets) return false;
    for (size_t i = 0; i < count; i++) buckets[i] = NO_MATCH;
    matcher->buckets.size = count * sizeof *buckets;
    for (size_t index = 0; index < matcher->count; index++) {
        Pattern *pattern = ITEMS(Pattern, matcher->patterns) + index;
        if (!pattern->text.data) continue;
        size_t size = pattern->head_size;
        if (has_wildcard(pattern)) {
            size = smaller(size, HASHED_HEAD_MAX);
            matcher->head_sizes |= (uint64_t)1 << size;
        }
        uint64_t hash = EMPTY_HASH;
        for (size_t i = 0; i < size; i++) hash = hash_step(matcher, hash, pattern->text.data[i]);
        size_t *bucket = bucket_for(matcher, hash);
        pattern->next = *bucket;
        *bucket = index;
    }
    return true;
}

static void add_from(uint8_t *table, size_t first, uint8_t bit) {
    for (size_t i = first; i < TRAITS; i++) table[i] |= bit;
}

static void note_traits(Matcher *matcher, const Pattern *pattern, uint8_t bit) {
    const Span text = pattern->text;
    const bool is_open = has_wildcard(pattern);
    if (pattern->head_size)
        matcher->by_first[text.data[0] % TRAITS] |= bit;
    else
        add_from(matcher->by_first, 0, bit);
    if (text.size && !(is_open && text.data[text.size - 1] == '*'))
        matcher->by_last[text.data[text.size - 1] % TRAITS] |= bit;
    else
        add_from(matcher->by_last, 0, bit);
    const size_t size = smaller(pattern->head_size, TRAITS - 1);
    if (is_open)
        add_from(matcher->by_size, size, bit);
    else
        matcher->by_size[size] |= bit;
}

static void note_initial(Matcher *matcher, const Pattern *pattern) {
    if (!pattern->head_size) {
        matcher->passed_over = (AsciiSet){0};
        return;
    }
    const uint8_t initial = pattern->text.data[0];
    set_remove(&matcher->passed_over, initial);
    if (matcher->ignore_case && WITHIN(lower(initial), 'a', 'z'))
        set_remove(&matcher->passed_over, initial ^ 0x20);
}

static bool is_all_stars(Span text) {
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != '*') return false;
    return text.size > 0;
}

static bool is_plain(const Plan *plan, Span name) {
    for (size_t i = 0; i < name.size; i++)
        if (strchr("%+&=#", name.data[i])) return false;
    return name.size && !plan->ignore_case && !plan->syntax.fragment &&
           plan->names.route != ROUTE_CODEC;
}

static bool add_pattern(Matcher *matcher, const Plan *plan, Span text) {
    Pattern pattern = {.text = text, .head_size = text.size, .needs = bytes_in(text)};
    if (plan->operation == REMOVE_PARAMS && text.data)
        pattern.head_size = (size_t)(find_byte(text.data, end_of(text), '*') - text.data);
    if (text.data) note_initial(matcher, &pattern);
    if (has_wildcard(&pattern) && is_all_stars(text)) {
        matcher->takes_all = true;
        return true;
    }
    if (text.data) note_traits(matcher, &pattern, (uint8_t)(1 << matcher->count % CANDIDATE_BITS));
    matcher->count++;
    matcher->plain_name = matcher->count == 1 && is_plain(plan, text) ? text : (Span){NULL, 0};
    return buffer_append(&matcher->patterns, &pattern, sizeof pattern);
}

static void start(Matcher *matcher, const Plan *plan) {
    *matcher = (Matcher){.patterns = matcher->patterns,
                         .buckets = matcher->buckets,
                         .ignore_case = plan->ignore_case};
    matcher->patterns.size = 0;
    matcher->buckets.size = 0;
    if (plan->names.route == ROUTE_CODEC) return; // there, any byte may start a shift
    memset(&matcher->passed_over, 0xFF, sizeof matcher->passed_over);
    set_remove(&matcher->passed_over, '%');
    set_remove(&matcher->passed_over, '+');
}

bool matcher_of_name(Matcher *matcher, const Plan *plan, Span name) {
    start(matcher, plan);
    return add_pattern(matcher, plan, name);
}

bool matcher_of_list(Matcher *matcher, const Plan *plan, Span list) {
    start(matcher, plan);
    while (list.size)
        if (!add_pattern(matcher, plan, take_item(&list))) return false;
    return matcher->count <= CANDIDATE_BITS || fill_buckets(matcher);
}

void matcher_free(Matcher *matcher) {
    buffer_discard(&matcher->patterns);
    buffer_discard(&matcher->buckets);
}

ALWAYS_INLINE bool is_at(const Matcher *matcher, const uint8_t *at, Span piece) {
    for (size_t i = 0; i < piece.size; i++) {
        const uint8_t byte = piece.data[i];
        if (at[i] != byte && !(matcher->ignore_case && lower(at[i]) == lower(byte))) return false;
    }
    return true;
}

// Moves `rest` past the first place where it holds a piece that is not empty.
static bool skip_past(const Matcher *matcher, Span *rest, Span piece) {
    const uint8_t initial = piece.data[0] | 0x20;
    for (size_t at = 0; at + piece.size <= rest->size; at++) {
        if ((rest->data[at] | 0x20) != initial || !is_at(matcher, rest->data + at, piece)) continue;
        *rest = span_between(rest->data + at + piece.size, end_of(*rest));
        return true;
    }
    return false;
}

// Each piece between two stars takes the first place that it can, so nothing is ever tried again.
bool fits_loosely(const Matcher *matcher, const Pattern *pattern, Span name) {
    const Span head = {pattern->text.data, pattern->head_size};
    if (name.size < head.size || !is_at(matcher, name.data, head)) return false;
    if (!has_wildcard(pattern)) return name.size == head.size;
    const uint8_t *name_end = end_of(name);
    Span rest = span_between(name.data + head.size, name_end);
    Span piece = {head.data + head.size + 1, 0};
    for (const uint8_t *at = piece.data; at < end_of(pattern->text); at++) {
        if (*at != '*') {
            piece.size++;
            continue;
        }
        if (piece.size && !skip_past(matcher, &rest, piece)) return false;
        piece = (Span){at + 1, 0};
    }
    return piece.size <= rest.size && is_at(matcher, name_end - piece.size, piece);
}

static size_t match_in_bucket(const Matcher *matcher, uint64_t hash, Span name) {
    const Pattern *patterns = ITEMS(Pattern, matcher->patterns);
    size_t index = *bucket_for(matcher, hash);
    // All the patterns that start with a wildcard share a bucket, and most need a byte that is
    // lacking.
    const uint32_t lacking = index == NO_MATCH ? 0 : ~bytes_in(name);
    for (; index != NO_MATCH; index = patterns[index].next)
        if (!(patterns[index].needs & lacking) && fits_loosely(matcher, &patterns[index], name))
            break;
    return index;
}

size_t match_by_hash(const Matcher *matcher, Span name) {
    uint64_t hash = EMPTY_HASH;
    for (size_t size = 0; size < name.size; size++) {
        if (size <= HASHED_HEAD_MAX && matcher->head_sizes >> size & 1) {
            const size_t index = match_in_bucket(matcher, hash, name);
            if (index != NO_MATCH) return index;
        }
        hash = hash_step(matcher, hash, name.data[size]);
    }
    return match_in_bucket(matcher, hash, name);
}
