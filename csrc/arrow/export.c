#include "export.h"

#include <errno.h>

#define COLUMN_CAPSULE "urlcodec.column"

Column *column_new(const char *name) {
    Column *column = PyMem_RawCalloc(1, sizeof *column);
    if (!column || buffer_append(&column->name, name, strlen(name) + 1)) return column;
    column_free(column);
    return NULL;
}

bool column_add(Column *column, Chunk *chunk) {
    if (!buffer_append(&column->chunks, &chunk, sizeof chunk)) return false;
    chunk_retain(chunk);
    return true;
}

void column_free(Column *column) {
    for (size_t i = 0; i < chunk_count(column); i++) chunk_release(chunk_at(column, i));
    buffer_free(&column->chunks);
    buffer_free(&column->name);
    PyMem_RawFree(column);
}

static Column *column_copy(const Column *column) {
    Column *copy = column_new((const char *)column->name.data);
    if (copy) copy->format = column->format;
    for (size_t i = 0; copy && i < chunk_count(column); i++)
        if (!column_add(copy, chunk_at(column, i))) return column_free(copy), NULL;
    return copy;
}

static void destroy_column(PyObject *capsule) {
    column_free(PyCapsule_GetPointer(capsule, COLUMN_CAPSULE));
}

PyObject *column_capsule(Column *column) {
    PyObject *capsule = PyCapsule_New(column, COLUMN_CAPSULE, destroy_column);
    if (!capsule) column_free(column);
    return capsule;
}

// Consumers call the callbacks below from any thread, perhaps without the GIL.

static void release_schema(ArrowSchema *schema) {
    PyMem_RawFree(schema->private_data);
    schema->release = NULL;
}

static bool fill_schema(const Column *column, ArrowSchema *schema) {
    char *name = PyMem_RawMalloc(column->name.size);
    if (!name) return false;
    *schema = (ArrowSchema){.format = column->format,
                            .name = memcpy(name, column->name.data, column->name.size),
                            .flags = ARROW_FLAG_NULLABLE,
                            .release = release_schema,
                            .private_data = name};
    return true;
}

static void release_array(ArrowArray *array) {
    chunk_release(array->private_data);
    array->release = NULL;
}

static void fill_array(Chunk *chunk, ArrowArray *array) {
    chunk_retain(chunk);
    *array = (ArrowArray){.length = (int64_t)chunk->length,
                          .null_count = (int64_t)chunk->null_count,
                          .n_buffers = (int64_t)(chunk->pointers.size / sizeof(void *)),
                          .buffers = (const void **)chunk->pointers.data,
                          .release = release_array,
                          .private_data = chunk};
}

static int stream_schema(ArrowArrayStream *stream, ArrowSchema *out) {
    return fill_schema(stream->private_data, out) ? 0 : ENOMEM;
}

static int stream_next(ArrowArrayStream *stream, ArrowArray *out) {
    Column *column = stream->private_data;
    *out = (ArrowArray){0};
    if (column->next < chunk_count(column)) fill_array(chunk_at(column, column->next++), out);
    return 0;
}

static const char *stream_error(ArrowArrayStream *Py_UNUSED(stream)) { return "out of memory"; }

static void release_stream(ArrowArrayStream *stream) {
    column_free(stream->private_data);
    stream->release = NULL;
}

// A capsule owns its struct, and releases it unless a consumer has moved it out.
#define DEFINE_CAPSULE(kind, Struct)                                                               \
    static void destroy_##kind(PyObject *capsule) {                                                \
        Struct *held = PyCapsule_GetPointer(capsule, "arrow_" #kind);                              \
        if (held->release) held->release(held);                                                    \
        PyMem_RawFree(held);                                                                       \
    }                                                                                              \
    static PyObject *new_##kind(Struct **held) {                                                   \
        if (!(*held = PyMem_RawCalloc(1, sizeof(Struct)))) return PyErr_NoMemory();                \
        PyObject *capsule = PyCapsule_New(*held, "arrow_" #kind, destroy_##kind);                  \
        if (!capsule) PyMem_RawFree(*held);                                                        \
        return capsule;                                                                            \
    }
DEFINE_CAPSULE(schema, ArrowSchema)
DEFINE_CAPSULE(array, ArrowArray)
DEFINE_CAPSULE(array_stream, ArrowArrayStream)

static PyObject *export_schema(PyObject *Py_UNUSED(module), PyObject *result) {
    const Column *column = PyCapsule_GetPointer(result, COLUMN_CAPSULE);
    ArrowSchema *schema;
    PyObject *capsule = column ? new_schema(&schema) : NULL;
    if (capsule && !fill_schema(column, schema)) Py_SETREF(capsule, PyErr_NoMemory());
    return capsule;
}

static PyObject *export_array(PyObject *Py_UNUSED(module), PyObject *result) {
    const Column *column = PyCapsule_GetPointer(result, COLUMN_CAPSULE);
    if (!column) return NULL;
    if (chunk_count(column) != 1) return PyErr_Format(PyExc_ValueError, "not a single array");
    ArrowArray *array;
    PyObject *capsule = new_array(&array);
    if (capsule) fill_array(chunk_at(column, 0), array);
    return capsule;
}

static PyObject *export_stream(PyObject *Py_UNUSED(module), PyObject *result) {
    const Column *column = PyCapsule_GetPointer(result, COLUMN_CAPSULE);
    ArrowArrayStream *stream;
    PyObject *capsule = column ? new_array_stream(&stream) : NULL;
    if (!capsule) return NULL;
    Column *copy = column_copy(column);
    if (copy)
        *stream =
            (ArrowArrayStream){stream_schema, stream_next, stream_error, release_stream, copy};
    else
        Py_SETREF(capsule, PyErr_NoMemory());
    return capsule;
}

PyMethodDef export_functions[] = {
    {"export_schema", export_schema, METH_O, NULL},
    {"export_array", export_array, METH_O, NULL},
    {"export_stream", export_stream, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
