// Query strings. Each function here works on the batch that scan_rows last read.
#ifndef URLCODEC_QUERY_H
#define URLCODEC_QUERY_H

#include "../converter.h"

// A lookup can pass over the fields that start wrongly. Removal needs to know of them all.
ALWAYS_INLINE QuerySyntax syntax_for(const Call *call) {
    const Plan *plan = call->plan;
    QuerySyntax syntax = plan->syntax;
    const bool looks_up = plan->operation == FIND_PARAM || plan->operation == FIND_PARAMS;
    if (looks_up) syntax.passed_over = &call->names->passed_over;
    return syntax;
}

// Finds the fields of the batch in `scanned`, which it may replace with a copy.
bool scan_rows(Converter *, const Kernel *, const QuerySyntax *);

ALWAYS_INLINE Span field_name(const Converter *converter, size_t field) {
    const Fields *fields = converter->fields;
    return (Span){converter->scanned.text.data + fields->items[field].start,
                  fields->name_ends[field] - fields->items[field].start};
}

ALWAYS_INLINE bool field_has_equals(const Converter *converter, size_t field) {
    return converter->fields->name_ends[field] < converter->fields->items[field].end;
}

ALWAYS_INLINE Span field_value(const Converter *converter, size_t field) {
    const Fields *fields = converter->fields;
    const size_t start = fields->name_ends[field] + field_has_equals(converter, field);
    return (Span){converter->scanned.text.data + start, fields->items[field].end - start};
}

// How far into its row a part of a scanned row starts, as a fault counts.
size_t position_in_row(const Converter *, size_t row, const uint8_t *part);

typedef struct {
    uint32_t field;
    uint32_t pattern;
} Match;

// Lists in `matches` the fields whose decoded names match the call's `names` and not its `keep`.
bool match_fields(Converter *);

// Gives each name's first value in each row, still escaped: all the rows for one name, then the
// next.
const Span *find_params(Converter *);

// Gives the pieces that removal leaves of the batch, and the size that it leaves of each row.
bool find_remainders(Converter *, Rows *pieces, uint32_t *sizes);

// These add the batch to the output. After a fault, its position is right only for a batch of one.
bool add_params(Converter *);
bool add_pairs(Converter *);
bool add_remainders(Converter *);

#endif
