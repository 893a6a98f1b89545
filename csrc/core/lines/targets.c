#include "targets.h"

#include "../query/query.h"
#include "words.h"

// Whole lines are decoded together, in stretches of this size, as a fault slows all of its own.
enum { STRETCH_SIZE = 4 << 10 };

ALWAYS_INLINE bool add(Editor *editor, Span text, uint8_t by, bool is_word) {
    const Target target = {text, by, is_word, {NULL, 0}};
    return buffer_append(&editor->targets, &target, sizeof target) ||
           fail(&editor->fault, FAULT_NO_MEMORY);
}

static Target *last_target(const Editor *editor) {
    const size_t count = ITEM_COUNT(Target, editor->targets);
    return count ? ITEMS(Target, editor->targets) + count - 1 : NULL;
}

static bool refuse(Editor *editor, const uint8_t *place) {
    editor->faulty = place;
    return fail(&editor->fault, FAULT_AMBIGUOUS);
}

// A line end is no part of any escape or character, but it does end a character set's shift.
static bool add_to_decode(Editor *editor, Span text, uint8_t by) {
    Target *last = last_target(editor);
    const bool can_join = last && end_of(last->text) == text.data &&
                          last->text.size < STRETCH_SIZE && !editor->job->field_count &&
                          editor->job->call.plan->values.route != ROUTE_CODEC;
    if (!can_join || (last->by != by && has_byte(text, '%'))) return add(editor, text, by, false);
    last->text.size += text.size;
    return true;
}

static bool add_around_quote(Editor *editor, Span text) {
    const uint8_t *end = end_of(text);
    const uint8_t *quote = editor->is_quoted ? text.data : find_byte(text.data, end, '"');
    if (quote > text.data && !add_to_decode(editor, span_between(text.data, quote), BY_CALL))
        return false;
    return quote == end || add_to_decode(editor, span_between(quote, end), BY_OTHER);
}

static Span without_quotes(Span text) {
    const bool is_quoted = text.size >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                           text.data[text.size - 1] == text.data[0];
    return is_quoted ? (Span){text.data + 1, text.size - 2} : text;
}

// For a field, or whatever else is exactly one value.
static bool add_value(Editor *editor, Span text) {
    const LineJob *job = editor->job;
    if (job->call.plan->operation == DECODE && job->other.plan)
        return add_around_quote(editor, text);
    return add(editor, is_query(job->call.plan) ? without_quotes(text) : text, BY_CALL, false);
}

static bool add_fields(Editor *editor, Span line) {
    const LineJob *job = editor->job;
    const uint8_t *at = line.data;
    const uint8_t *end = end_of(line);
    const uint8_t *quote = job->call.plan->operation == DECODE ? find_byte(at, end, '"') : end;
    size_t wanted = 0;
    for (uint32_t field = 0; wanted < job->field_count; field++) {
        const uint8_t *field_end = find_byte(at, end, job->delimiter);
        if (field == job->fields[wanted]) {
            editor->is_quoted = quote < at;
            if (!add_value(editor, span_between(at, field_end))) return false;
            wanted++;
        }
        if (field_end == end) break;
        at = field_end + 1;
    }
    // A missing field still has its place among the values that are printed.
    for (; prints_values(job) && wanted < job->field_count; wanted++)
        if (!add_value(editor, (Span){end, 0})) return false;
    return true;
}

// Whether the last byte of a URL is in a value that is wanted.
static bool ends_in_wanted_value(Converter *converter, Span url) {
    if (converter->call.plan->operation == REMOVE_PARAMS) {
        const Span cleaned = clean_row(converter, url);
        return !cleaned.data || !cleaned.size || end_of(cleaned)[-1] != end_of(url)[-1];
    }
    converter->scanned = (Rows){.spans = &url, .count = 1, .text = url, .padded = true};
    const Span *values = find_params(converter);
    for (size_t i = 0; values && i < converter->call.names->count; i++)
        if (values[i].size && end_of(values[i]) == end_of(url)) return true;
    return !values;
}

// Nobody can tell "/?q=two words" from "/?q=1 200".
static bool add_url(Editor *editor, Span line, Span url) {
    const uint8_t *rest = end_of(url);
    if (url.data == line.data && starts_with(rest, end_of(line), " ")) {
        while (starts_with(rest, end_of(line), " ")) rest++;
        const Span with_space = {url.data, url.size + 1};
        if (rest < end_of(line) && ends_in_wanted_value(&editor->converters[BY_CALL], with_space))
            return refuse(editor, end_of(url));
    }
    return add(editor, url, BY_CALL, false);
}

static bool add_words(Editor *editor, Span line) {
    const LineJob *job = editor->job;
    Words words =
        words_of(&editor->classes, line, job->other.plan ? &editor->converters[BY_OTHER] : NULL);
    if (prints_values(job)) {
        const Span url = main_url(&words, job->call.plan->syntax.fragment);
        return url.data ? add_url(editor, line, url)
                        : add(editor, (Span){line.data, 0}, BY_CALL, false);
    }
    for (Word word; (word = next_word(&words)).text.data;)
        if (!(word.is_bare ? add(editor, word.text, BY_OTHER, true)
                           : add_url(editor, line, word.text)))
            return false;
    return true;
}

static bool reads_words(const LineJob *job) {
    return is_query(job->call.plan) && !job->call.plan->syntax.bare && !job->field_count &&
           !job->is_whole;
}

static bool add_line(Editor *editor, Span content, Span line_end) {
    const LineJob *job = editor->job;
    if (reads_words(job)) return add_words(editor, content);
    if (job->field_count) return add_fields(editor, content);
    if (job->call.plan->operation == DECODE)
        return add_value(editor, span_between(content.data, end_of(line_end)));
    if (is_query(job->call.plan) && !job->is_whole && has_byte(content, '\t'))
        return refuse(editor, find_byte(content.data, end_of(content), '\t'));
    return add_value(editor, content);
}

bool find_targets(Editor *editor, Span lines) {
    const LineJob *job = editor->job;
    const uint8_t *end = end_of(lines);
    editor->targets.size = 0;
    if (reads_words(job) &&
        !classify(job->call.plan->values.kernel, lines, &editor->class_bits, &editor->classes))
        return fail(&editor->fault, FAULT_NO_MEMORY);
    const uint8_t *at = lines.data;
    do {
        const uint8_t *newline = job->is_whole ? end : find_byte(at, end, '\n');
        const bool has_end = newline < end;
        const uint8_t *content_end = newline - (has_end && newline > at && newline[-1] == '\r');
        const Span line_end = span_between(content_end, newline + has_end);
        if (!add_line(editor, span_between(at, content_end), line_end)) return false;
        if (prints_values(job)) last_target(editor)->line_end = line_end;
        editor->is_quoted = false;
        at = end_of(line_end);
    } while (at < end);
    return true;
}
