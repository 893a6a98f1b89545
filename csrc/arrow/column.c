// Runs a task over a whole Arrow column, given as the capsules of an array or of a stream. The
// capsules go on owning their structs; what a stream hands out is released here.
#include "convert.h"
#include "export.h"

typedef struct {
    Task task;
    ColumnType type;
    Column *column;
    int64_t rows;
} Job;

static bool start(Job *job, const ArrowSchema *schema) {
    if (read_column_type(schema, &job->type) < 0) return false;
    job->column = column_new(schema->name ? schema->name : "");
    return job->column || PyErr_NoMemory();
}

static bool add(Job *job, const ArrowArray *array) {
    Chunk *chunk = convert_array(&job->task, &job->type, array, job->rows);
    if (!chunk) return false;
    job->rows += array->length;
    bool added = column_add(job->column, chunk) || PyErr_NoMemory();
    chunk_release(chunk);
    return added;
}

// A column has one type, so if one chunk outgrew 32-bit offsets, all are widened.
static bool finish(Job *job) {
    Layout layout = job->type.layout;
    size_t count = chunk_count(job->column);
    for (size_t i = 0; i < count; i++)
        if (chunk_at(job->column, i)->layout == LAYOUT_OFFSETS64) layout = LAYOUT_OFFSETS64;
    for (size_t i = 0; i < count; i++) {
        Chunk *chunk = chunk_at(job->column, i);
        if ((chunk->layout != layout && !chunk_widen(chunk)) || !chunk_finish(chunk))
            return PyErr_NoMemory();
    }
    job->column->format = ARROW_FORMATS[layout][job->type.is_text];
    return true;
}

static bool already_released(void) {
    return PyErr_Format(PyExc_ValueError, "the Arrow data has already been consumed");
}

static bool stream_failed(ArrowArrayStream *stream, int code) {
    const char *message = stream->get_last_error(stream);
    return PyErr_Format(code == ENOMEM ? PyExc_MemoryError : PyExc_OSError,
                        "the Arrow stream failed with error %d: %s", code, message ? message : "");
}

// A producer's callback may run Python code, which must not see an exception of ours.
#define RELEASE(held)                                                                              \
    do {                                                                                           \
        PyObject *type, *value, *traceback;                                                        \
        PyErr_Fetch(&type, &value, &traceback);                                                    \
        (held).release(&(held));                                                                   \
        PyErr_Restore(type, value, traceback);                                                     \
    } while (0)

static bool read_stream(Job *job, PyObject *capsule) {
    ArrowArrayStream *stream = PyCapsule_GetPointer(capsule, "arrow_array_stream");
    if (!stream) return false;
    if (!stream->release) return already_released();
    ArrowSchema schema;
    int code;
    // A producer may wait on threads of its own that need the GIL.
    Py_BEGIN_ALLOW_THREADS
    code = stream->get_schema(stream, &schema);
    Py_END_ALLOW_THREADS
    if (code) return stream_failed(stream, code);
    bool good = start(job, &schema);
    RELEASE(schema);
    while (good) {
        ArrowArray array;
        Py_BEGIN_ALLOW_THREADS
        code = stream->get_next(stream, &array);
        Py_END_ALLOW_THREADS
        if (code) return stream_failed(stream, code);
        if (!array.release) return true;
        good = add(job, &array) && PyErr_CheckSignals() == 0;
        RELEASE(array);
    }
    return false;
}

static bool read_array(Job *job, PyObject *schema_capsule, PyObject *array_capsule) {
    const ArrowSchema *schema = PyCapsule_GetPointer(schema_capsule, "arrow_schema");
    const ArrowArray *array = schema ? PyCapsule_GetPointer(array_capsule, "arrow_array") : NULL;
    if (!array) return false;
    if (!schema->release || !array->release) return already_released();
    return start(job, schema) && add(job, array);
}

static PyObject *convert_column(PyObject *module, PyObject *args) {
    PyObject *task, *first, *second = NULL;
    Job job = {.column = NULL};
    if (!PyArg_ParseTuple(args, "OO|O", &task, &first, &second) ||
        read_task(module, task, &job.task) < 0)
        return NULL;
    if ((second ? read_array(&job, first, second) : read_stream(&job, first)) && finish(&job))
        return column_capsule(job.column);
    if (job.column) column_free(job.column);
    return NULL;
}

PyMethodDef column_functions[] = {
    {"convert_column", convert_column, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
