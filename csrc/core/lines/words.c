#include "words.h"

#include "../query/marks.h"
#include "../query/query.h"

enum { LOOKBACK_MAX = 256 }; // for a label

static const char OPENING[] = "(<[{", CLOSING[] = ")>]}";

// For a literal, which the compiler then turns into a test of one bit.
ALWAYS_INLINE bool is_any_of(uint8_t byte, const char *members) {
    uint64_t low = 0, high = 0;
    for (size_t i = 0, count = strlen(members); i < count; i++)
        *(members[i] < 64 ? &low : &high) |= (uint64_t)1 << members[i] % 64;
    return byte < 128 && (byte < 64 ? low : high) >> byte % 64 & 1;
}

// The place of a byte among the brackets, or BRACKET_KINDS.
static size_t kind_of(uint8_t byte, const char *brackets) {
    size_t kind = 0;
    while (kind < BRACKET_KINDS && byte != (uint8_t)brackets[kind]) kind++;
    return kind;
}

static bool is_letter(uint8_t byte) { return WITHIN(byte | 0x20, 'a', 'z'); }
static bool is_digit(uint8_t byte) { return WITHIN(byte, '0', '9'); }

static bool starts_path(const uint8_t *at, const uint8_t *end) {
    return starts_with(at, end, "/") || starts_with(at, end, "\\/");
}

static bool starts_with_scheme(const uint8_t *start, const uint8_t *end) {
    const uint8_t *at = start;
    while (at < end && is_letter(*at)) at++;
    return at > start && starts_with(at, end, ":") && starts_path(at + 1, end);
}

static bool starts_url(const uint8_t *at, const uint8_t *end) {
    return starts_path(at, end) || starts_with_scheme(at, end);
}

static bool has_ampersand(const uint8_t *at, const uint8_t *end) {
    for (; at < end; at++)
        if (*at == '&' || (*at == '\\' && starts_with(at, end, "\\u0026"))) return true;
    return false;
}

// Moves `at` to the last of a run of backslashes. Says whether they escape a quote, or inside
// quotes a line end or a tab.
static bool escapes_a_break(Words *words, const uint8_t **at) {
    const uint8_t *start = *at;
    while (starts_with(*at + 1, words->end, "\\")) ++*at;
    if ((*at - start) % 2 || *at + 1 == words->end) return false;
    if (!words->first_quote) words->first_quote = find_byte(words->start, words->end, '"');
    return (*at)[1] == '"' || (is_any_of((*at)[1], "nrt") && words->first_quote < start);
}

// Counts the brackets that are open at `place`. A double quote starts the count anew.
static void count_open(Words *words, const uint8_t *place) {
    for (const uint8_t *at = words->counted_to;
         (at = next_in(words->classes, STOPS, at, place)) < place; at++) {
        const size_t opened = kind_of(*at, OPENING), closed = kind_of(*at, CLOSING);
        if (*at == '"') memset(words->open, 0, sizeof words->open);
        if (opened < BRACKET_KINDS) words->open[opened]++;
        if (closed < BRACKET_KINDS && words->open[closed]) words->open[closed]--;
        if (*at != '"' && *at != '\'') continue;
        const bool follows_word = at > words->start && (is_letter(at[-1]) || is_digit(at[-1]));
        words->in_apostrophes = *at == '\'' && !words->in_apostrophes && !follows_word;
    }
    words->counted_to = place;
}

// Where the word starts that has its first anchor at `anchor`, and the byte that leads into it.
static const uint8_t *find_start(Words *words, const uint8_t *anchor, uint8_t *lead) {
    const uint8_t *start = after_last_in(words->classes, BREAKS, words->at, anchor);
    *lead = start == words->at ? words->lead : 0;
    bool is_url = starts_url(start, anchor);
    const uint8_t *closer = start; // of a name such as user[id]
    for (const uint8_t *at = start; (at = next_in(words->classes, STOPS, at, anchor)) < anchor;
         at++) {
        if (*at == '\\' && escapes_a_break(words, &at)) {
            start = ++at + 1;
            *lead = 0;
            is_url = starts_url(start, anchor);
            continue;
        }
        if (!is_any_of(*at, ":,|'(<[{")) continue;
        if (*at == '[' && closer <= at) closer = find_byte(at, anchor, ']');
        const bool opens_url = starts_url(at + 1, anchor);
        const bool ends_url = *at == *lead && is_any_of(*at, ",|");
        if (*at == ':' ? is_url
                       : !opens_url && (is_url ? !ends_url : *at == '[' && closer < anchor))
            continue;
        start = at + 1;
        if (*at != ':') *lead = *at;
        is_url = opens_url;
    }
    return start;
}

// The next '=' after a space, if "&name" comes right before it and only words lie between.
static const uint8_t *field_after(const Words *words, const uint8_t *space) {
    const uint8_t *equals = next_in(words->classes, ANCHORS, space, words->end);
    if (!starts_with(equals, words->end, "=")) return NULL;
    const Span between = span_between(space, equals);
    if (has_byte(between, '"') || has_byte(between, '\t')) return NULL;
    return has_ampersand(after_last_in(words->classes, BREAKS, space, equals), equals - 1) ? equals
                                                                                           : NULL;
}

static const uint8_t *find_end(Words *words, const uint8_t *start, const uint8_t *anchor,
                               uint8_t lead) {
    size_t open[BRACKET_KINDS] = {0}; // in the word itself
    const uint8_t *runs_to = anchor;  // over spaces
    for (const uint8_t *at = start;
         (at = next_in(words->classes, STOPS, at, words->end)) < words->end; at++) {
        const uint8_t byte = *at;
        if (byte == ':') continue;
        if (byte == ' ' && at > runs_to) runs_to = field_after(words, at);
        if (byte == '"' || byte == '\t' || !runs_to) return at;
        const uint8_t *first = at;
        if (byte == '\\' && escapes_a_break(words, &at)) return first;
        const size_t opened = kind_of(byte, OPENING), closed = kind_of(byte, CLOSING);
        if (opened < BRACKET_KINDS) {
            open[opened]++;
        } else if (closed < BRACKET_KINDS && open[closed]) {
            open[closed]--;
        } else if (at > anchor && (closed < BRACKET_KINDS || byte == '\'')) {
            count_open(words, start);
            if (byte == '\'' ? lead == byte || words->in_apostrophes : words->open[closed] > 0)
                return at;
        } else if (at > anchor && is_any_of(byte, ",|")) {
            if (byte == lead || (byte == '|' && lead == '{')) return at;
        }
    }
    return words->end;
}

static const uint8_t *method_start(const Words *words, const uint8_t *at) {
    while (at > words->start && WITHIN(at[-1], 'A', 'Z')) at--;
    return at;
}

static bool is_protocol(const uint8_t *at, const uint8_t *end, bool is_quoted) {
    if (!starts_with(at, end, " HTTP/")) return false;
    const uint8_t *version = at + strlen(" HTTP/");
    for (at = version; at < end && (is_digit(*at) || *at == '.');) at++;
    return at > version && (!is_quoted || at == end || is_any_of(*at, "\"'\\"));
}

// The URL of the request whose method ends at `space`, if that is in quotes or starts the line, and
// has its protocol. Otherwise a null.
static Span request_at(Words *words, const uint8_t *space) {
    const uint8_t *end = words->end, *url = space + 1;
    if (*space != ' ' || space < words->searched_to || !starts_url(url, end))
        return (Span){NULL, 0};
    const uint8_t *method = method_start(words, space);
    const bool is_quoted = method > words->start;
    if (is_quoted && !is_any_of(method[-1], "\"'")) return (Span){NULL, 0};
    const uint8_t *at = url;
    for (; (at = next_in(words->classes, BREAKS, at, end)) < end; at++) {
        if (is_protocol(at, end, is_quoted)) return span_between(url, at);
        const bool closes = *at == '"' && at + 1 < end && is_any_of(at[1], ",} ");
        if (*at == '\t' || (closes && !is_protocol(at + 1, end, is_quoted))) break;
    }
    words->searched_to = at;
    return (Span){NULL, 0};
}

// The first request whose method lies between the last word and `limit`, or a null.
static Span next_request(Words *words, const uint8_t *limit) {
    for (const uint8_t *at = words->at;
         (at = next_in(words->classes, METHOD_ENDS, at, limit)) < limit; at++) {
        const Span request = request_at(words, at);
        if (request.data) return request;
    }
    return (Span){NULL, 0};
}

// Whether "name=" only labels a value that has an anchor of its own, as in path=/?a=1 or a=1,b=2.
static bool is_label(const Words *words, const uint8_t *start, const uint8_t *equals) {
    const uint8_t *anchor = next_in(words->classes, ANCHORS, equals + 1, words->end);
    if (anchor == words->end || next_in(words->classes, BREAKS, equals, anchor) < anchor)
        return false;
    if (has_ampersand(start, anchor)) return false;
    return !words->for_bare ||
           judge_name(words->for_bare, span_between(start, equals), 0, false) != NAME_GOES;
}

static Word take(Words *words, const uint8_t *start, const uint8_t *end, bool is_bare) {
    words->at = end;
    words->lead = 0;
    words->label = NULL;
    return (Word){span_between(start, end), is_bare};
}

Word next_word(Words *words) {
    while (true) {
        const uint8_t *anchor = next_in(words->classes, ANCHORS, words->at, words->end);
        if (anchor == words->end) return (Word){{NULL, 0}, false};
        const Span request = next_request(words, anchor);
        if (request.data) return take(words, request.data, end_of(request), false);

        uint8_t lead;
        const uint8_t *start = find_start(words, anchor, &lead);
        if (words->label && start > words->at) return take(words, words->label, start - 1, true);
        const bool has_path = has_byte(span_between(start, anchor), '/');
        if (has_path || is_any_of(*anchor, "?#")) {
            const uint8_t *end = find_end(words, start, anchor, lead);
            const bool is_url = has_path || has_byte(span_between(anchor, end), '=');
            const Word word = take(words, start, end, !is_url);
            if (is_url || words->for_bare) return word;
            continue;
        }
        const bool is_skipped =
            *anchor == '=' ? is_label(words, start, anchor) : starts_url(anchor + 1, words->end);
        if (words->for_bare && !is_skipped)
            return take(words, start, find_end(words, start, anchor, lead), true);
        words->at = anchor + 1;
        words->lead = lead;
        words->label = words->for_bare && *anchor == '=' ? start : NULL;
    }
}

static bool is_method(Span word) {
    static const char *const METHODS[] = {"GET",    "POST",  "HEAD",    "PUT",
                                          "DELETE", "PATCH", "OPTIONS", "TRACE"};
    for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++)
        if (spells(word, METHODS[i])) return true;
    return false;
}

static Span url_after_method(Words *words) {
    const uint8_t *end = words->end;
    for (const uint8_t *at = words->start;
         (at = next_in(words->classes, METHOD_ENDS, at, end)) < end; at++) {
        const Span request = request_at(words, at);
        if (request.data) return request;
        const uint8_t *url = at;
        while (url < end && is_any_of(*url, " \t,|\"'\\") && !starts_path(url, end)) url++;
        if (url == at || !starts_url(url, end) ||
            !is_method(span_between(method_start(words, at), at)))
            continue;
        return span_between(url, find_end(words, url, url, url[-1]));
    }
    return (Span){NULL, 0};
}

// Moves `end` back over the members, and gives what it passed.
ALWAYS_INLINE Span take_back(const uint8_t *floor, const uint8_t **end, const char *members,
                             bool are_members) {
    const uint8_t *from = *end;
    while (*end > floor && is_any_of((*end)[-1], members) == are_members) --*end;
    return span_between(*end, from);
}

static bool matches_folded(const uint8_t *at, const char *letters) {
    for (; *letters; letters++)
        if ((*at++ | 0x20) != *letters) return false;
    return true;
}

static bool names_referrer(Span label) {
    for (size_t i = 0; i + strlen("refer") <= label.size; i++)
        if (matches_folded(label.data + i, "refer")) return true;
    return label.size == strlen("ref") && matches_folded(label.data, "ref");
}

// Whether a word that has no label starts with a path.
static bool has_word_of_path(const Words *words, const uint8_t *at, const uint8_t *end) {
    for (; at < end; at++)
        if (starts_path(at, end) && (at == words->start || is_any_of(at[-1], " \t,|"))) return true;
    return false;
}

// By its label, or as it has a scheme and follows a path, or a status and a size.
static bool is_referrer(const Words *words, Span url) {
    static const char GAP[] = " \t\"'\\:=,|[";
    const uint8_t *floor = url.data - smaller((size_t)(url.data - words->start), LOOKBACK_MAX);
    const uint8_t *at = url.data;
    take_back(floor, &at, GAP, true);
    const uint8_t *word_end = at;
    const Span label = take_back(floor, &at, GAP, false);
    if (names_referrer(label) && !has_byte(label, '/')) return true;
    if (!starts_with_scheme(url.data, end_of(url))) return false;
    if (has_word_of_path(words, floor, url.data)) return true;
    at = word_end;
    if (url.data == words->start || url.data[-1] != '"') return false;
    return take_back(floor, &at, "0123456789-", true).size &&
           take_back(floor, &at, " ", true).size &&
           take_back(floor, &at, "0123456789", true).size == 3;
}

// A line that is nothing but a bare query, or has no anchor after one. Otherwise a null.
static Span lone_query(Words *words) {
    const uint8_t *start = words->start;
    const uint8_t *equals = next_in(words->classes, ANCHORS, start, words->end);
    if (next_in(words->classes, BREAKS, start, equals) < equals ||
        !starts_with(equals, words->end, "=") || !is_bare_query(span_between(start, equals + 1)) ||
        is_label(words, start, equals))
        return (Span){NULL, 0};
    const uint8_t *end = find_end(words, start, equals, 0);
    const bool is_alone = next_in(words->classes, ANCHORS, end, words->end) == words->end;
    return is_alone ? span_between(start, end) : (Span){NULL, 0};
}

Span main_url(Words *words, bool reads_fragments) {
    Span url = url_after_method(words);
    if (!url.data) url = lone_query(words);
    words->searched_to = words->end;
    while (!url.data) {
        const Span word = next_word(words).text;
        if (!word.data) break;
        const bool has_fields = has_byte(word, '?') || (reads_fragments && has_byte(word, '#'));
        if (has_fields && !is_referrer(words, word)) url = word;
    }
    return url;
}
