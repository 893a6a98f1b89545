// The names that a query function looks for.
#ifndef URLCODEC_NAMES_H
#define URLCODEC_NAMES_H

#include "../buffer.h"
#include "../plan.h"

typedef struct {
    Span text; // null for a name that no field can have
    bool is_prefix;
} Pattern;

// Three cheap traits of a name rule out nearly every pattern. Bit i of each table's entries stands
// for patterns i, i + 8 and so on. A byte counts by its low five bits, which ignores its case.
enum { TRAITS = 32, CANDIDATE_BITS = 8 };
typedef struct {
    Buffer patterns;
    size_t count;
    bool ignore_case;
    uint8_t initial; // the first byte of every name that matches, or 0 if they differ
    uint8_t by_first[TRAITS], by_last[TRAITS], by_size[TRAITS];
} Matcher;

// These fill a zeroed or used matcher, which goes on pointing into the name or the packed list.
bool matcher_of_name(Matcher *, const Plan *, Span name);
bool matcher_of_list(Matcher *, const Plan *, Span list);
void matcher_free(Matcher *);

// The patterns that may match. One byte of `name` is read even if it is empty.
ALWAYS_INLINE uint32_t candidates_for(const Matcher *matcher, Span name) {
    return matcher->by_first[name.data[0] % TRAITS] &
           matcher->by_last[name.data[name.size - (name.size > 0)] % TRAITS] &
           matcher->by_size[smaller(name.size, TRAITS - 1)];
}

bool same_but_for_case(const uint8_t *a, const uint8_t *b, size_t size);

#define NO_MATCH SIZE_MAX

// The index of one of the candidates that matches, or NO_MATCH.
ALWAYS_INLINE size_t match_among(const Matcher *matcher, uint32_t candidates, Span name) {
    for (; candidates; candidates &= candidates - 1) {
        for (size_t i = lowest_one(candidates); i < matcher->count; i += CANDIDATE_BITS) {
            const Pattern *pattern = ITEMS(Pattern, matcher->patterns) + i;
            const Span text = pattern->text;
            const bool fits = pattern->is_prefix ? name.size >= text.size : name.size == text.size;
            if (!fits || !text.data) continue;
            if (memcmp(name.data, text.data, text.size) == 0) return i;
            if (matcher->ignore_case && same_but_for_case(name.data, text.data, text.size))
                return i;
        }
    }
    return NO_MATCH;
}

ALWAYS_INLINE size_t match_name(const Matcher *matcher, Span name) {
    return match_among(matcher, candidates_for(matcher, name), name);
}

#endif
