// All the rules of removal, for the few rows that need more than removal.c knows. docs/queries.md
// gives them. A stretch of the text is given by the indices of the marks before and after it.
//
// A server reads a URL inside a field after it has unescaped the field, so there marks count that
// are escaped once more. But people also paste one URL into another as it is, and then "%26" may be
// part of a secret. So a field starts after any mark that may count, and one that goes runs on to a
// mark that is escaped no more than its own are.
#include "marks.h"
#include "query.h"

// Each URL inside another is read again, so this keeps the time linear.
enum { NESTING_MAX = 8 };

typedef struct {
    unsigned level; // marks of this depth or less count
    unsigned nesting;
    bool uses_star;
} Place;

// How much has been written, and of how much of the text.
typedef struct {
    size_t written, read;
} Progress;

typedef struct {
    Converter *converter;
    Span text;
    const Mark *marks;
    Span mask;
    uint8_t *out;
    Progress progress;
    bool has_failed;
} Pass;

static bool fits_in_brackets(const Matcher *matcher, Span name) {
    if (!has_byte(name, '[')) return false;
    size_t start = 0;
    for (size_t at = 0; at <= name.size; at++) {
        if (at < name.size && name.data[at] != '[' && name.data[at] != ']') continue;
        if (at > start && fits_a_pattern(matcher, (Span){name.data + start, at - start}))
            return true;
        start = at + 1;
    }
    return false;
}

static Verdict judge_decoded(const Call *call, Span name, bool may_have_brackets, bool uses_star) {
    if (is_kept(call->keep, name)) return NAME_IS_KEPT;
    const bool goes = (uses_star && call->names->takes_all) || fits_a_pattern(call->names, name) ||
                      (may_have_brackets && fits_in_brackets(call->names, name));
    return goes ? NAME_GOES : NAME_IS_OTHER;
}

static bool is_plain(Span name) {
    bool is_odd = false;
    for (size_t i = 0; i < name.size; i++)
        is_odd |= (name.data[i] == '%') | (name.data[i] == '+') | (name.data[i] == '[');
    return !is_odd;
}

Verdict judge_name(Converter *converter, Span name, unsigned level, bool uses_star) {
    const Call *call = &converter->call;
    if (is_plain(name)) return judge_decoded(call, name, false, uses_star);
    const ValueStep step = {&call->plan->names, call->is_text, PART_NAME, false};
    Verdict verdict = NAME_IS_OTHER;
    for (unsigned round = 0; round <= level && verdict == NAME_IS_OTHER; round++) {
        Cells *decoded = &converter->parts[round % 2];
        cells_truncate(decoded, 0);
        if (!convert_values(converter, step, (Rows){.spans = &name, .count = 1}, decoded))
            return NAME_FAILED;
        name = cell_at(decoded, 0);
        verdict = judge_decoded(call, name, true, uses_star);
    }
    return verdict;
}

static Verdict judge(Pass *pass, size_t before, size_t after, Place place) {
    if (pass->has_failed) return NAME_IS_KEPT;
    const uint8_t *text = pass->text.data;
    const Span name = span_between(text + pass->marks[before].end, text + pass->marks[after].start);
    const Verdict verdict = judge_name(pass->converter, name, place.level, place.uses_star);
    pass->has_failed = verdict == NAME_FAILED;
    return verdict;
}

// The first mark after `after` that has one of `signs` and counts at `level`, or `end`.
ALWAYS_INLINE size_t find(const Pass *pass, unsigned signs, size_t after, size_t end,
                          unsigned level) {
    size_t index = after + 1;
    while (index < end && !(pass->marks[index].sign & signs && pass->marks[index].depth <= level))
        index++;
    return smaller(index, end);
}

static bool is(const Pass *pass, unsigned sign, size_t index, size_t end) {
    return index < end && pass->marks[index].sign == sign;
}

static unsigned own_depth(const Pass *pass, size_t before, size_t equals) {
    return (unsigned)larger(pass->marks[before].depth, pass->marks[equals].depth);
}

static void write_span(Pass *pass, Span span) {
    memcpy(pass->out + pass->progress.written, span.data, span.size);
    pass->progress.written += span.size;
}

static void cut(Pass *pass, size_t start, size_t end) {
    write_span(pass, span_between(pass->text.data + pass->progress.read, pass->text.data + start));
    pass->progress.read = end;
}

// Masks a field, or removes it with the mark before it.
static void take(Pass *pass, size_t before, size_t equals, size_t after) {
    const Mark *marks = pass->marks;
    cut(pass, pass->mask.data ? marks[equals].end : marks[before].start, marks[after].start);
    if (pass->mask.data) write_span(pass, pass->mask);
}

static void clean_sections(Pass *, size_t opener, size_t end, Place);

// Nothing here can be told apart for sure, so the first name that goes takes the rest along.
static void clean_too_deep(Pass *pass, size_t before, size_t end, Place place) {
    enum { STARTERS = OPENERS | AMPERSAND | SEMICOLON };
    place.level = DEPTH_MAX;
    for (size_t at = before; (at = find(pass, STARTERS, at, end, DEPTH_MAX)) < end;) {
        const size_t equals = find(pass, STARTERS | EQUALS, at, end, DEPTH_MAX);
        if (is(pass, EQUALS, equals, end) && judge(pass, at, equals, place) == NAME_GOES) {
            take(pass, at, equals, end);
            return;
        }
    }
}

static Place place_inside(const Pass *pass, size_t opener, Place outer) {
    const size_t level = smaller(larger(outer.level + 1, pass->marks[opener].depth), DEPTH_MAX);
    return (Place){(unsigned)level, outer.nesting + 1, outer.uses_star};
}

// The ";name=value" fields in a field, and the URL in it.
static void clean_inside(Pass *pass, size_t before, size_t end, Place outer) {
    if (find(pass, OPENERS | SEMICOLON | AMPERSAND, before, end, DEPTH_MAX) == end) return;
    if (outer.nesting == NESTING_MAX) {
        clean_too_deep(pass, before, end, outer);
        return;
    }
    const size_t slash = find(pass, SLASH, before, end, DEPTH_MAX);
    size_t opener = before;
    for (size_t at = before;;) {
        if (opener <= at) opener = find(pass, OPENERS, at, end, DEPTH_MAX);
        const Place place = opener < end ? place_inside(pass, opener, outer) : outer;
        at = find(pass, SEMICOLON, at, opener, place.level);
        if (at == opener) {
            if (opener < end) clean_sections(pass, opener, end, place);
            return;
        }
        const size_t equals = find(pass, EQUALS | SEMICOLON | SLASH, at, opener, place.level);
        if (!is(pass, EQUALS, equals, opener)) continue;
        const Verdict verdict = judge(pass, at, equals, place);
        if (verdict == NAME_IS_OTHER) continue;
        // Outside a path, a '/' may be part of the secret.
        const bool is_in_path = slash < at && opener < end;
        const unsigned stops = is_in_path ? SEMICOLON | SLASH | OPENERS : SEMICOLON;
        const size_t after = find(pass, stops, equals, end, own_depth(pass, at, equals));
        if (verdict == NAME_GOES) take(pass, at, equals, after);
        at = after - 1;
    }
}

// Whether a field holds a URL, or a ";name=value" that goes.
static bool may_hold_secret(Pass *pass, size_t before, size_t end, Place place) {
    if (find(pass, OPENERS, before, end, DEPTH_MAX) < end) return true;
    for (size_t at = before; (at = find(pass, SEMICOLON, at, end, place.level)) < end;) {
        const size_t equals = find(pass, EQUALS | SEMICOLON, at, end, place.level);
        if (is(pass, EQUALS, equals, end) && judge(pass, at, equals, place) == NAME_GOES)
            return true;
    }
    return false;
}

// Gives the mark that ends the field, and says whether the caller is to remove it.
static size_t clean_field(Pass *pass, size_t before, size_t end, unsigned stops, Place place,
                          bool *goes) {
    size_t after = find(pass, stops, before, end, place.level);
    *goes = false;
    if (pass->marks[before].end == pass->marks[after].start) return after;
    const size_t equals = find(pass, EQUALS, before, after, place.level);
    const bool has_value = equals < after;
    const Verdict verdict = judge(pass, before, equals, place);
    if (has_value && place.level) {
        const size_t sure_end = find(pass, stops, after - 1, end, own_depth(pass, before, equals));
        if (sure_end > after &&
            (verdict != NAME_IS_OTHER || may_hold_secret(pass, before, after, place)))
            after = sure_end;
    }
    if (verdict == NAME_GOES && !pass->mask.data) {
        *goes = true;
    } else if (verdict == NAME_GOES && has_value) {
        clean_inside(pass, before, equals, place);
        take(pass, before, equals, after);
    } else if (verdict != NAME_IS_KEPT) {
        clean_inside(pass, before, after, place);
    }
    return after;
}

// Cuts as list_cuts in removal.c does. Gives the mark that ends the section.
static size_t clean_section(Pass *pass, size_t opener, size_t end, unsigned stops, Place place) {
    const Mark *marks = pass->marks;
    const Progress at_start = pass->progress;
    bool leads = true, has_lost = false, has_left = false;
    size_t after = opener;
    do {
        const size_t before = after;
        bool goes;
        after = clean_field(pass, before, end, stops, place, &goes);
        if (goes && leads) cut(pass, marks[before].end, marks[after].end);
        if (goes && !leads) cut(pass, marks[before].start, marks[after].start);
        leads &= goes;
        has_lost |= goes;
        has_left |= !goes && marks[before].end < marks[after].start;
    } while (is(pass, AMPERSAND, after, end));
    if (has_lost && !has_left) {
        pass->progress = at_start;
        cut(pass, marks[opener].start, marks[after].start);
    }
    return after;
}

// The query and the fragment, from the mark that opens the first.
static void clean_sections(Pass *pass, size_t opener, size_t end, Place place) {
    const size_t hash = is(pass, QUESTION, opener, end)
                            ? clean_section(pass, opener, end, AMPERSAND | HASH, place)
                            : opener;
    if (hash == end || !(place.nesting || pass->converter->call.plan->syntax.fragment)) return;
    const size_t first = find(pass, EQUALS | QUESTION, hash, end, place.level);
    if (is(pass, EQUALS, first, end)) {
        clean_section(pass, hash, end, AMPERSAND, place);
        return;
    }
    if (place.nesting) clean_inside(pass, hash, first, place);
    if (first < end) clean_section(pass, first, end, AMPERSAND, place);
}

static void clean_path(Pass *pass, size_t end) {
    const Place place = {.uses_star = false};
    for (size_t before = find(pass, SEMICOLON, 0, end, 0); before < end;) {
        const size_t after = find(pass, SEMICOLON | SLASH, before, end, 0);
        const size_t equals = find(pass, EQUALS, before, after, 0);
        const Verdict verdict = equals < after ? judge(pass, before, equals, place) : NAME_IS_OTHER;
        if (verdict == NAME_GOES) take(pass, before, equals, after);
        if (verdict == NAME_IS_OTHER) clean_inside(pass, before, after, place);
        before = find(pass, SEMICOLON, after - 1, end, 0);
    }
}

// Gives a null on a fault.
static Span clean_once(Converter *converter, Span text, bool is_bare, Buffer *room) {
    const Plan *plan = converter->call.plan;
    Pass pass = {.converter = converter, .text = text, .mask = plan->mask};
    if (list_marks(text, plan->for_lines, &converter->marks)) {
        const size_t masks_size = times(ITEM_COUNT(Mark, converter->marks), plan->mask.size + 1);
        pass.out = buffer_reserve(room, text.size + masks_size + PADDING);
    }
    if (!pass.out) {
        fail(&converter->fault, FAULT_NO_MEMORY);
        return (Span){NULL, 0};
    }
    pass.marks = ITEMS(Mark, converter->marks);
    const size_t end = ITEM_COUNT(Mark, converter->marks) - 1;
    const Place top = {.uses_star = true};
    if (is_bare || is_bare_query(text)) {
        clean_section(&pass, text.size && text.data[0] == '?', end, AMPERSAND, top);
    } else {
        const size_t opener = find(&pass, OPENERS, 0, end, 0);
        clean_path(&pass, opener);
        clean_sections(&pass, opener, end, top);
    }
    if (pass.has_failed) return (Span){NULL, 0};
    if (!pass.progress.read) return text;
    cut(&pass, text.size, text.size);
    return (Span){pass.out, pass.progress.written};
}

// A cut can bare a name, as in "?token;sid=1", so this goes on until nothing changes. That takes no
// more rounds than URLs can nest.
Span clean_row(Converter *converter, Span row) {
    for (unsigned round = 0;; round++) {
        const bool is_bare = converter->call.plan->syntax.bare;
        const Span cleaned = clean_once(converter, row, is_bare, &converter->rounds[round % 2]);
        if (!cleaned.data) return cleaned;
        if (spans_equal(cleaned, row)) return row;
        row = cleaned;
    }
}

bool loses_nothing(Converter *converter, Span field) {
    return clean_once(converter, field, true, converter->rounds).data == field.data;
}
