// Named parameters, and all the pairs.
#include "query.h"

// Gives NULL where it takes the scanner, or for lack of memory.
static const Span *find_one_param(Converter *converter) {
    const Plan *plan = converter->call.plan;
    const Span name = converter->call.names->plain_name;
    if (!name.data || !pad_rows(converter)) return NULL;
    Span *values = buffer_reserve(&converter->spans, converter->scanned.count * sizeof(Span));
    if (!values) return NULL;
    const Kernel *kernel = plan->values.kernel;
    return kernel->find_first_values(plan->syntax.bare, name, &converter->scanned, values) ? values
                                                                                           : NULL;
}

const Span *find_params(Converter *converter) {
    const Span *found = find_one_param(converter);
    if (found) return found;
    if (!scan_for_call(converter) || !match_fields(converter)) return NULL;
    const size_t row_count = converter->scanned.count;
    const size_t count = converter->call.names->count * row_count;
    Span *values = buffer_reserve(&converter->spans, times(count, sizeof(Span)));
    if (!values) {
        fail(&converter->fault, FAULT_NO_MEMORY);
        return NULL;
    }
    memset(values, 0, count * sizeof *values);
    const Match *matches = ITEMS(Match, converter->matches);
    const uint8_t *rows = converter->fields->rows;
    // Backwards, so that the first value is written last.
    for (size_t i = ITEM_COUNT(Match, converter->matches); i > 0; i--) {
        const Match match = matches[i - 1];
        values[match.pattern * row_count + rows[match.field]] = field_value(converter, match.field);
    }
    return values;
}

static bool add_column(Converter *converter, size_t column, const Span *parts, size_t count,
                       bool nulls_faults) {
    const ValueStep step = {&converter->call.plan->values, converter->call.is_text, PART_VALUE,
                            nulls_faults};
    const Rows values = {.spans = parts, .count = count, .padded = true};
    if (convert_values(converter, step, values, &converter->output.columns[column])) return true;
    Fault *fault = &converter->fault;
    if (converter->scanned.count == 1 && is_bad_value(fault->kind))
        fault->position += position_in_row(converter, 0, parts[fault->row].data);
    return false;
}

bool add_params(Converter *converter) {
    const Span *values = find_params(converter);
    if (!values) return false;
    const size_t count = converter->scanned.count;
    const bool nulls_faults = converter->call.plan->nulls_faults;
    for (size_t name = 0; name < converter->call.names->count; name++)
        if (!add_column(converter, name, values + name * count, count, nulls_faults)) return false;
    return true;
}

// After a fault among the names, one in the value of an earlier field comes first.
static bool add_names_and_values(Converter *converter, const Span *names, const Span *values,
                                 size_t count) {
    if (add_column(converter, 0, names, count, false))
        return add_column(converter, 1, values, count, false);
    const Fault in_name = converter->fault;
    if (!is_bad_value(in_name.kind)) return false;
    if (add_column(converter, 1, values, (size_t)in_name.row, false)) converter->fault = in_name;
    return false;
}

bool add_pairs(Converter *converter) {
    if (!scan_for_call(converter)) return false;
    const Fields *fields = converter->fields;
    const Rows rows = converter->scanned;
    const size_t count = fields->count;
    Cells *lists = &converter->output.lists;
    Span *names = buffer_reserve(&converter->spans, times(count, 2 * sizeof(Span)));
    if (!names || !cells_reserve(lists, rows.count))
        return fail(&converter->fault, FAULT_NO_MEMORY);
    Span *restrict values = names + count;
    for (size_t i = 0; i < count; i++) {
        names[i] = field_name(converter, i);
        values[i] = field_value(converter, i);
    }
    const size_t before = converter->output.columns[0].count;
    if (!add_names_and_values(converter, names, values, count)) return false;
    for (size_t row = 0; row < rows.count; row++)
        cells_add(lists, before + fields->row_ends[row], !rows.spans[row].data);
    return true;
}
