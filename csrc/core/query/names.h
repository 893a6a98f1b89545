// The names that a query function looks for.
#ifndef URLCODEC_NAMES_H
#define URLCODEC_NAMES_H

#include "../buffer.h"
#include "../plan.h"

typedef struct {
    Span text;        // null for a name that no field can have
    size_t head_size; // of what comes before its first wildcard, or of all of it
    uint32_t needs;   // a bit for each byte that a name must have, by its low five bits
    size_t next;      // in its bucket
} Pattern;

// Three cheap traits of a name rule out nearly every pattern. Bit i of each table's entries stands
// for patterns i, i + 8 and so on. A byte counts by its low five bits, which ignores its case.
// Where there are more patterns than bits, a name that passes is looked up by the hash of each
// head.
enum { TRAITS = 32, CANDIDATE_BITS = 8 };
typedef struct {
    Buffer patterns;
    size_t count;
    bool ignore_case;
    bool takes_all;       // there is a lone '*', which is not among the patterns
    Span plain_name;      // the only name, if find_first_values can take it; or else null
    AsciiSet passed_over; // no name that matches starts with one of these, as it is written
    uint8_t by_first[TRAITS], by_last[TRAITS], by_size[TRAITS];
    Buffer buckets;      // a power of two of size_t: the first pattern in each
    uint64_t head_sizes; // a bit for the size that is hashed of each pattern with a wildcard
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

#define NO_MATCH SIZE_MAX

bool fits_loosely(const Matcher *, const Pattern *, Span name);
size_t match_by_hash(const Matcher *, Span name);

// The index of one of the candidates that matches, or NO_MATCH. A lone '*' is none of them.
ALWAYS_INLINE size_t match_among(const Matcher *matcher, uint32_t candidates, Span name) {
    if (rarely(matcher->count > CANDIDATE_BITS)) return match_by_hash(matcher, name);
    for (; candidates; candidates &= candidates - 1) {
        const size_t index = lowest_one(candidates);
        const Pattern *pattern = ITEMS(Pattern, matcher->patterns) + index;
        if (spans_equal(name, pattern->text)) return index;
        if (fits_loosely(matcher, pattern, name)) return index;
    }
    return NO_MATCH;
}

ALWAYS_INLINE bool fits_a_pattern(const Matcher *matcher, Span name) {
    const uint32_t candidates = candidates_for(matcher, name);
    return candidates && match_among(matcher, candidates, name) != NO_MATCH;
}

#endif
