// Rows less some of their fields.
#include "query.h"

// A stretch of the batch's text that goes.
typedef struct {
    uint32_t start, end;
    uint32_t row;
} Cut;

// `index` may be one outside the list, at either end.
ALWAYS_INLINE bool is_in_section(const Fields *fields, size_t index, Section section) {
    if (index >= fields->count) return false;
    return fields->items[index].start - section.start < section.end - section.start;
}

// A field takes the separator before it along, or the one after if nothing is left before it. A
// section that loses all its fields goes whole. One loop serves all the rows, as how many matches
// each has cannot be predicted.
static Cut *list_cuts(const Converter *converter, Cut *cuts) {
    const Fields *fields = converter->fields;
    const Match *matches = ITEMS(Match, converter->matches);
    Cut *next = cuts;
    size_t front = 0;      // where what is left of the section starts
    size_t first_left = 0; // the field after those that the section has lost from its start
    for (size_t i = 0, count = ITEM_COUNT(Match, converter->matches); i < count; i++) {
        const size_t index = matches[i].field;
        const Field field = fields->items[index];
        const uint32_t row = fields->rows[index];
        const Section *sections = fields->sections[row];
        const Section section =
            sections[field.start < sections[IN_QUERY].end ? IN_QUERY : IN_FRAGMENT];
        const bool leads = field.start == larger(front, section.start);
        if (leads) front = field.end + 1;
        *next++ = (Cut){field.start - !leads, field.end + leads, row};

        if (index != first_left && is_in_section(fields, index - 1, section)) continue;
        first_left = index + 1;
        if (is_in_section(fields, first_left, section)) continue;
        while (next > cuts && next[-1].end > section.start) next--;
        *next++ = (Cut){section.opener, section.end, row};
    }
    return next;
}

typedef struct {
    const uint8_t *text;
    size_t kept_from; // where the piece that is open starts
    Span *next;
} Pieces;

ALWAYS_INLINE void leave_out(Pieces *pieces, size_t start, size_t end) {
    *pieces->next = (Span){pieces->text + pieces->kept_from, start - pieces->kept_from};
    pieces->next += start > pieces->kept_from;
    pieces->kept_from = end;
}

// Makes the cuts that start before `limit`, and gives the next.
ALWAYS_INLINE const Cut *make_cuts(Pieces *pieces, const Cut *cut, size_t limit, uint32_t *sizes) {
    for (; cut->start < limit; cut++) {
        leave_out(pieces, cut->start, cut->end);
        sizes[cut->row] -= cut->end - cut->start;
    }
    return cut;
}

bool find_remainders(Converter *converter, Rows *result, uint32_t *sizes) {
    if (!match_fields(converter)) return false;
    const Rows rows = converter->scanned;
    const size_t most = ITEM_COUNT(Match, converter->matches) + rows.count + 1;
    Span *spans = buffer_reserve(&converter->spans, times(most, sizeof(Span) + sizeof(Cut)));
    if (!spans) return fail(&converter->fault, FAULT_NO_MEMORY);
    Cut *cuts = (Cut *)(spans + most);
    Cut *after_cuts = list_cuts(converter, cuts);
    after_cuts->start = UINT32_MAX;

    // Where rows lie end to end, a piece runs on from one into the next.
    const Cut *cut = cuts;
    Pieces pieces = {.text = rows.text.data, .next = spans};
    size_t end = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const Span span = rows.spans[row];
        const size_t start = span.data ? (size_t)(span.data - pieces.text) : end;
        if (start > end) {
            cut = make_cuts(&pieces, cut, end, sizes);
            leave_out(&pieces, end, start);
        }
        sizes[row] = (uint32_t)span.size;
        end = start + span.size;
    }
    make_cuts(&pieces, cut, end, sizes);
    leave_out(&pieces, end, end);
    *result = (Rows){.spans = spans, .count = (size_t)(pieces.next - spans), .padded = true};
    return true;
}

bool add_remainders(Converter *converter) {
    const Kernel *kernel = converter->call.plan->values.kernel;
    const Rows rows = converter->scanned;
    Cells *cells = converter->output.columns;
    Rows pieces;
    uint32_t sizes[BATCH_ROWS];
    if (!find_remainders(converter, &pieces, sizes)) return false;

    size_t *piece_ends = buffer_reserve(&converter->gathered, pieces.count * sizeof(size_t));
    uint8_t *dst = buffer_reserve(&cells->data, rows.text.size + KERNEL_SLACK);
    if (!piece_ends || !dst || !cells_reserve(cells, rows.count))
        return fail(&converter->fault, FAULT_NO_MEMORY);
    gather_rows(kernel, pieces, dst, piece_ends);

    size_t ends[BATCH_ROWS];
    Span result = {dst, 0};
    for (size_t row = 0; row < rows.count; row++) {
        result.size += sizes[row];
        ends[row] = result.size;
    }
    if (converter->call.is_text && !kernel->is_ascii(result.data, result.size)) {
        const bool is_valid = kernel->measure_utf8(result.data, result.size).ceiling &&
                              cells_are_whole(result, ends, rows.count);
        if (!is_valid && rows.count > 1) return fail(&converter->fault, FAULT_NEEDS_HOST);
        if (!is_valid) return convert_by_host(converter, rows.spans[0], cells);
    }
    const size_t before = cells->data.size;
    for (size_t row = 0; row < rows.count; row++)
        cells_add(cells, before + ends[row], !rows.spans[row].data);
    cells->data.size += result.size;
    return true;
}
