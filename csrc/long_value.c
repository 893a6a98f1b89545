// A long value, in two passes over cache-sized blocks, so that the result is allocated once and at
// its exact size. The first pass turns each block into a piece of UTF-8 and measures it; the second
// writes the pieces out. Those that did not fit the stage between the passes are made again.
#include "buffer.h"
#include "kernels/syntax.h"
#include "value.h"

enum {
    BLOCK_LENGTH = 8192,
    BLOCK_LENGTH_MAX = BLOCK_LENGTH + ESCAPE_SIZE * (UTF8_SIZE_MAX - 1), // see block_end
    STAGE_SIZE = 768 << 10,
    STAGED_PIECES_MAX = 256,
    // Below this, waiting to get the GIL back would cost more than the work.
    GIL_FREE_LENGTH = 256 << 10,
};

typedef struct {
    Span utf8;
    TextShape shape; // of what it adds to the result
} Piece;

typedef struct {
    const Config *config;
    Direction direction;
    Source source;
    bool as_text;

    uint8_t *spare; // a block's UTF-8 before unescaping, or a piece's result before copying
    uint8_t *stage;
    size_t stage_size; // after it comes room for one more piece
    Piece staged[STAGED_PIECES_MAX];
    size_t staged_count, staged_end;

    uint64_t length; // of the result
    uint32_t ceiling;
    bool changed;
} Job;

// The character at `index` if it is ASCII, else 0.
static uint8_t ascii_at(const Source *source, size_t index) {
    if (index >= source->length) return 0;
    Py_UCS4 point = PyUnicode_READ(item_size(source), source->data, (Py_ssize_t)index);
    return point < 0x80 ? (uint8_t)point : 0;
}

// Ends a block where it splits neither an escape nor the escapes of one character.
static size_t block_end(const Source *source, size_t start) {
    if (source->length - start <= BLOCK_LENGTH) return source->length;
    size_t end = start + BLOCK_LENGTH;
    end -= ascii_at(source, end - 1) == '%' ? 1 : ascii_at(source, end - 2) == '%' ? 2 : 0;
    for (int i = 1; i < UTF8_SIZE_MAX && ascii_at(source, end) == '%'; i++) {
        if (!is_continuation(hex_pair(ascii_at(source, end + 1), ascii_at(source, end + 2)))) break;
        end += ESCAPE_SIZE;
    }
    return end;
}

static bool has_byte(Span span, uint8_t byte) { return memchr(span.data, byte, span.size) != NULL; }

// Whether a space is to become a '+', or the other way round.
static bool has_swap(const Job *job, Span utf8) {
    return job->config->rules.space == '+' && has_byte(utf8, job->direction == ENCODE ? ' ' : '+');
}

// Makes the piece for the block at `*at`, in `room` if it needs any, and moves `*at` on.
static bool make_piece(Job *job, size_t *at, uint8_t *room, Piece *piece) {
    const Config *config = job->config;
    Source block = source_part(&job->source, *at, block_end(&job->source, *at) - *at);
    *at += block.length;

    Span utf8;
    if (!read_utf8(config->kernel, &block, job->direction == ENCODE ? room : job->spare, &utf8))
        return false;
    if (job->direction == ENCODE) {
        // What is measured must be what is written.
        if (block.may_change) utf8.data = memcpy(room, utf8.data, utf8.size);
        size_t size = config->kernel->escaped_size(&config->rules, utf8.data, utf8.size);
        *piece = (Piece){utf8, {size, 0x7F}};
    } else if (!job->as_text && !block.width && !has_byte(utf8, '%') && !has_swap(job, utf8)) {
        *piece = (Piece){utf8, {utf8.size, 0x7F}};
    } else {
        piece->utf8.data = room;
        if (!unescape_checked(config, utf8, job->as_text, room, &piece->utf8.size, &piece->shape))
            return false;
    }
    job->changed = job->changed || piece->shape.length != block.length || has_swap(job, utf8);
    return true;
}

static bool measure(Job *job) {
    size_t used = 0;
    for (size_t at = 0; at < job->source.length;) {
        bool staging = used < job->stage_size && job->staged_count < STAGED_PIECES_MAX;
        uint8_t *room = job->stage + (staging ? used : job->stage_size);
        Piece piece;
        if (!make_piece(job, &at, room, &piece)) return false;
        job->length += piece.shape.length;
        job->ceiling |= piece.shape.ceiling;
        if (piece.utf8.data == room) used += staging ? piece.utf8.size : 0;
        if (staging && used <= job->stage_size) {
            job->staged[job->staged_count++] = piece;
            job->staged_end = at;
        }
    }
    return true;
}

typedef struct {
    uint8_t *at, *end;
    int width;
} Output;

static bool write_piece(const Job *job, const Piece *piece, Output *output) {
    const Config *config = job->config;
    size_t size = piece->shape.length * (size_t)output->width;
    size_t room = (size_t)(output->end - output->at);
    if (size > room) return false;
    if (size == piece->utf8.size && output->width == 1 &&
        (job->direction == DECODE || !has_swap(job, piece->utf8))) {
        memcpy(output->at, piece->utf8.data, size);
    } else {
        uint8_t *dst = room - size >= KERNEL_SLACK ? output->at : job->spare;
        if (job->direction == ENCODE)
            config->kernel->escape(&config->rules, piece->utf8.data, piece->utf8.size, dst);
        else
            config->kernel->from_utf8(piece->utf8.data, piece->utf8.size, output->width, dst);
        if (dst != output->at) memcpy(output->at, dst, size);
    }
    output->at += size;
    return true;
}

// Fails if the source is no longer what was measured.
static bool write_result(Job *job, Output *output) {
    for (size_t i = 0; i < job->staged_count; i++) write_piece(job, &job->staged[i], output);
    for (size_t at = job->staged_end; at < job->source.length;) {
        Piece piece;
        if (!make_piece(job, &at, job->stage, &piece) || !write_piece(job, &piece, output))
            return false;
    }
    return output->at == output->end;
}

static PyThreadState *leave_python(const Job *job) {
    return job->source.length >= GIL_FREE_LENGTH ? PyEval_SaveThread() : NULL;
}

static void enter_python(PyThreadState *thread) {
    if (thread) PyEval_RestoreThread(thread);
}

static PyObject *convert_snapshot(const Job *job) {
    PyObject *copy = new_narrow(job->source.data, job->source.length, false);
    if (copy) Py_SETREF(copy, convert_buffer(job->config, job->direction, copy, job->as_text));
    return copy;
}

static PyObject *run(Job *job) {
    PyThreadState *thread = leave_python(job);
    bool valid = measure(job);
    enter_python(thread);
    if (!valid) return NULL;
    if (!job->changed && job->source.whole) return Py_NewRef(job->source.whole);
    if (job->length > PY_SSIZE_T_MAX) return PyErr_NoMemory();

    Py_ssize_t length = (Py_ssize_t)job->length;
    PyObject *result = job->as_text ? PyUnicode_New(length, job->ceiling)
                                    : PyBytes_FromStringAndSize(NULL, length);
    if (!result) return NULL;
    int width = job->as_text ? (int)PyUnicode_KIND(result) : 1;
    uint8_t *data = job->as_text ? PyUnicode_DATA(result) : (void *)PyBytes_AS_STRING(result);
    Output output = {data, data + length * width, width};
    prefer_huge_pages(data, (size_t)(output.end - data));

    thread = leave_python(job);
    bool written = write_result(job, &output);
    enter_python(thread);
    if (written) return result;
    Py_DECREF(result);
    return convert_snapshot(job);
}

PyObject *convert_long(const Config *config, Direction direction, const Source *source,
                       bool as_text) {
    const size_t growth = source->width == 4 ? 4 : (size_t)source->width + 1; // into UTF-8
    const size_t block_length = Py_MIN(source->length, (size_t)BLOCK_LENGTH_MAX);
    const size_t piece_room = growth * block_length + KERNEL_SLACK;
    const size_t spare_room = Py_MAX(ESCAPE_SIZE * growth, 4u) * block_length + KERNEL_SLACK;
    const bool read_in_place = direction == ENCODE && !source->width && !source->may_change;

    Job job; // not zeroed as a whole: `staged` is large
    job.config = config, job.direction = direction, job.source = *source, job.as_text = as_text;
    job.staged_count = job.staged_end = job.length = job.ceiling = job.changed = 0;
    job.stage_size = read_in_place ? 1 : growth * Py_MIN(source->length, STAGE_SIZE / growth);
    job.spare = PyMem_Malloc(spare_room + job.stage_size + piece_room);
    if (!job.spare) return PyErr_NoMemory();
    job.stage = job.spare + spare_room;
    PyObject *result = run(&job);
    PyMem_Free(job.spare);
    return result;
}
