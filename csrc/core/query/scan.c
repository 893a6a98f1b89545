// Readies rows for the kernel's scanner, and picks fields by name.
#include <stdlib.h>

#include "query.h"

static const size_t TEXT_SIZE_MAX = UINT32_MAX - 2 * PADDING;

// Copies the rows into one padded text. There is a byte between each and the next.
static bool copy_rows(Converter *converter, Rows *rows) {
    size_t size = 0;
    for (size_t i = 0; i < rows->count; i++) size += rows->spans[i].size + 1;
    if (size > TEXT_SIZE_MAX) return fail(&converter->fault, FAULT_TOO_LARGE);
    const size_t spans_size = rows->count * sizeof(Span);
    Span *copies = buffer_reserve(&converter->copied_rows, spans_size + size + PADDING);
    if (!copies) return fail(&converter->fault, FAULT_NO_MEMORY);
    uint8_t *text = (uint8_t *)copies + spans_size;
    uint8_t *out = text;
    for (size_t i = 0; i < rows->count; i++) {
        const Span row = rows->spans[i];
        fetch_ahead(row.data);
        copies[i] = (Span){row.data ? out : NULL, row.size};
        if (row.data) memcpy(out, row.data, row.size);
        out += row.size;
        *out++ = '\n';
    }
    *rows = (Rows){.spans = copies, .count = rows->count, .text = {text, size}, .padded = true};
    return true;
}

// Most of this room is never touched, and so costs nothing.
static bool make_room(Converter *converter, size_t text_size, bool finds_rare_marks) {
    if (!converter->fields) converter->fields = malloc(sizeof(Fields));
    const size_t block_count = text_size / 64 + 1;
    const size_t most = text_size / 2 + FIELDS_SLACK;
    const size_t rare_most = finds_rare_marks ? 2 * most : 0;
    const size_t size = times(rare_most, sizeof(uint32_t)) + block_count * sizeof(FieldBlock) +
                        times(most, sizeof(Field) + sizeof(uint32_t) + 1);
    Fields *fields = converter->fields;
    FieldBlock *blocks = buffer_reserve(&converter->places, size);
    if (!fields || !blocks) return false;
    fields->blocks = blocks;
    fields->items = (Field *)(blocks + block_count);
    fields->name_ends = (uint32_t *)(fields->items + most);
    fields->rare_marks = fields->name_ends + most;
    fields->rows = (uint8_t *)(fields->rare_marks + rare_most);
    return true;
}

bool pad_rows(Converter *converter) {
    return converter->scanned.padded || copy_rows(converter, &converter->scanned);
}

bool scan_rows(Converter *converter, const Kernel *kernel, const QuerySyntax *syntax) {
    Rows *rows = &converter->scanned;
    bool in_place = rows->text.data && rows->text.size <= TEXT_SIZE_MAX && rows->padded;
    while (true) {
        if (!in_place && !copy_rows(converter, rows)) return false;
        if (!make_room(converter, rows->text.size, syntax->finds_rare_marks))
            return fail(&converter->fault, FAULT_NO_MEMORY);
        if (kernel->scan_fields(syntax, rows, converter->fields)) return true;
        in_place = false;
    }
}

bool scan_for_call(Converter *converter) {
    const Plan *plan = converter->call.plan;
    QuerySyntax syntax = plan->syntax;
    const bool has_names = plan->operation != FIND_PAIRS && plan->operation != SORT_PARAMS;
    if (has_names) syntax.passed_over = &converter->call.names->passed_over;
    return scan_rows(converter, plan->values.kernel, &syntax);
}

size_t position_in_row(const Converter *converter, size_t row, const uint8_t *part) {
    const Span before = span_between(converter->scanned.spans[row].data, part);
    return converter->call.is_text ? count_characters(before.data, before.size) : before.size;
}

static bool decode_names(Converter *converter) {
    const size_t count = converter->fields->count;
    Span *names = buffer_reserve(&converter->spans, times(count, sizeof(Span)));
    if (!names) return fail(&converter->fault, FAULT_NO_MEMORY);
    for (size_t i = 0; i < count; i++) names[i] = field_name(converter, i);
    cells_truncate(&converter->parts[0], 0);
    const ValueStep step = {&converter->call.plan->names, converter->call.is_text, PART_NAME,
                            false};
    return convert_values(converter, step, (Rows){.spans = names, .count = count, .padded = true},
                          &converter->parts[0]);
}

// The names of a batch's fields: as they are written, or as they were decoded.
typedef struct {
    const uint8_t *text;
    const Field *fields;
    const uint32_t *ends;
    const Cells *decoded;
} FieldNames;

ALWAYS_INLINE Span name_of(FieldNames names, size_t field) {
    if (names.decoded) return cell_at(names.decoded, field);
    const uint32_t start = names.fields[field].start;
    return (Span){names.text + start, names.ends[field] - start};
}

ALWAYS_INLINE size_t pick_fields(const Converter *converter, const Cells *decoded, Match *matches) {
    const Fields *fields = converter->fields;
    const FieldNames names = {converter->scanned.text.data, fields->items, fields->name_ends,
                              decoded};
    const Matcher *wanted = converter->call.names;
    const Matcher *keep = converter->call.keep;
    const bool takes_all = wanted->takes_all;
    // The first pass has no branch, as which fields are wanted cannot be predicted.
    size_t candidates = 0;
    for (size_t field = 0, count = fields->count; field < count; field++) {
        const uint32_t patterns = candidates_for(wanted, name_of(names, field));
        matches[candidates] = (Match){(uint32_t)field, patterns};
        candidates += (patterns != 0) | takes_all;
    }
    size_t count = 0;
    for (size_t i = 0; i < candidates; i++) {
        const uint32_t field = matches[i].field;
        const Span name = name_of(names, field);
        const size_t pattern = takes_all ? 0 : match_among(wanted, matches[i].pattern, name);
        if (pattern == NO_MATCH || is_kept(keep, name)) continue;
        matches[count++] = (Match){field, (uint32_t)pattern};
    }
    return count;
}

bool match_fields(Converter *converter) {
    const Fields *fields = converter->fields;
    converter->matches.size = 0;
    Match *matches = buffer_reserve(&converter->matches, times(fields->count, sizeof(Match)));
    if (!matches) return fail(&converter->fault, FAULT_NO_MEMORY);
    if (fields->has_coded_names && !decode_names(converter)) return false;
    const size_t count = fields->has_coded_names
                             ? pick_fields(converter, &converter->parts[0], matches)
                             : pick_fields(converter, NULL, matches);
    converter->matches.size = count * sizeof(Match);
    return true;
}
