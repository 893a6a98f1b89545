#include "names.h"

static void add_from(uint32_t *table, size_t first, uint32_t bit) {
    for (size_t i = first; i < TRAITS; i++) table[i] |= bit;
}

void matcher_init(Matcher *matcher, const Pattern *patterns, size_t count, bool ignore_case) {
    static const Matcher EMPTY; // copying this is quicker than the compilers' way of zeroing
    *matcher = EMPTY;
    matcher->patterns = patterns;
    matcher->count = count;
    matcher->ignore_case = ignore_case;
    for (size_t i = 0; i < count; i++) {
        const Span text = patterns[i].text;
        const uint32_t bit = 1u << i % TRAITS;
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
