#include "names.h"

static void add_from(uint8_t *table, size_t first, uint8_t bit) {
    for (size_t i = first; i < TRAITS; i++) table[i] |= bit;
}

static uint8_t shared_initial(const Pattern *patterns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!patterns[i].text.size || patterns[i].text.data[0] != patterns[0].text.data[0])
            return 0;
    return count ? patterns[0].text.data[0] : 0;
}

void matcher_init(Matcher *matcher, const Pattern *patterns, size_t count, bool ignore_case) {
    memset(matcher->by_first, 0, TRAITS);
    memset(matcher->by_last, 0, TRAITS);
    memset(matcher->by_size, 0, TRAITS);
    matcher->patterns = patterns;
    matcher->count = count;
    matcher->ignore_case = ignore_case;
    matcher->initial = ignore_case ? 0 : shared_initial(patterns, count);
    for (size_t i = 0; i < count; i++) {
        const Span text = patterns[i].text;
        const uint8_t bit = (uint8_t)(1 << i % CANDIDATE_BITS);
        const size_t size = smaller(text.size, TRAITS - 1);
        if (text.size)
            matcher->by_first[text.data[0] % TRAITS] |= bit;
        else
            add_from(matcher->by_first, 0, bit);
        if (text.size && !patterns[i].is_prefix)
            matcher->by_last[text.data[text.size - 1] % TRAITS] |= bit;
        else
            add_from(matcher->by_last, 0, bit);
        if (patterns[i].is_prefix)
            add_from(matcher->by_size, size, bit);
        else
            matcher->by_size[size] |= bit;
    }
}

static uint8_t lower(uint8_t byte) { return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte; }

bool same_but_for_case(const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (lower(a[i]) != lower(b[i])) return false;
    return true;
}
