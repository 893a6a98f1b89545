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

static void index_patterns(Matcher *matcher, bool ignore_case) {
    const Pattern *patterns = ITEMS(Pattern, matcher->patterns);
    const size_t count = ITEM_COUNT(Pattern, matcher->patterns);
    memset(matcher->by_first, 0, TRAITS);
    memset(matcher->by_last, 0, TRAITS);
    memset(matcher->by_size, 0, TRAITS);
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

static bool add_pattern(Matcher *matcher, const Plan *plan, Span text) {
    const bool is_prefix =
        plan->operation == REMOVE_PARAMS && text.size && text.data[text.size - 1] == '*';
    const Pattern pattern = {{text.data, text.size - is_prefix}, is_prefix};
    return buffer_append(&matcher->patterns, &pattern, sizeof pattern);
}

bool matcher_of_name(Matcher *matcher, const Plan *plan, Span name) {
    matcher->patterns.size = 0;
    if (!add_pattern(matcher, plan, name)) return false;
    index_patterns(matcher, plan->ignore_case);
    return true;
}

bool matcher_of_list(Matcher *matcher, const Plan *plan, Span list) {
    matcher->patterns.size = 0;
    while (list.size)
        if (!add_pattern(matcher, plan, take_item(&list))) return false;
    index_patterns(matcher, plan->ignore_case);
    return true;
}

void matcher_free(Matcher *matcher) { buffer_free(&matcher->patterns); }

static uint8_t lower(uint8_t byte) { return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte; }

bool same_but_for_case(const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (lower(a[i]) != lower(b[i])) return false;
    return true;
}
