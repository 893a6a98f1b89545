// Rows go through the kernel a batch at a time, into scratch that stays in cache, and on to the
// chunk. Only a row that the kernels cannot settle becomes a Python object.
#include "convert.h"

#include "../kernels/syntax.h"

enum {
    BATCH_ROWS = 64, // few, as one bad row has its whole batch checked row by row
    BATCH_SIZE = 16 << 10,
    GIL_FREE_SIZE = 32 << 10,
};

typedef struct {
    const Task *task;
    const ColumnType *type;
    int64_t first_row;
    bool may_have_nulls;
    Chunk *chunk;
    PyThreadState *thread; // while the GIL is released
    Buffer params, scratch, mended;
    Span rows[BATCH_ROWS];
    size_t ends[BATCH_ROWS];
    uint8_t saw[BATCH_ROWS];
} Converter;

static void enter_python(Converter *converter) {
    if (converter->thread) PyEval_RestoreThread(converter->thread);
    converter->thread = NULL;
}

static long long current_row(const Converter *converter) {
    return converter->first_row + (long long)converter->chunk->length;
}

static bool check(Converter *converter, ChunkStatus status) {
    if (status == CHUNK_OK) return true;
    enter_python(converter);
    if (status == CHUNK_NO_MEMORY)
        PyErr_NoMemory();
    else
        PyErr_Format(PyExc_ValueError, "row %lld: an Arrow view cannot hold 2 GiB or more",
                     current_row(converter));
    return false;
}

// Room for `size` bytes that each grow by up to `growth` times.
static uint8_t *room_for(Converter *converter, Buffer *buffer, size_t size, size_t growth) {
    uint8_t *room = size <= (PY_SSIZE_T_MAX - KERNEL_SLACK) / growth
                        ? buffer_reserve(buffer, size * growth + KERNEL_SLACK)
                        : NULL;
    if (!room) check(converter, CHUNK_NO_MEMORY);
    return room;
}

// Adds one row from `mended`, or a null.
static bool add_row(Converter *converter, bool is_null, size_t size) {
    if (!room_for(converter, &converter->mended, size, 1)) return false;
    if (is_null) chunk_set_null(converter->chunk, converter->chunk->length);
    return check(converter, chunk_append(converter->chunk, converter->mended.data, 0, &size, 1));
}

// Gives bytes or None. May decline.
static PyObject *try_cell(const Converter *converter, Span row) {
    bool is_text = converter->type->is_text;
    PyObject *value =
        is_text ? PyUnicode_FromStringAndSize((const char *)row.data, (Py_ssize_t)row.size)
                : new_narrow(row.data, row.size, false);
    if (value) Py_SETREF(value, try_row(converter->task, value));
    if (value && value != Py_None && is_text) Py_SETREF(value, PyUnicode_AsUTF8String(value));
    if (!value) decline_on(PyExc_UnicodeError);
    return value;
}

static PyObject *rescue_cell(const Converter *converter, Span row) {
    PyObject *args =
        Py_BuildValue("Oy#OL", converter->task->object, row.data, (Py_ssize_t)row.size,
                      converter->type->is_text ? Py_True : Py_False, current_row(converter));
    if (args)
        Py_SETREF(args, PyObject_VectorcallMethod(converter->task->state->names[NAME_rescue_cell],
                                                  &PyTuple_GET_ITEM(args, 0), 4, NULL));
    if (args && args != Py_None && !PyBytes_CheckExact(args))
        Py_SETREF(args, PyErr_Format(PyExc_TypeError, "expected bytes or None"));
    return args;
}

static bool add_by_python(Converter *converter, Span row) {
    if (!row.data) return add_row(converter, true, 0);
    // Handing the GIL back after each of many such rows would starve this thread, so it is kept
    // until the batch ends.
    enter_python(converter);
    PyObject *result = try_cell(converter, row);
    if (!result && (PyErr_Occurred() || !(result = rescue_cell(converter, row)))) return false;
    size_t size = result == Py_None ? 0 : (size_t)PyBytes_GET_SIZE(result);
    uint8_t *room = room_for(converter, &converter->mended, size, 1);
    if (room && size) memcpy(room, PyBytes_AS_STRING(result), size);
    bool added = room && add_row(converter, result == Py_None, size);
    Py_DECREF(result);
    return added;
}

// Adds a row in which the kernel met a fault. `value` is the part of `row` that is decoded.
static bool add_mended(Converter *converter, Span row, Span value) {
    const Config *config = converter->task->config;
    if (config->policy == ERRORS_NULL) return add_row(converter, true, 0);
    uint8_t *room = room_for(converter, &converter->mended, value.size, 1);
    size_t size;
    TextShape shape;
    if (!room) return false;
    return unescape_checked(config, value, converter->type->is_text, room, &size, &shape)
               ? add_row(converter, false, size)
               : add_by_python(converter, row);
}

// Adds rows `from` to `to` of the batch as the kernel wrote them.
static bool add_converted(Converter *converter, const Span *values, size_t from, size_t to) {
    uint64_t nulls = 0;
    for (size_t i = to; converter->may_have_nulls && i > from; i--)
        nulls = nulls << 1 | !values[i - 1].data;
    for (; nulls; nulls &= nulls - 1)
        chunk_set_null(converter->chunk, converter->chunk->length + lowest_one(nulls));
    return check(converter, chunk_append(converter->chunk, converter->scratch.data,
                                         from ? converter->ends[from - 1] : 0,
                                         converter->ends + from, to - from));
}

// Whether rows `from` to `to` of the batch, in which the kernel saw `saw`, are free of faults.
static bool are_clean(Converter *converter, size_t from, size_t to, unsigned saw) {
    const Config *config = converter->task->config;
    if (saw & SAW_STRAY && refuses_strays(config)) return false;
    if (!(saw & SAW_NON_ASCII) || !converter->type->is_text) return true;
    uint8_t *text = converter->scratch.data;
    size_t start = from ? converter->ends[from - 1] : 0, end = converter->ends[to - 1];
    // Rows that are UTF-8 together are so one by one, unless one starts inside a sequence.
    bool split = false;
    for (size_t i = from; i + 1 < to; i++)
        split |= (converter->ends[i] < end) & is_continuation(text[converter->ends[i]]);
    return !split && config->kernel->measure_utf8(text + start, end - start).ceiling;
}

static bool convert_batch(Converter *converter, size_t count, size_t size) {
    const Task *task = converter->task;
    const Kernel *kernel = task->config->kernel;
    const Rules *rules = &task->config->rules;
    Span found[BATCH_ROWS], *values = converter->rows;
    if (task->finds_param) {
        uint8_t *room = room_for(converter, &converter->params, size, 1);
        if (!room) return false;
        kernel->find_params(&task->param, converter->rows, count, room, values = found);
    }
    bool encodes = task->direction == ENCODE;
    uint8_t *dst = room_for(converter, &converter->scratch, size, encodes ? ESCAPE_SIZE : 1);
    if (!dst) return false;
    uint8_t saw = 0;
    if (encodes)
        kernel->escape_rows(rules, values, count, dst, converter->ends);
    else
        kernel->unescape_rows(rules, values, count, dst, converter->ends, converter->saw);
    for (size_t i = 0; i < count; i++) saw |= converter->saw[i]; // all zero in encoding

    size_t from = 0;
    for (size_t i = are_clean(converter, 0, count, saw) ? count : 0; i < count; i++) {
        if (are_clean(converter, i, i + 1, converter->saw[i])) continue;
        if (!add_converted(converter, values, from, i) ||
            !add_mended(converter, converter->rows[i], values[i]))
            return false;
        from = i + 1;
    }
    return add_converted(converter, values, from, count);
}

static bool convert_rows(Converter *converter, const ArrowArray *array, bool is_large) {
    const Config *config = converter->task->config;
    bool on_kernels = config && !(config->charset && converter->type->is_text);
    for (int64_t done = 0; done < array->length;) {
        if (on_kernels && is_large && !converter->thread) converter->thread = PyEval_SaveThread();
        size_t most = (size_t)Py_MIN(array->length - done, (int64_t)BATCH_ROWS), count = 0,
               size = 0;
        if (!read_rows(converter->type, array, done, most, converter->rows)) {
            enter_python(converter);
            PyErr_Format(PyExc_ValueError, "the Arrow array is malformed at or after row %lld",
                         current_row(converter));
            return false;
        }
        while (count < most && size < BATCH_SIZE) size += converter->rows[count++].size;
        if (on_kernels && !convert_batch(converter, count, size)) return false;
        for (size_t i = 0; !on_kernels && i < count; i++)
            if (!add_by_python(converter, converter->rows[i])) return false;
        if (!on_kernels && PyErr_CheckSignals() < 0) return false;
        done += (int64_t)count;
    }
    return true;
}

Chunk *convert_array(const Task *task, const ColumnType *type, const ArrowArray *array,
                     int64_t first_row) {
    if (!fits_type(type, array))
        return PyErr_Format(PyExc_ValueError, "the Arrow array does not match its type"), NULL;
    size_t size = estimate_size(type, array);
    // Pages that are never written cost nothing, so guess high.
    size_t expected = task->direction == ENCODE ? size + size / 2 : size;
    Converter converter = {.task = task, .type = type, .first_row = first_row};
    converter.may_have_nulls = task->finds_param || may_have_nulls(type, array);
    if ((uint64_t)array->length < PY_SSIZE_T_MAX)
        converter.chunk = chunk_new(type->layout, (size_t)array->length, expected);
    if (!converter.chunk) return PyErr_NoMemory(), NULL;

    bool converted = convert_rows(&converter, array, size >= GIL_FREE_SIZE);
    buffer_free(&converter.params);
    buffer_free(&converter.scratch);
    buffer_free(&converter.mended);
    enter_python(&converter);
    if (converted) return converter.chunk;
    chunk_release(converter.chunk);
    return NULL;
}
