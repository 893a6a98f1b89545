// A consumer may move a child out of its parent, so each node of a tree owns what it points to.
#include <errno.h>
#include <stdlib.h>

#include "../atomics.h"
#include "column.h"

static void release_schema(ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release) schema->children[i]->release(schema->children[i]);
    free(schema->private_data);
    schema->release = NULL;
}

// One block holds the children, which start out released, the pointers to them, and the name.
static bool new_schema(ArrowSchema *schema, const char *format, const char *name, size_t count) {
    const size_t name_size = strlen(name) + 1;
    ArrowSchema *children = calloc(1, count * (sizeof *children + sizeof children) + name_size);
    if (!children) return false;
    ArrowSchema **pointers = (ArrowSchema **)(children + count);
    for (size_t i = 0; i < count; i++) pointers[i] = &children[i];
    *schema = (ArrowSchema){.format = format,
                            .name = memcpy(pointers + count, name, name_size),
                            .flags = ARROW_FLAG_NULLABLE,
                            .n_children = (int64_t)count,
                            .children = count ? pointers : NULL,
                            .release = release_schema,
                            .private_data = children};
    return true;
}

static Layout layout_of(const Column *column, size_t index) {
    return chunk_count(column) ? array_at(column, 0, index)->builder.layout : column->layout;
}

static bool field_schema(const Column *column, size_t index, const char *name, ArrowSchema *out) {
    return new_schema(out, ARROW_FORMATS[layout_of(column, index)][column->is_text], name, 0);
}

static bool struct_schema(const Column *column, const char *name, ArrowSchema *out) {
    if (!new_schema(out, "+s", name, column->field_count)) return false;
    const char *field_name = (const char *)column->names.data;
    for (size_t i = 0; i < column->field_count; i++) {
        field_name += strlen(field_name) + 1;
        if (!field_schema(column, i, field_name, out->children[i])) return false;
    }
    return true;
}

static bool column_schema(const Column *column, ArrowSchema *out) {
    const char *name = (const char *)column->names.data;
    if (column->shape == SHAPE_PLAIN) return field_schema(column, 0, name, out);
    if (column->shape == SHAPE_STRUCT) return struct_schema(column, name, out);
    const bool is_small = layout_of(column, column->field_count) == LAYOUT_OFFSETS32;
    return new_schema(out, is_small ? "+l" : "+L", name, 1) &&
           struct_schema(column, "item", out->children[0]);
}

bool export_schema(const Column *column, ArrowSchema *out) {
    out->release = NULL;
    if (column_schema(column, out)) return true;
    if (out->release) out->release(out);
    return false;
}

typedef struct {
    SharedArray *shared;     // NULL for a struct
    const void *no_validity; // a struct's one buffer
    ArrowArray children[];   // and after them the pointers to them
} Node;

static void release_array(ArrowArray *array) {
    Node *node = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (node->children[i].release) node->children[i].release(&node->children[i]);
    if (node->shared) shared_array_release(node->shared);
    free(node);
    array->release = NULL;
}

static bool new_array(ArrowArray *array, size_t length, size_t count) {
    Node *node = calloc(1, sizeof *node + count * (sizeof(ArrowArray) + sizeof(ArrowArray *)));
    if (!node) return false;
    ArrowArray **pointers = (ArrowArray **)(node->children + count);
    for (size_t i = 0; i < count; i++) pointers[i] = &node->children[i];
    *array = (ArrowArray){.length = (int64_t)length,
                          .n_buffers = 1,
                          .buffers = &node->no_validity,
                          .n_children = (int64_t)count,
                          .children = count ? pointers : NULL,
                          .release = release_array,
                          .private_data = node};
    return true;
}

static bool built_array(SharedArray *shared, size_t child_count, ArrowArray *out) {
    const Builder *builder = &shared->builder;
    if (!new_array(out, builder->length, child_count)) return false;
    counter_add(&shared->references, 1);
    ((Node *)out->private_data)->shared = shared;
    out->null_count = (int64_t)builder->null_count;
    out->n_buffers = (int64_t)ITEM_COUNT(void *, builder->pointers);
    out->buffers = ITEMS(const void *, builder->pointers);
    return true;
}

static bool struct_array(const Column *column, size_t chunk, ArrowArray *out) {
    const size_t length = array_at(column, chunk, 0)->builder.length;
    if (!new_array(out, length, column->field_count)) return false;
    for (size_t i = 0; i < column->field_count; i++)
        if (!built_array(array_at(column, chunk, i), 0, out->children[i])) return false;
    return true;
}

static bool chunk_array(const Column *column, size_t chunk, ArrowArray *out) {
    if (column->shape == SHAPE_PLAIN) return built_array(array_at(column, chunk, 0), 0, out);
    if (column->shape == SHAPE_STRUCT) return struct_array(column, chunk, out);
    return built_array(array_at(column, chunk, column->field_count), 1, out) &&
           struct_array(column, chunk, out->children[0]);
}

bool export_chunk(const Column *column, size_t chunk, ArrowArray *out) {
    out->release = NULL;
    if (chunk_array(column, chunk, out)) return true;
    if (out->release) out->release(out);
    return false;
}

typedef struct {
    Column *column;
    size_t next;
} Stream;

static int stream_schema(ArrowArrayStream *stream, ArrowSchema *out) {
    return export_schema(((Stream *)stream->private_data)->column, out) ? 0 : ENOMEM;
}

static int stream_next(ArrowArrayStream *stream, ArrowArray *out) {
    Stream *state = stream->private_data;
    *out = (ArrowArray){0};
    if (state->next == chunk_count(state->column)) return 0;
    return export_chunk(state->column, state->next++, out) ? 0 : ENOMEM;
}

static const char *stream_error(ArrowArrayStream *stream) {
    (void)stream;
    return "out of memory";
}

static void release_stream(ArrowArrayStream *stream) {
    column_release(((Stream *)stream->private_data)->column);
    free(stream->private_data);
    stream->release = NULL;
}

bool export_stream(Column *column, ArrowArrayStream *out) {
    out->release = NULL;
    Stream *state = malloc(sizeof *state);
    if (!state) return false;
    counter_add(&column->references, 1);
    *state = (Stream){column, 0};
    *out = (ArrowArrayStream){stream_schema, stream_next, stream_error, release_stream, state};
    return true;
}
