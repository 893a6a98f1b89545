// Lines go in groups. The targets of a group are converted as rows, and then written in its order.
#include "lines.h"

#include <stdlib.h>

#include "../query/marks.h"
#include "targets.h"

typedef struct {
    Editor editor;
    Buffer rows, unescaped, last_group;
    Buffer *out;
    uint8_t separator; // of the output's fields, if some result of this group holds it, else 0
    bool has_matched;
} Work;

// Gives a URL with JSON's spellings of its marks undone, in room that has been reserved.
static Span without_json(Span url, Buffer *room) {
    if (!has_byte(url, '\\')) return url;
    uint8_t *start = room->data + room->size;
    uint8_t *out = start;
    for (const uint8_t *at = url.data; at < end_of(url);) {
        size_t size = 1;
        const uint8_t mark = *at == '\\' ? read_json_mark(at, end_of(url), &size) : 0;
        if (mark) *out++ = mark;
        for (size_t i = 0; !mark && i < size; i++) *out++ = at[i];
        at += size;
    }
    room->size += (size_t)(out - start);
    return span_between(start, out);
}

static bool note_fault(Editor *editor, uint8_t by, size_t row) {
    const Target *target = ITEMS(Target, editor->targets);
    while (target->by != by || row--) target++;
    editor->fault = editor->converters[by].fault;
    editor->faulty = target->text.data;
    return false;
}

static bool convert_targets(Work *work, Span lines, uint8_t by) {
    Editor *editor = &work->editor;
    const Target *targets = ITEMS(Target, editor->targets);
    const size_t target_count = ITEM_COUNT(Target, editor->targets);
    const bool reads_json = prints_values(editor->job) && has_byte(lines, '\\');
    work->unescaped.size = 0;
    Span *spans = buffer_reserve(&work->rows, target_count * sizeof *spans);
    if (!spans || (reads_json && !buffer_reserve(&work->unescaped, lines.size + PADDING)))
        return fail(&editor->fault, FAULT_NO_MEMORY);
    size_t count = 0;
    for (size_t i = 0; i < target_count; i++)
        if (targets[i].by == by)
            spans[count++] =
                reads_json ? without_json(targets[i].text, &work->unescaped) : targets[i].text;

    Converter *converter = &editor->converters[by];
    output_truncate(&converter->output, 0);
    for (size_t done = 0; done < count;) {
        const Rows rows = {.spans = spans + done,
                           .count = batch_length(spans + done, count - done),
                           .padded = true};
        if (!convert_rows(converter, rows))
            return note_fault(editor, by, done + (size_t)converter->fault.row);
        done += rows.count;
    }
    return true;
}

static uint8_t separator_in_results(const Editor *editor) {
    const LineJob *job = editor->job;
    const size_t value_count = prints_values(job) ? job->call.names->count : 0;
    if (job->is_whole ? value_count < 2 : !value_count && !job->field_count) return 0;
    const uint8_t separator = value_count ? '\t' : job->delimiter;
    for (int by = 0; by < BY_COUNT; by++) {
        const Output *output = &editor->converters[by].output;
        for (size_t i = 0; i < output->column_count; i++) {
            const Buffer *data = &output->columns[i].data;
            if (data->size && has_byte((Span){data->data, data->size}, separator)) return separator;
        }
    }
    return 0;
}

ALWAYS_INLINE bool write_between(Work *work, const uint8_t *start, const uint8_t *end) {
    return buffer_append(work->out, start, (size_t)(end - start));
}

// Escapes the separator, so that a result never adds a field.
static bool write_result(Work *work, Span result) {
    const uint8_t separator = work->separator;
    const uint8_t *at = result.data;
    const uint8_t *end = end_of(result);
    const uint8_t *found = separator ? find_byte(at, end, separator) : end;
    while (found < end) {
        const uint8_t escape[] = {'%', HEX_DIGIT(separator >> 4), HEX_DIGIT(separator & 15)};
        if (!write_between(work, at, found) || !buffer_append(work->out, escape, sizeof escape))
            return false;
        at = found + 1;
        found = find_byte(at, end, separator);
    }
    return write_between(work, at, end);
}

// Writes the values alone, with tabs between them.
static bool write_values(Work *work) {
    const Editor *editor = &work->editor;
    const Output *output = &editor->converters[BY_CALL].output;
    size_t line_start = work->out->size;
    for (size_t i = 0; i < ITEM_COUNT(Target, editor->targets); i++) {
        const Span line_end = ITEMS(Target, editor->targets)[i].line_end;
        for (size_t name = 0; name < output->column_count; name++) {
            if (!write_result(work, cell_at(&output->columns[name], i))) return false;
            const bool is_last = line_end.data && name + 1 == output->column_count;
            if (!is_last && !buffer_append(work->out, "\t", 1)) return false;
        }
        if (!line_end.data) continue;
        // A last line with no value and no line end would vanish.
        const bool would_vanish =
            !line_end.size && work->out->size == line_start && !editor->job->is_whole;
        if (line_end.size == 2 && !buffer_append(work->out, "\r", 1)) return false;
        if ((line_end.size || would_vanish) && !buffer_append(work->out, "\n", 1)) return false;
        line_start = work->out->size;
    }
    for (size_t name = 0; name < output->column_count; name++)
        work->has_matched |= output->columns[name].null_count < output->columns[name].count;
    return true;
}

// What stands for a word that would otherwise be empty: its first name.
static Span first_name(Span word) {
    const uint8_t *equals = find_byte(word.data, end_of(word), '=');
    return span_between(word.data, equals + (equals < end_of(word)));
}

// Writes the lines, with each target replaced by its result.
static bool write_edited(Work *work, Span lines) {
    const Editor *editor = &work->editor;
    const bool removes = editor->job->call.plan->operation == REMOVE_PARAMS;
    const uint8_t *at = lines.data;
    size_t used[BY_COUNT] = {0};
    for (size_t i = 0; i < ITEM_COUNT(Target, editor->targets); i++) {
        const Target target = ITEMS(Target, editor->targets)[i];
        Span result = cell_at(editor->converters[target.by].output.columns, used[target.by]++);
        if (removes && spans_equal(result, target.text)) continue;
        if (target.is_word && !result.size) result = first_name(target.text);
        if (!write_between(work, at, target.text.data) || !write_result(work, result)) return false;
        work->has_matched = removes;
        at = end_of(target.text);
    }
    return write_between(work, at, end_of(lines));
}

static bool convert_group(Work *work, Span lines) {
    Editor *editor = &work->editor;
    editor->faulty = lines.data;
    if (!find_targets(editor, lines) || !convert_targets(work, lines, BY_CALL)) return false;
    if (editor->job->other.plan && !convert_targets(work, lines, BY_OTHER)) return false;
    work->separator = separator_in_results(editor);
    const bool is_written =
        prints_values(editor->job) ? write_values(work) : write_edited(work, lines);
    return is_written || fail(&editor->fault, FAULT_NO_MEMORY);
}

static bool convert_groups(Work *work, Host *host, Span block) {
    Editor *editor = &work->editor;
    const uint8_t *end = end_of(block);
    const uint8_t *at = block.data;
    do {
        const bool is_last = editor->job->is_whole || end - at <= BATCH_SIZE;
        const uint8_t *newline = is_last ? end : find_byte(at + BATCH_SIZE, end, '\n');
        Span lines = span_between(at, newline + (newline < end));
        if (end - end_of(lines) < PADDING) {
            uint8_t *copy = buffer_reserve(&work->last_group, lines.size + PADDING);
            if (!copy) return fail(&editor->fault, FAULT_NO_MEMORY);
            lines.data = memcpy(copy, at, lines.size);
        }
        if (!convert_group(work, lines)) {
            const size_t before = (size_t)(at - block.data) + (size_t)(editor->faulty - lines.data);
            editor->fault.position +=
                editor->job->call.is_text ? count_characters(block.data, before) : before;
            return false;
        }
        if (host && !host->carry_on(host)) return fail(&editor->fault, FAULT_HOST_FAILED);
        at += lines.size;
    } while (at < end);
    return true;
}

bool convert_lines(const LineJob *job, Host *host, Span block, Buffer *out, bool *has_matched,
                   Fault *fault) {
    Work *work = calloc(1, sizeof *work);
    if (!work) return fail(fault, FAULT_NO_MEMORY);
    Editor *editor = &work->editor;
    editor->job = job;
    editor->is_quoted = job->starts_quoted;
    work->out = out;
    const bool is_ready =
        converter_start(&editor->converters[BY_CALL], job->call, host) &&
        (!job->other.plan || converter_start(&editor->converters[BY_OTHER], job->other, host)) &&
        buffer_reserve(out, block.size);
    const bool done =
        is_ready ? convert_groups(work, host, block) : fail(&editor->fault, FAULT_NO_MEMORY);
    *has_matched = work->has_matched;
    *fault = editor->fault;
    for (int by = 0; by < BY_COUNT; by++) converter_free(&editor->converters[by]);
    buffer_free(&editor->class_bits);
    buffer_free(&editor->targets);
    buffer_free(&work->rows);
    buffer_free(&work->unescaped);
    buffer_free(&work->last_group);
    free(work);
    return done;
}
