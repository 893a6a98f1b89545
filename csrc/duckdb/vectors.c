#include "vectors.h"

static void write_nulls(const Cells *cells, Vector vector, size_t first) {
    if (!cells->null_count) return;
    duckdb.make_validity(vector);
    uint64_t *validity = duckdb.vector_validity(vector);
    for (size_t i = 0; i < cells->count; i++)
        validity[(first + i) / 64] &= ~((uint64_t)cells->nulls.data[i] << (first + i) % 64);
}

// Having DuckDB store each string would cost more than converting it. So it stores all the cells as
// one string, and each item points into that.
static bool write_strings(const Cells *cells, Vector vector, size_t first) {
    const size_t size = cell_start(cells, cells->count);
    if (size > UINT32_MAX) return false;
    if (!cells->count) return true;
    String *strings = (String *)duckdb.vector_items(vector) + first;
    const uint8_t *stored = cells->data.data; // no item points to it unless it is replaced
    if (size > VIEW_INLINE_SIZE) {
        duckdb.store_string(vector, first, cells->data.data, size);
        if (strings->size != size) return false;
        stored = strings->data;
    }
    const size_t *ends = ITEMS(size_t, cells->ends);
    const uint8_t *data = cells->data.data;
    size_t start = 0;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        const String far = {.data = stored + start};
        write_view(&strings[i], (Span){data + start, ends[i] - start}, far.rest);
        start = ends[i];
    }
    write_nulls(cells, vector, first);
    return true;
}

bool write_output(const Output *output, Vector result, size_t first, size_t *items) {
    if (!output->has_lists) return write_strings(output->columns, result, first);
    const Cells *rows = &output->lists;
    List *lists = (List *)duckdb.vector_items(result) + first;
    for (size_t i = 0; i < rows->count; i++) {
        const size_t start = cell_start(rows, i);
        lists[i] = (List){*items + start, cell_start(rows, i + 1) - start};
    }
    write_nulls(rows, result, first);
    const size_t total = *items + output->columns[0].count;
    if (duckdb.reserve_list(result, total) || duckdb.set_list_length(result, total)) return false;
    for (size_t i = 0; i < output->column_count; i++) {
        Vector member = duckdb.struct_member(duckdb.list_items(result), i);
        if (!write_strings(&output->columns[i], member, *items)) return false;
    }
    *items = total;
    return true;
}
