// Rows that are made of pieces, for removal and for sorting.
#include "query.h"

uint8_t *join_pieces(Converter *converter, const Span *pieces, size_t count, const size_t *sizes) {
    size_t total = 0;
    for (size_t row = 0; row < converter->scanned.count; row++) total += sizes[row];
    Cells *cells = converter->output.columns;
    size_t *ends = buffer_reserve(&converter->gathered, times(count, sizeof *ends));
    uint8_t *dst = NULL;
    if (ends && cells_reserve(cells, converter->scanned.count))
        dst = buffer_reserve(&cells->data, total + KERNEL_SLACK);
    if (dst)
        converter->call.plan->values.kernel->gather(pieces, count, dst, ends);
    else
        fail(&converter->fault, FAULT_NO_MEMORY);
    return dst;
}

bool add_joined_rows(Converter *converter, const size_t *sizes) {
    const Plan *plan = converter->call.plan;
    const Kernel *kernel = plan->values.kernel;
    const Rows rows = converter->scanned;
    Cells *cells = converter->output.columns;
    size_t ends[BATCH_ROWS];
    Span result = {cells->data.data + cells->data.size, 0};
    for (size_t row = 0; row < rows.count; row++) {
        result.size += sizes[row];
        ends[row] = result.size;
    }
    // The command sees to raw bytes itself.
    if (converter->call.is_text && !plan->for_lines &&
        !kernel->is_ascii(result.data, result.size)) {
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
