#include "cells.h"

bool cells_reserve(Cells *cells, size_t count) {
    return buffer_reserve(&cells->ends, times(count, sizeof(size_t))) &&
           buffer_reserve(&cells->nulls, count + PADDING) && buffer_reserve(&cells->data, PADDING);
}

bool cells_append(Cells *cells, Span cell) {
    if (cell.size && !buffer_append(&cells->data, cell.data, cell.size)) return false;
    if (!cells_reserve(cells, 1)) return false;
    cells_add(cells, cells->data.size, false);
    return true;
}

static void drop_ends(Cells *cells, size_t count) {
    if (count == 0) cells->null_count = 0;
    for (size_t i = count; cells->null_count && i < cells->count; i++)
        cells->null_count -= cells->nulls.data[i];
    cells->count = count;
    cells->ends.size = count * sizeof(size_t);
    cells->nulls.size = count;
}

void cells_truncate(Cells *cells, size_t count) {
    cells->data.size = cell_start(cells, count);
    drop_ends(cells, count);
}

void cells_free(Cells *cells) {
    buffer_free(&cells->data);
    buffer_free(&cells->ends);
    buffer_free(&cells->nulls);
    *cells = (Cells){0};
}

void cells_discard(Cells *cells) {
    buffer_discard(&cells->data);
    buffer_discard(&cells->ends);
    cells_free(cells);
}

void output_truncate(Output *output, size_t rows) {
    const size_t cell_count = output->has_lists ? cell_start(&output->lists, rows) : rows;
    for (size_t i = 0; i < output->column_count; i++)
        cells_truncate(&output->columns[i], cell_count);
    if (output->has_lists) drop_ends(&output->lists, rows);
}
