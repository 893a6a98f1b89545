// Rows less some of their fields, or with their values masked. This knows only fields that '&'
// separates, and hands a row that has a rare mark to cleaning.c.
#include "query.h"

// A stretch of the batch's text that goes.
typedef struct {
    uint32_t start, end;
    uint32_t row;
} Cut;

ALWAYS_INLINE size_t after_separators(const uint8_t *text, size_t at, size_t end) {
    while (at < end && text[at] == '&') at++;
    return at;
}

// A field takes the separator before it along, or the one after if nothing is left before it. A
// section that loses all its fields goes whole. One loop serves all the rows, as how many matches
// each has cannot be predicted.
static Cut *list_cuts(const Converter *converter, Cut *cuts) {
    const Fields *fields = converter->fields;
    const uint8_t *text = converter->scanned.text.data;
    const Match *matches = ITEMS(Match, converter->matches);
    Cut *next = cuts;
    size_t front = 0;      // where what is left of the section starts
    size_t first_left = 0; // the same, less any separators
    for (size_t i = 0, count = ITEM_COUNT(Match, converter->matches); i < count; i++) {
        const Field field = fields->items[matches[i].field];
        const uint32_t row = fields->rows[matches[i].field];
        const Section *sections = fields->sections[row];
        const Section section =
            sections[field.start < sections[IN_QUERY].end ? IN_QUERY : IN_FRAGMENT];
        const bool leads = field.start == larger(front, section.start);
        if (leads) front = field.end + 1;
        *next++ = (Cut){field.start - !leads, field.end + leads, row};

        first_left = after_separators(text, larger(first_left, section.start), field.start);
        if (first_left < field.start) continue;
        first_left = after_separators(text, field.end, section.end);
        if (first_left < section.end) continue;
        while (next > cuts && next[-1].end > section.start) next--;
        *next++ = (Cut){section.opener, section.end, row};
    }
    return next;
}

static Cut *list_values(const Converter *converter, Cut *next) {
    const Fields *fields = converter->fields;
    const Match *matches = ITEMS(Match, converter->matches);
    for (size_t i = 0; i < ITEM_COUNT(Match, converter->matches); i++) {
        const size_t field = matches[i].field;
        *next = (Cut){fields->name_ends[field] + 1, fields->items[field].end, fields->rows[field]};
        next += field_has_equals(converter, field);
    }
    return next;
}

// Most escaped marks are in a field that loses nothing, and reading that alone is far quicker than
// reading the row. Gives the field's end if that is so for the mark at `at`, or else NULL.
static const uint8_t *end_if_harmless(Converter *converter, size_t row, size_t at) {
    const uint8_t *text = converter->scanned.text.data;
    const Section query = converter->fields->sections[row][IN_QUERY];
    if (text[at] != '%' || at < query.start || at >= query.end) return NULL;
    const uint8_t *start = text + at;
    while (start > text + query.start && start[-1] != '&') start--;
    const Span field = span_between(start, find_byte(text + at, text + query.end, '&'));
    const bool is_in_value = has_byte(span_between(start, text + at), '=');
    return is_in_value && loses_nothing(converter, field) ? end_of(field) : NULL;
}

// Leaves in `cleaned` the mask, and then a cell for each row that it lists in `numbers`.
static bool clean_rare_rows(Converter *converter, uint8_t *numbers) {
    const Rows rows = converter->scanned;
    const Span mask = converter->call.plan->mask;
    Cells *cleaned = &converter->cleaned;
    cells_truncate(cleaned, 0);
    if (!cells_append(cleaned, mask)) return fail(&converter->fault, FAULT_NO_MEMORY);
    size_t row = 0;
    const uint8_t *settled = rows.text.data;
    for (size_t i = 0; i < converter->fields->rare_count; i++) {
        const size_t at = converter->fields->rare_marks[i];
        const uint8_t *mark = rows.text.data + at;
        if (mark < settled && *mark == '%') continue;
        while (row < rows.count && (!rows.spans[row].data || end_of(rows.spans[row]) <= mark))
            row++;
        if (row == rows.count) break;
        const Span span = rows.spans[row];
        if (mark < span.data) continue; // it lies between two rows
        const uint8_t *field_end = end_if_harmless(converter, row, at);
        settled = field_end ? field_end : settled;
        if (field_end) continue;
        const Span result = clean_row(converter, span);
        if (!result.data) return false;
        *numbers++ = (uint8_t)row++;
        if (!cells_append(cleaned, result)) return fail(&converter->fault, FAULT_NO_MEMORY);
    }
    *numbers = BATCH_ROWS;
    return true;
}

typedef struct {
    const uint8_t *text;
    size_t kept_from; // where the piece that is open starts
    Span *next;
    Span mask; // padded, and empty for none
    size_t *sizes;
} Pieces;

ALWAYS_INLINE void leave_out(Pieces *pieces, size_t start, size_t end) {
    *pieces->next = (Span){pieces->text + pieces->kept_from, start - pieces->kept_from};
    pieces->next++;
    pieces->kept_from = end;
}

// Makes the cuts of the rows before `row`, and gives the next.
ALWAYS_INLINE const Cut *make_cuts(Pieces *pieces, const Cut *cut, size_t row) {
    for (; cut->row < row; cut++) {
        leave_out(pieces, cut->start, cut->end);
        if (pieces->mask.size) *pieces->next++ = pieces->mask;
        pieces->sizes[cut->row] += pieces->mask.size - (cut->end - cut->start);
    }
    return cut;
}

// Where rows lie end to end, a piece runs on from one into the next.
static Span *list_pieces(const Converter *converter, const Cut *cut, const uint8_t *rare_rows,
                         Pieces pieces) {
    const Rows rows = converter->scanned;
    size_t rare_count = 0;
    size_t end = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const Span span = rows.spans[row];
        const size_t start = span.data ? (size_t)(span.data - pieces.text) : end;
        if (start > end) {
            cut = make_cuts(&pieces, cut, row);
            leave_out(&pieces, end, start);
        }
        pieces.sizes[row] = span.size;
        end = start + span.size;
        if (rarely(row == rare_rows[rare_count])) {
            cut = make_cuts(&pieces, cut, row);
            while (cut->row == row) cut++;
            leave_out(&pieces, start, end);
            *pieces.next = cell_at(&converter->cleaned, ++rare_count);
            pieces.sizes[row] = pieces.next->size;
            pieces.next++;
        }
    }
    make_cuts(&pieces, cut, rows.count);
    leave_out(&pieces, end, end);
    return pieces.next;
}

bool add_remainders(Converter *converter) {
    uint8_t rare_rows[BATCH_ROWS + 1];
    if (!scan_for_call(converter) || !match_fields(converter) ||
        !clean_rare_rows(converter, rare_rows))
        return false;
    const Rows rows = converter->scanned;
    const size_t most = 2 * ITEM_COUNT(Match, converter->matches) + 3 * rows.count + 2;
    Span *spans = buffer_reserve(&converter->spans, times(most, sizeof(Span) + sizeof(Cut)));
    if (!spans) return fail(&converter->fault, FAULT_NO_MEMORY);
    Cut *cuts = (Cut *)(spans + most);
    Cut *last =
        converter->call.plan->mask.data ? list_values(converter, cuts) : list_cuts(converter, cuts);
    last->row = BATCH_ROWS;

    size_t sizes[BATCH_ROWS];
    const Pieces pieces = {.text = rows.text.data,
                           .next = spans,
                           .mask = cell_at(&converter->cleaned, 0),
                           .sizes = sizes};
    const size_t count = (size_t)(list_pieces(converter, cuts, rare_rows, pieces) - spans);
    return join_pieces(converter, spans, count, sizes) && add_joined_rows(converter, sizes);
}
