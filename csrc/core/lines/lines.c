// Lines go in groups. The parts of a group that are to be converted, its targets, are the rows.
#include "lines.h"

#include "../text.h"
#include "urls.h"

// Whole lines are decoded as one text, in stretches of this size, as a fault slows all of its own.
enum { STRETCH_SIZE = 4 << 10 };

typedef struct {
    const uint8_t *start;
    const uint8_t *content_end; // before the LF or CRLF
    const uint8_t *end;
    size_t targets_end; // how many targets there are up to the end of this line
} Line;

typedef struct {
    Converter *converter;
    const LineFormat *format;
    const uint8_t *block_end;
    Buffer *out;
    Buffer lines, targets;
    uint8_t separator; // of the output's fields, if some result of this group holds it, else 0
} Editor;

static bool prints_values(const Editor *editor) {
    return editor->converter->call.plan->operation == FIND_PARAMS;
}

static bool is_valid(const Editor *editor, Span text) {
    const Call *call = &editor->converter->call;
    const Kernel *kernel = call->plan->values.kernel;
    return !call->is_text || kernel->is_ascii(text.data, text.size) ||
           kernel->measure_utf8(text.data, text.size).ceiling;
}

// Fails on a line whose tabs call for --field.
static bool add_targets(Editor *editor, Span text) {
    const Plan *plan = editor->converter->call.plan;
    bool is_log = false;
    const Span target = is_query(plan) && !plan->syntax.bare ? find_main_url(text, &is_log) : text;
    if (is_query(plan) && !is_log && !editor->format->field_count && has_byte(text, '\t'))
        return false;
    if (!buffer_append(&editor->targets, &target, sizeof target)) return false;
    return !is_log || prints_values(editor) || find_later_urls(text, target, &editor->targets);
}

static bool add_field_targets(Editor *editor, const uint8_t *at, const uint8_t *end) {
    const LineFormat *format = editor->format;
    size_t wanted = 0;
    for (uint32_t field = 0; wanted < format->field_count; field++) {
        const uint8_t *field_end = find_byte(at, end, format->delimiter);
        if (field == format->fields[wanted]) {
            if (!add_targets(editor, span_between(at, field_end))) return false;
            wanted++;
        }
        if (field_end == end) break;
        at = field_end + 1;
    }
    // A missing field still has its place among the values that are printed.
    for (; prints_values(editor) && wanted < format->field_count; wanted++)
        if (!add_targets(editor, span_between(end, end))) return false;
    return true;
}

// Reads the lines that start before `limit`, up to one that cannot be settled here.
static void read_lines(Editor *editor, const uint8_t *at, const uint8_t *limit) {
    editor->lines.size = 0;
    editor->targets.size = 0;
    while (at < limit) {
        const uint8_t *newline = find_byte(at, editor->block_end, '\n');
        const bool has_end = newline < editor->block_end;
        const bool has_return = has_end && newline > at && newline[-1] == '\r';
        const uint8_t *content_end = newline - has_return;
        const bool added = editor->format->field_count
                               ? add_field_targets(editor, at, content_end)
                               : add_targets(editor, span_between(at, content_end));
        Line *line = buffer_reserve(&editor->lines, sizeof *line);
        if (!added || !line) return;
        *line = (Line){at, content_end, newline + has_end, ITEM_COUNT(Span, editor->targets)};
        editor->lines.size += sizeof *line;
        at = line->end;
    }
}

// How many of the lines come before the first that is not valid text.
static size_t count_valid_lines(const Editor *editor) {
    const Line *lines = ITEMS(Line, editor->lines);
    const size_t count = ITEM_COUNT(Line, editor->lines);
    if (!count || is_valid(editor, span_between(lines[0].start, lines[count - 1].end)))
        return count;
    size_t valid = 0;
    while (valid < count && is_valid(editor, span_between(lines[valid].start, lines[valid].end)))
        valid++;
    return valid;
}

// Converts targets up to the first fault.
static void convert_targets(Editor *editor, size_t count) {
    const Span *targets = ITEMS(Span, editor->targets);
    output_truncate(&editor->converter->output, 0);
    for (size_t done = 0; done < count;) {
        Rows rows = {.spans = targets + done, .count = batch_length(targets + done, count - done)};
        const Span last = rows.spans[rows.count - 1];
        rows.text = span_between(rows.spans[0].data, last.data + last.size);
        rows.padded = editor->block_end - (last.data + last.size) >= PADDING;
        if (!convert_rows(editor->converter, rows)) return;
        done += rows.count;
    }
}

static uint8_t separator_in_results(const Editor *editor) {
    const LineFormat *format = editor->format;
    if (!prints_values(editor) && !format->field_count) return 0;
    const uint8_t separator = prints_values(editor) ? '\t' : format->delimiter;
    const Output *output = &editor->converter->output;
    for (size_t i = 0; i < output->column_count; i++) {
        const Buffer *data = &output->columns[i].data;
        if (data->size && has_byte((Span){data->data, data->size}, separator)) return separator;
    }
    return 0;
}

static bool write_between(Editor *editor, const uint8_t *start, const uint8_t *end) {
    return buffer_append(editor->out, start, (size_t)(end - start));
}

// Escapes the separator, so that a result never adds a field.
static bool write_result(Editor *editor, Span result) {
    const uint8_t separator = editor->separator;
    const uint8_t *at = result.data;
    const uint8_t *end = at + result.size;
    const uint8_t *found = separator ? find_byte(at, end, separator) : end;
    while (found < end) {
        const uint8_t escape[] = {'%', HEX_DIGIT(separator >> 4), HEX_DIGIT(separator & 15)};
        if (!write_between(editor, at, found) || !buffer_append(editor->out, escape, sizeof escape))
            return false;
        at = found + 1;
        found = find_byte(at, end, separator);
    }
    return write_between(editor, at, end);
}

// Writes the values alone, with tabs between them.
static bool write_values(Editor *editor, const Line *line, size_t first_target) {
    const Output *output = &editor->converter->output;
    const size_t size_before = editor->out->size;
    for (size_t target = first_target; target < line->targets_end; target++) {
        for (size_t name = 0; name < output->column_count; name++) {
            const bool is_first = target == first_target && name == 0;
            if (!is_first && !buffer_append(editor->out, "\t", 1)) return false;
            if (!write_result(editor, cell_at(&output->columns[name], target))) return false;
        }
    }
    if (!write_between(editor, line->content_end, line->end)) return false;
    // A last line with no value and no line end would vanish.
    return editor->out->size > size_before || buffer_append(editor->out, "\n", 1);
}

// Writes the line, with each target replaced by its result.
static bool write_edited(Editor *editor, const Line *line, size_t first_target) {
    const Cells *results = editor->converter->output.columns;
    const uint8_t *at = line->start;
    for (size_t i = first_target; i < line->targets_end; i++) {
        const Span target = ITEMS(Span, editor->targets)[i];
        if (!write_between(editor, at, target.data)) return false;
        if (!write_result(editor, cell_at(results, i))) return false;
        at = target.data + target.size;
    }
    return write_between(editor, at, line->end);
}

// Converts the lines that start before `limit`, and gives the end of the last that it wrote.
static const uint8_t *convert_group(Editor *editor, const uint8_t *at, const uint8_t *limit) {
    read_lines(editor, at, limit);
    const Line *lines = ITEMS(Line, editor->lines);
    const size_t count = count_valid_lines(editor);
    if (!count) return at;
    convert_targets(editor, lines[count - 1].targets_end);
    editor->separator = separator_in_results(editor);
    const size_t converted = output_rows(&editor->converter->output);
    for (size_t i = 0; i < count && lines[i].targets_end <= converted; i++) {
        const size_t first_target = i ? lines[i - 1].targets_end : 0;
        const size_t size_before = editor->out->size;
        const bool written = prints_values(editor) ? write_values(editor, &lines[i], first_target)
                                                   : write_edited(editor, &lines[i], first_target);
        if (!written) {
            editor->out->size = size_before;
            break;
        }
        at = lines[i].end;
    }
    return at;
}

// A line end is no part of any escape or character, so decoding needs no splitting unless it fails.
static const uint8_t *decode_stretch(Editor *editor, const uint8_t *at, const uint8_t *limit) {
    const Call *call = &editor->converter->call;
    const uint8_t *newline = find_byte(limit - 1, editor->block_end, '\n');
    const Span stretch = span_between(at, newline + (newline < editor->block_end));
    TextShape shape;
    Fault fault;
    if (is_valid(editor, stretch) &&
        convert_text(&call->plan->values, stretch, call->is_text, editor->out, &shape, &fault))
        return stretch.data + stretch.size;
    return convert_group(editor, at, limit);
}

size_t convert_lines(Converter *converter, const LineFormat *format, Span block, Buffer *out) {
    Editor editor = {
        .converter = converter, .format = format, .block_end = block.data + block.size, .out = out};
    const bool decodes_lines = converter->call.plan->operation == DECODE && !format->field_count;
    const uint8_t *at = block.data;
    // Groups start small, as the caller may be going on after one of many bad lines.
    for (size_t size = 256; at < editor.block_end; size = smaller(4 * size, BATCH_SIZE)) {
        const size_t step = decodes_lines ? smaller(size, STRETCH_SIZE) : size;
        const uint8_t *limit = at + smaller(step, (size_t)(editor.block_end - at));
        at = decodes_lines ? decode_stretch(&editor, at, limit) : convert_group(&editor, at, limit);
        if (at < limit) break;
    }
    buffer_free(&editor.lines);
    buffer_free(&editor.targets);
    return (size_t)(at - block.data);
}
