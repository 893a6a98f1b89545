#include "column.h"

#include <stdlib.h>

#include "../atomics.h"

Column *column_new(Shape shape, Layout layout, bool is_text, size_t field_count) {
    Column *column = malloc(sizeof *column);
    if (!column) return NULL;
    *column = (Column){.references = 1,
                       .shape = shape,
                       .is_text = is_text,
                       .layout = layout,
                       .field_count = field_count,
                       .array_count = field_count + (shape == SHAPE_PAIRS)};
    return column;
}

bool column_add_name(Column *column, const char *name) {
    return buffer_append(&column->names, name, strlen(name) + 1);
}

bool column_add_chunk(Column *column) {
    for (size_t i = 0; i < column->array_count; i++) {
        SharedArray *array = calloc(1, sizeof *array);
        if (!array || !buffer_append(&column->arrays, &array, sizeof array)) {
            free(array);
            return false;
        }
        const bool is_list = i == column->field_count;
        const bool is_large_list = is_list && column->layout != LAYOUT_OFFSETS32;
        array->references = 1;
        array->builder.is_list = is_list;
        array->builder.layout = is_large_list ? LAYOUT_OFFSETS64 : column->layout;
    }
    return true;
}

bool column_finish(Column *column) {
    const size_t count = chunk_count(column);
    for (size_t index = 0; index < column->array_count; index++) {
        bool is_wide = false;
        for (size_t chunk = 0; chunk < count; chunk++)
            is_wide |= array_at(column, chunk, index)->builder.layout == LAYOUT_OFFSETS64;
        for (size_t chunk = 0; chunk < count; chunk++) {
            Builder *builder = &array_at(column, chunk, index)->builder;
            if (is_wide && builder->layout == LAYOUT_OFFSETS32 && !builder_widen(builder))
                return false;
            if (!builder_finish(builder)) return false;
        }
    }
    return true;
}

void shared_array_release(SharedArray *array) {
    if (counter_add(&array->references, -1)) return;
    builder_free(&array->builder);
    free(array);
}

void column_release(Column *column) {
    if (counter_add(&column->references, -1)) return;
    for (size_t i = 0; i < ITEM_COUNT(SharedArray *, column->arrays); i++)
        shared_array_release(ITEMS(SharedArray *, column->arrays)[i]);
    buffer_free(&column->arrays);
    buffer_free(&column->names);
    free(column);
}
