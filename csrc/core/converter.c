#include "converter.h"

#include <stdlib.h>

#include "query/query.h"

static void free_columns(Output *output) {
    for (size_t i = 0; i < output->column_count; i++) cells_free(&output->columns[i]);
    free(output->columns);
    cells_free(&output->lists);
    *output = (Output){0};
}

bool converter_start(Converter *converter, Call call, Host *host) {
    const Operation operation = call.plan->operation;
    const size_t count = operation == FIND_PARAMS  ? call.names->count
                         : operation == FIND_PAIRS ? 2
                                                   : 1;
    converter->call = call;
    converter->host = host;
    Output *output = &converter->output;
    if (output->column_count != count) {
        free_columns(output);
        output->columns = calloc(count, sizeof(Cells));
        if (!output->columns) return fail(&converter->fault, FAULT_NO_MEMORY);
        output->column_count = count;
    }
    output->has_lists = operation == FIND_PAIRS;
    output_truncate(output, 0);
    return true;
}

void converter_free(Converter *converter) {
    free_columns(&converter->output);
    free(converter->run);
    free(converter->fields);
    buffer_discard(&converter->gathered);
    buffer_discard(&converter->copied_rows);
    buffer_discard(&converter->places);
    buffer_discard(&converter->spans);
    buffer_discard(&converter->matches);
    buffer_discard(&converter->marks);
    for (int i = 0; i < 2; i++) {
        buffer_discard(&converter->rounds[i]);
        cells_discard(&converter->parts[i]);
    }
    cells_discard(&converter->cleaned);
    *converter = (Converter){0};
}

// On a fault, leaves the output as it was.
static bool convert_queries(Converter *converter, Rows rows) {
    const size_t rows_before = output_rows(&converter->output);
    const Operation operation = converter->call.plan->operation;
    converter->scanned = rows;
    const bool done = operation == FIND_PAIRS      ? add_pairs(converter)
                      : operation == REMOVE_PARAMS ? add_remainders(converter)
                      : operation == SORT_PARAMS   ? add_sorted(converter)
                                                   : add_params(converter);
    if (!done) output_truncate(&converter->output, rows_before);
    return done;
}

bool convert_rows(Converter *converter, Rows rows) {
    const Plan *plan = converter->call.plan;
    if (!is_query(plan)) {
        const ValueStep step = {&plan->values, converter->call.is_text, PART_ROW,
                                plan->nulls_faults};
        return convert_values(converter, step, rows, converter->output.columns);
    }
    if (convert_queries(converter, rows)) return true;
    if (converter->fault.kind == FAULT_HOST_FAILED) return false;
    // Fields are converted a column at a time, so only going row by row shows the first fault.
    for (size_t row = 0; row < rows.count; row++) {
        if (convert_queries(converter, some_rows(rows, row, 1))) continue;
        const Span null = {NULL, 0};
        if (plan->nulls_faults && is_bad_value(converter->fault.kind) &&
            convert_queries(converter, (Rows){.spans = &null, .count = 1}))
            continue;
        converter->fault.row = row;
        return false;
    }
    return true;
}
