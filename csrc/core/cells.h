// A column of results in the making, in a form that Arrow, DuckDB and lines can all be made from.
#ifndef URLCODEC_CELLS_H
#define URLCODEC_CELLS_H

#include "buffer.h"

typedef struct {
    size_t count;
    size_t null_count;
    Buffer data;  // the cells end to end, padded
    Buffer ends;  // a size_t for each cell: where it ends in `data`
    Buffer nulls; // a byte for each cell: 1 if it is null
} Cells;

ALWAYS_INLINE size_t cell_start(const Cells *cells, size_t index) {
    return index ? ITEMS(size_t, cells->ends)[index - 1] : 0;
}

ALWAYS_INLINE Span cell_at(const Cells *cells, size_t index) {
    const size_t start = cell_start(cells, index);
    return (Span){cells->data.data + start, ITEMS(size_t, cells->ends)[index] - start};
}

// Makes room for `count` more ends and flags.
bool cells_reserve(Cells *cells, size_t count);

// Counts in cells whose ends and flags have been written to that room.
ALWAYS_INLINE void cells_commit(Cells *cells, size_t count, size_t null_count) {
    cells->count += count;
    cells->null_count += null_count;
    cells->ends.size += count * sizeof(size_t);
    cells->nulls.size += count;
}

ALWAYS_INLINE void cells_add(Cells *cells, size_t end, bool is_null) {
    ITEMS(size_t, cells->ends)[cells->count] = end;
    cells->nulls.data[cells->count] = is_null;
    cells_commit(cells, 1, is_null);
}

// Drops all but the first `count`.
void cells_truncate(Cells *cells, size_t count);
void cells_free(Cells *cells);

// What rows give: for each row, one cell in each column; or, with `lists`, any number in each.
typedef struct {
    size_t column_count;
    Cells *columns;
    bool has_lists;
    Cells lists; // for each row, where its cells end in the columns; it has no data
} Output;

ALWAYS_INLINE size_t output_rows(const Output *output) {
    return output->has_lists ? output->lists.count : output->columns[0].count;
}

void output_truncate(Output *output, size_t rows);

#endif
