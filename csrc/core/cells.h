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

// Adds a copy of `cell`, or an empty cell for a null.
bool cells_append(Cells *cells, Span cell);

// Drops all but the first `count`.
void cells_truncate(Cells *cells, size_t count);
void cells_free(Cells *cells);
// As buffer_discard.
void cells_discard(Cells *cells);

// Writes a padded cell in the 16 bytes that Arrow's views and DuckDB's strings both are: its size,
// and then all of it if that is 12 bytes or fewer, or else its first four and the 8 bytes of
// `location`.
enum { VIEW_INLINE_SIZE = 12 };
ALWAYS_INLINE void write_view(void *view, Span cell, const void *location) {
    // Twelve bytes from KEPT + 12 - n keep the first n: the rest must be zero.
    static const uint8_t KEPT[2 * VIEW_INLINE_SIZE] = {255, 255, 255, 255, 255, 255,
                                                       255, 255, 255, 255, 255, 255};
    const uint8_t *kept = KEPT + VIEW_INLINE_SIZE - smaller(cell.size, VIEW_INLINE_SIZE);
    const uint32_t size = (uint32_t)cell.size;
    uint32_t prefix, prefix_kept;
    uint64_t rest, rest_kept, elsewhere;
    memcpy(&prefix, cell.data, sizeof prefix);
    memcpy(&prefix_kept, kept, sizeof prefix);
    memcpy(&rest, cell.data + sizeof prefix, sizeof rest);
    memcpy(&rest_kept, kept + sizeof prefix, sizeof rest);
    memcpy(&elsewhere, location, sizeof rest);
    // A mask, not a branch: real columns mix short and long rows at random.
    const uint64_t outside = 0 - (uint64_t)(cell.size > VIEW_INLINE_SIZE);
    prefix &= prefix_kept;
    rest = (rest & rest_kept & ~outside) | (elsewhere & outside);
    memcpy(view, &size, sizeof size);
    memcpy((uint8_t *)view + sizeof size, &prefix, sizeof prefix);
    memcpy((uint8_t *)view + sizeof size + sizeof prefix, &rest, sizeof rest);
}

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
