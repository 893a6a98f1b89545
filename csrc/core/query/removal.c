// Rows less some of their fields.
#include "query.h"

typedef struct {
    const uint8_t *text;
    size_t kept_from; // where the piece that is open starts
    Span *next;
} Pieces;

ALWAYS_INLINE void cut(Pieces *pieces, size_t start, size_t end) {
    *pieces->next = (Span){pieces->text + pieces->kept_from, start - pieces->kept_from};
    pieces->next += start > pieces->kept_from;
    pieces->kept_from = end;
}

// Whether the section has other fields than those from `first` to `last`, `count` in all.
ALWAYS_INLINE bool has_other_fields(const Fields *fields, Section section, size_t first,
                                    size_t last, size_t count) {
    if (last - first + 1 > count) return true;
    if (first > 0 && fields->items[first - 1].start >= section.start) return true;
    return last + 1 < fields->count && fields->items[last + 1].start < section.end;
}

// A field takes the separator before it along, or the one after if nothing comes before.
ALWAYS_INLINE void cut_fields(Pieces *pieces, const Fields *fields, Section section,
                              const Match *matches, size_t count) {
    if (!has_other_fields(fields, section, matches[0].field, matches[count - 1].field, count)) {
        cut(pieces, section.opener, section.end);
        return;
    }
    size_t front = section.start;
    for (size_t i = 0; i < count; i++) {
        const size_t start = fields->items[matches[i].field].start;
        const size_t end = fields->items[matches[i].field].end;
        const bool leads = start == front;
        cut(pieces, start - !leads, end + leads);
        if (leads) front = end + 1;
    }
}

bool find_remainders(Converter *converter, Rows *result, uint32_t *row_ends) {
    if (!match_fields(converter)) return false;
    const Fields *fields = converter->fields;
    const Rows rows = converter->scanned;
    const size_t match_count = ITEM_COUNT(Match, converter->matches);
    Span *spans = buffer_reserve(&converter->spans, times(match_count + rows.count, sizeof(Span)));
    if (!spans) return fail(&converter->fault, FAULT_NO_MEMORY);

    const Match *match = ITEMS(Match, converter->matches);
    const Match *matches_end = match + match_count;
    const Section *section = fields->sections;
    Pieces pieces = {.text = rows.text.data, .next = spans};
    for (size_t row = 0; row < rows.count; row++) {
        const Span span = rows.spans[row];
        const size_t start = span.data ? (size_t)(span.data - pieces.text) : 0;
        pieces.kept_from = start;
        while (match < matches_end && match->field < fields->row_ends[row]) {
            while (section->end < fields->items[match->field].end) section++;
            const Match *first = match;
            while (match < matches_end && fields->items[match->field].end <= section->end) match++;
            cut_fields(&pieces, fields, *section, first, (size_t)(match - first));
        }
        cut(&pieces, start + span.size, start + span.size);
        row_ends[row] = (uint32_t)(pieces.next - spans);
    }
    *result = (Rows){.spans = spans, .count = (size_t)(pieces.next - spans), .padded = true};
    return true;
}

// The host words the error for a row that was not UTF-8 to begin with.
static bool refuse_invalid_row(Converter *converter) {
    Host *host = converter->host;
    if (!host || converter->scanned.count > 1) return fail(&converter->fault, FAULT_NEEDS_HOST);
    const HostAnswer answer =
        host->convert(host, PART_ROW, converter->scanned.spans[0], true, &converter->gathered);
    converter->gathered.size = 0;
    return fail(&converter->fault, answer == HOST_REFUSED ? FAULT_HOST_REFUSED : FAULT_HOST_FAILED);
}

bool add_remainders(Converter *converter) {
    const Kernel *kernel = converter->task.plan->values.kernel;
    const Rows rows = converter->scanned;
    Cells *cells = converter->output.columns;
    Rows pieces;
    uint32_t row_ends[BATCH_ROWS];
    if (!find_remainders(converter, &pieces, row_ends)) return false;

    size_t *piece_ends = buffer_reserve(&converter->gathered, (pieces.count + 1) * sizeof(size_t));
    if (!piece_ends || !cells_reserve(cells, rows.count))
        return fail(&converter->fault, FAULT_NO_MEMORY);
    uint8_t *dst = buffer_reserve(&cells->data, rows.text.size + KERNEL_SLACK);
    if (!dst) return fail(&converter->fault, FAULT_NO_MEMORY);
    piece_ends[0] = 0;
    gather_rows(kernel, pieces, dst, piece_ends + 1);

    const Span result = {dst, piece_ends[pieces.count]};
    if (converter->task.is_text && !kernel->is_ascii(result.data, result.size)) {
        const bool is_valid = kernel->measure_utf8(result.data, result.size).ceiling &&
                              cells_are_whole(result, piece_ends, pieces.count);
        if (!is_valid) return refuse_invalid_row(converter);
    }
    const size_t before = cells->data.size;
    for (size_t row = 0; row < rows.count; row++)
        cells_add(cells, before + piece_ends[row_ends[row]], !rows.spans[row].data);
    cells->data.size += result.size;
    return true;
}
