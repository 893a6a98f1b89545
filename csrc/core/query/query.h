// Query strings. Each function here works on the batch in the converter's `scanned`.
#ifndef URLCODEC_QUERY_H
#define URLCODEC_QUERY_H

#include "../converter.h"

// Finds the fields of the batch in `scanned`, which it may replace with a copy.
bool scan_rows(Converter *, const Kernel *, const QuerySyntax *);
// The same as the call asks. One that has names passes over the fields that start wrongly.
bool scan_for_call(Converter *);
// Only replaces the batch with a copy if it is not padded.
bool pad_rows(Converter *);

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

ALWAYS_INLINE bool is_kept(const Matcher *keep, Span name) {
    return keep && (keep->takes_all || (keep->count && fits_a_pattern(keep, name)));
}

typedef enum { NAME_GOES, NAME_IS_KEPT, NAME_IS_OTHER, NAME_FAILED } Verdict;

// What removal makes of a padded name as it is written, which may be escaped once more for each
// `level`.
Verdict judge_name(Converter *, Span name, unsigned level, bool uses_star);
// Gives what is left of a padded row until the next call, or a null on a fault.
Span clean_row(Converter *, Span row);
// Whether a padded field of a query surely stays as it is.
bool loses_nothing(Converter *, Span field);

// Copies padded pieces to where the output's next cell goes, and gives that place or NULL. It
// leaves in `gathered` where each piece ends. `sizes` are those of the rows that they make.
uint8_t *join_pieces(Converter *, const Span *pieces, size_t count, const size_t *sizes);
bool add_joined_rows(Converter *, const size_t *sizes);

// These scan the batch and add it to the output. After a fault, its position is right only for a
// batch of one.
bool add_params(Converter *);
bool add_pairs(Converter *);
bool add_remainders(Converter *);
bool add_sorted(Converter *);

#endif
