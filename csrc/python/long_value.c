// A long value is converted once, in blocks that stay in the cache, into a result that grows,
// widens or shrinks as needed.
//
// The result starts somewhat larger than an estimate from samples, as pages that are never written
// cost nothing. Should it fill up, a quick reading of the rest forecasts its length, which is exact
// for good input.
#include "value.h"

#include "../core/atomics.h"

enum {
    // Encoding can make twelve bytes of a character, where decoding only shrinks.
    ENCODING_BLOCK_LENGTH = 8 << 10,
    DECODING_BLOCK_LENGTH = 32 << 10,
    SAMPLE_LENGTH = 256,
    SAMPLE_SPACING = 4 << 10,
    SAMPLES_MAX = 61, // a prime, so as not to fall in step with a pattern
    // Below this, waiting to get the GIL back would cost more than the work.
    GIL_FREE_LENGTH = 256 << 10,
};

typedef struct {
    Buffer utf8; // a block of a wide source; later, a piece as code points
    Buffer piece;
} Scratch;

// One is kept for the next call, or malloc would give its pages back and ask for them again.
static void *spare_scratch;

static void return_scratch(Scratch *scratch) {
    Scratch *unwanted = pointer_swap(&spare_scratch, scratch);
    if (!unwanted) return;
    buffer_discard(&unwanted->utf8);
    buffer_discard(&unwanted->piece);
    free(unwanted);
}

typedef struct {
    const Coding *coding;
    Source source;
    bool as_text;
    size_t done; // items of the source

    Scratch *scratch;
    Span piece; // the block's result: in `scratch`, or already in its place
    TextShape shape;

    PyObject *result;
    uint8_t *data;
    int width;
    uint32_t ceiling;
    size_t length, capacity; // in code points
    bool has_forecast;       // the whole of the rest has been read for its length
} LongValue;

static PyThreadState *leave_python(const LongValue *value) {
    return value->source.length - value->done >= GIL_FREE_LENGTH ? PyEval_SaveThread() : NULL;
}

static void enter_python(PyThreadState *thread) {
    if (thread) PyEval_RestoreThread(thread);
}

static uint64_t forecast(const LongValue *value, size_t start, size_t length) {
    const Coding *coding = value->coding;
    const Source part = source_part(&value->source, start, length);
    if (coding->encodes)
        return coding->kernel->forecast_escape(&coding->rules, part.data, part.width, length);
    if (part.width) return length;
    const bool counts_characters = value->as_text && coding->route == ROUTE_UTF8;
    return coding->kernel->forecast_unescape(part.data, length, counts_characters);
}

static uint64_t first_capacity(LongValue *value) {
    const size_t length = value->source.length;
    const size_t count = smaller(length / SAMPLE_SPACING, SAMPLES_MAX);
    uint64_t total = 0;
    for (size_t i = 0; count > 1 && i < count; i++)
        total += forecast(value, length / count * i, SAMPLE_LENGTH);
    if (count <= 1 || total == count * SAMPLE_LENGTH) {
        value->has_forecast = true;
        return forecast(value, 0, length);
    }
    const uint64_t generous = total / count * (length / SAMPLE_LENGTH + 1) / 4 * 5;
    return value->coding->encodes || generous < length ? generous : length;
}

// Whether nothing changes in a source whose length does not.
static bool stays_as_it_is(const LongValue *value) {
    const Coding *coding = value->coding;
    const Span text = {value->source.data, value->source.length};
    if (!value->source.whole || value->source.width) return false;
    return coding->rules.space == ' ' || !has_byte(text, coding->encodes ? ' ' : '+');
}

// While the result is ASCII or bytes, a piece is made in its place if there is room.
static bool make_piece(LongValue *value, Span text, Fault *fault) {
    const size_t room = value->capacity - value->length;
    const bool in_place =
        value->ceiling == 0x7F && room > room_to_convert(value->coding, text.size);
    Buffer place = {
        .data = in_place ? value->data + value->length : NULL, .capacity = room, .borrowed = true};
    Buffer *out = in_place ? &place : &value->scratch->piece;
    value->scratch->piece.size = 0;
    if (!convert_text(value->coding, text, value->as_text, out, &value->shape, fault)) return false;
    if (in_place && value->shape.ceiling > 0x7F) {
        out = &value->scratch->piece;
        if (!buffer_append(out, place.data, place.size)) return fail(fault, FAULT_NO_MEMORY);
    }
    value->piece = (Span){out->data, out->size};
    return true;
}

static bool convert_block(LongValue *value, Fault *fault) {
    const Source *source = &value->source;
    const size_t rest = source->length - value->done;
    const size_t most = value->coding->encodes ? ENCODING_BLOCK_LENGTH : DECODING_BLOCK_LENGTH;
    Source block = source_part(source, value->done, smaller(rest, most));
    const bool is_bytes_of_text = value->as_text && !source->width;
    for (int i = 1; is_bytes_of_text && i < UTF8_SIZE_MAX && block.length < rest; i++)
        block.length += is_continuation(block.data[block.length]);

    uint8_t *room = NULL;
    if (block.width) room = buffer_reserve(&value->scratch->utf8, utf8_room(&block) + KERNEL_SLACK);
    if (block.width && !room) return fail(fault, FAULT_NO_MEMORY);
    Span text = read_utf8(value->coding->kernel, &block, room);
    if (text.size == HAS_SURROGATE) return fail(fault, FAULT_NEEDS_HOST);
    const size_t held =
        block.length < rest ? text.size - safe_cut(value->coding, text, value->as_text) : 0;
    text.size -= held;

    if (!make_piece(value, text, fault)) {
        fault->position +=
            is_bytes_of_text ? count_characters(source->data, value->done) : value->done;
        return false;
    }
    value->done += block.length - held;
    return true;
}

static bool piece_fits(const LongValue *value) {
    return value->shape.ceiling <= value->ceiling &&
           value->shape.length <= value->capacity - value->length;
}

static bool write_piece(LongValue *value, Fault *fault) {
    const size_t width = (size_t)value->width;
    const size_t size = value->shape.length * width;
    uint8_t *dst = value->data + value->length * width;
    value->length += value->shape.length;
    if (width == 1 && size == value->piece.size) {
        if (size && dst != value->piece.data) memcpy(dst, value->piece.data, size);
        return true;
    }
    const bool has_slack = (value->capacity - value->length) * width >= KERNEL_SLACK;
    uint8_t *points = has_slack ? dst : buffer_reserve(&value->scratch->utf8, size + KERNEL_SLACK);
    if (!points) return fail(fault, FAULT_NO_MEMORY);
    value->coding->kernel->from_utf8(value->piece.data, value->piece.size, value->width, points);
    if (!has_slack) memcpy(dst, points, size);
    return true;
}

// Writes the piece in hand and those after it, up to one that does not fit or to the end.
static bool write_pieces(LongValue *value, bool *finished, Fault *fault) {
    while (piece_fits(value)) {
        if (!write_piece(value, fault)) return false;
        *finished = value->done == value->source.length;
        if (*finished) break;
        if (!convert_block(value, fault)) return false;
    }
    return true;
}

static bool resize(LongValue *value, size_t capacity) {
    const int status = value->as_text ? PyUnicode_Resize(&value->result, (Py_ssize_t)capacity)
                                      : _PyBytes_Resize(&value->result, (Py_ssize_t)capacity);
    return status == 0;
}

// glibc maps fresh pages for any block that is larger than the largest that it has seen freed. Were
// a large result shrunk, the same call would pay for those each time, so a little room stays
// unused.
static bool cut_to_length(LongValue *value) {
    enum { MAPPED_SIZE_MIN = 120 << 10 };
    const size_t width = (size_t)value->width;
    if (value->capacity * width < MAPPED_SIZE_MIN || value->length < value->capacity / 3 * 2)
        return resize(value, value->length);
    memset(value->data + value->length * width, 0, width);
    if (value->as_text)
        ((PyASCIIObject *)value->result)->length = (Py_ssize_t)value->length;
    else
        Py_SET_SIZE(value->result, (Py_ssize_t)value->length);
    return true;
}

static bool replace_result(LongValue *value, size_t capacity) {
    PyObject *fresh = value->as_text ? PyUnicode_New((Py_ssize_t)capacity, value->ceiling)
                                     : PyBytes_FromStringAndSize(NULL, (Py_ssize_t)capacity);
    if (!fresh) return false;
    const Py_ssize_t written = (Py_ssize_t)value->length;
    const bool copied =
        !written || PyUnicode_CopyCharacters(fresh, 0, value->result, 0, written) >= 0;
    Py_XSETREF(value->result, fresh);
    return copied;
}

// A forecast that has proved short, as faults make it, gives way to a bound.
static uint64_t length_of_rest(LongValue *value) {
    const size_t rest = value->source.length - value->done;
    if (value->has_forecast) return (uint64_t)rest * (value->coding->encodes ? ESCAPE_SIZE : 1);
    value->has_forecast = true;
    PyThreadState *thread = leave_python(value);
    const uint64_t length = forecast(value, value->done, rest);
    enter_python(thread);
    return length;
}

// Makes the result ready for the piece in hand.
static bool make_room(LongValue *value, uint64_t expected) {
    const uint64_t needed = (uint64_t)value->length + value->shape.length;
    uint64_t capacity = value->result ? value->capacity : expected;
    if (needed > capacity) capacity = needed + length_of_rest(value);
    if (capacity > PY_SSIZE_T_MAX) {
        PyErr_NoMemory();
        return false;
    }
    const bool widens = value->shape.ceiling > value->ceiling;
    if (widens) value->ceiling = value->shape.ceiling;
    if (!(widens ? replace_result(value, capacity) : resize(value, capacity))) return false;

    PyObject *result = value->result;
    value->capacity = (size_t)capacity;
    value->width = width_for(value->ceiling);
    value->data = value->as_text ? PyUnicode_DATA(result) : (void *)PyBytes_AS_STRING(result);
    return true;
}

static bool fill_result(LongValue *value, bool *finished, Fault *fault) {
    PyThreadState *thread = leave_python(value);
    const bool good = write_pieces(value, finished, fault);
    enter_python(thread);
    return good;
}

static bool build_result(LongValue *value, Fault *fault) {
    PyThreadState *thread = leave_python(value);
    const uint64_t expected = first_capacity(value);
    const bool is_unchanged =
        value->has_forecast && expected == value->source.length && stays_as_it_is(value);
    // Only a decoded text needs its first block to tell how wide the result is.
    const bool is_narrow = value->coding->encodes || !value->as_text;
    bool good = is_unchanged || is_narrow || convert_block(value, fault);
    enter_python(thread);
    if (is_unchanged) {
        value->result = Py_NewRef(value->source.whole);
        return true;
    }
    bool finished = false;
    while (good && !finished) {
        if (!make_room(value, expected)) return fail(fault, FAULT_HOST_FAILED);
        good = fill_result(value, &finished, fault);
    }
    if (!good || value->length == value->capacity) return good;
    return cut_to_length(value) || fail(fault, FAULT_HOST_FAILED);
}

PyObject *convert_long(const Coding *coding, const Source *source, bool as_text, Fault *fault) {
    LongValue value = {.coding = coding, .source = *source, .as_text = as_text, .shape = {0, 0x7F}};
    value.scratch = pointer_swap(&spare_scratch, NULL);
    if (!value.scratch) value.scratch = calloc(1, sizeof(Scratch));
    if (!value.scratch) return checked(PyErr_NoMemory(), fault);
    if (!build_result(&value, fault)) Py_CLEAR(value.result);
    return_scratch(value.scratch);
    return value.result;
}
