// Rows with their fields in order, and each in its one spelling.
#include <stdlib.h>

#include "query.h"

// A field's name and value are two cells that lie end to end.
typedef struct {
    uint64_t key; // the name's first eight bytes, in an order that compares as they do
    const uint8_t *name;
    size_t name_size, value_size;
} Pair;

static Pair pair_at(const Cells *written, size_t field) {
    const Span name = cell_at(written, 2 * field);
    uint64_t key = 0;
    for (size_t i = 0; i < sizeof key; i++) key = key << 8 | name.data[i];
    // No written name holds a NUL.
    if (name.size < sizeof key) key &= ~(UINT64_MAX >> 8 * name.size);
    return (Pair){key, name.data, name.size, cell_at(written, 2 * field + 1).size};
}

// Those of one name keep their order, which is that of their cells.
ALWAYS_INLINE int compare_pairs(const Pair *a, const Pair *b) {
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    const int order = memcmp(a->name, b->name, smaller(a->name_size, b->name_size));
    if (order) return order;
    if (a->name_size != b->name_size) return a->name_size < b->name_size ? -1 : 1;
    if (a->name != b->name) return a->name < b->name ? -1 : 1;
    return (a->value_size > b->value_size) - (a->value_size < b->value_size);
}

static int compare_for_qsort(const void *a, const void *b) { return compare_pairs(a, b); }

static void sort_pairs(Pair *pairs, size_t count) {
    enum { FEW = 24 }; // for which qsort's calls cost more than they save
    if (count > FEW) {
        qsort(pairs, count, sizeof *pairs, compare_for_qsort);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        const Pair pair = pairs[i];
        size_t place = i;
        for (; place && compare_pairs(&pair, &pairs[place - 1]) < 0; place--)
            pairs[place] = pairs[place - 1];
        pairs[place] = pair;
    }
}

// Unescapes each name and value to bytes, and escapes it again into `written`.
static bool respell(Converter *converter, Span *spans, Cells *written) {
    const Plan *plan = converter->call.plan;
    Cells *plain = &converter->parts[0];
    Rows parts = {.spans = spans, .count = 2 * converter->fields->count, .padded = true};
    for (size_t field = 0; field < converter->fields->count; field++) {
        spans[2 * field] = field_name(converter, field);
        spans[2 * field + 1] = field_value(converter, field);
    }
    cells_truncate(plain, 0);
    cells_truncate(written, 0);
    if (!convert_values(converter, (ValueStep){.coding = &plan->names}, parts, plain)) return false;
    for (size_t i = 0; i < parts.count; i++) spans[i] = cell_at(plain, i);
    parts.text = (Span){plain->data.data, plain->data.size};
    return convert_values(converter, (ValueStep){.coding = &plan->values}, parts, written);
}

// Each row's pieces are what comes before its query, its names and values, and what comes after. A
// name or value takes the byte after it along, which is where its '=' or '&' is to go.
static size_t list_pieces(const Converter *converter, const Cells *written, Pair *pairs,
                          Span *pieces, size_t *sizes) {
    const Fields *fields = converter->fields;
    const Rows rows = converter->scanned;
    Span *next = pieces;
    size_t first = 0;
    for (size_t row = 0; row < rows.count; row++) {
        const size_t count = fields->row_ends[row] - first;
        for (size_t i = 0; i < count; i++) pairs[i] = pair_at(written, first + i);
        sort_pairs(pairs, count);
        const Section query = fields->sections[row][IN_QUERY];
        const uint8_t *after_query = rows.text.data + query.end;
        const Span span = rows.spans[row].data ? rows.spans[row] : (Span){after_query, 0};
        const Span head =
            span_between(span.data, rows.text.data + (count ? query.start : query.opener));
        const Span tail = span_between(after_query, end_of(span));
        *next++ = head;
        for (size_t i = 0; i < count; i++) {
            *next++ = (Span){pairs[i].name, pairs[i].name_size + 1};
            *next++ =
                (Span){pairs[i].name + pairs[i].name_size, pairs[i].value_size + (i + 1 < count)};
        }
        *next++ = tail;
        const size_t cells_size =
            cell_start(written, 2 * (first + count)) - cell_start(written, 2 * first);
        sizes[row] = head.size + cells_size + 2 * count - (count > 0) + tail.size;
        first += count;
    }
    return (size_t)(next - pieces);
}

static void write_separators(const Converter *converter, uint8_t *joined) {
    const size_t *ends = ITEMS(size_t, converter->gathered);
    size_t field = 0;
    for (size_t row = 0; row < converter->scanned.count; row++) {
        const size_t *own_ends = ends + 2 * row + 1;
        for (const size_t last = converter->fields->row_ends[row]; field < last; field++) {
            joined[own_ends[2 * field] - 1] = '=';
            if (field + 1 < last) joined[own_ends[2 * field + 1] - 1] = '&';
        }
    }
}

bool add_sorted(Converter *converter) {
    if (!scan_for_call(converter)) return false;
    const size_t most = 2 * (converter->fields->count + converter->scanned.count);
    Span *spans = buffer_reserve(&converter->spans, times(most, sizeof *spans));
    converter->matches.size = 0;
    Pair *pairs =
        buffer_reserve(&converter->matches, times(converter->fields->count, sizeof *pairs));
    if (!spans || !pairs) return fail(&converter->fault, FAULT_NO_MEMORY);
    Cells *written = &converter->parts[1];
    if (!respell(converter, spans, written)) return false;
    size_t sizes[BATCH_ROWS];
    const size_t count = list_pieces(converter, written, pairs, spans, sizes);
    uint8_t *joined = join_pieces(converter, spans, count, sizes);
    if (!joined) return false;
    write_separators(converter, joined);
    return add_joined_rows(converter, sizes);
}
