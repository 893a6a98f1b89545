// One value, from Python object to Python object. The short paths are inline, as a short value
// costs little more than the calls around it.
//
// A function that *declines* returns NULL with no exception set: the input is bad or rare, and
// the caller hands it to Python.
#ifndef URLCODEC_VALUE_H
#define URLCODEC_VALUE_H

#include "module.h"

typedef enum { ENCODE, DECODE } Direction;

// What decoding does about bad escapes.
typedef enum { ERRORS_STRICT, ERRORS_NULL, ERRORS_KEEP, ERRORS_REPLACE, ERRORS_HANDLER } Policy;

typedef struct {
    const Kernel *kernel;
    Rules rules;
    Policy policy;
    const char *charset;       // NULL for UTF-8
    const char *encode_errors; // the handlers for Python's own codecs
    const char *decode_errors;
    bool ascii_is_itself; // in `charset`
    bool shifts;          // `charset` has shift states, in which '%' is part of other characters
} Config;

typedef struct {
    const uint8_t *data;
    size_t length;
    int width;       // bytes in a code point, or 0 if `data` is bytes, ASCII or UTF-8
    bool may_change; // another thread can write to `data`
    PyObject *whole; // what to return if nothing changes, or NULL
} Source;

// The most UTF-8 that the short paths hold on the stack.
enum { SHORT_SIZE = 2048, SHORT_ESCAPED_ROOM = ESCAPE_SIZE * SHORT_SIZE + KERNEL_SLACK };

ALWAYS_INLINE Source text_source(PyObject *text) {
    return (Source){PyUnicode_DATA(text), (size_t)PyUnicode_GET_LENGTH(text),
                    PyUnicode_IS_ASCII(text) ? 0 : (int)PyUnicode_KIND(text), false, text};
}

ALWAYS_INLINE Source bytes_source(PyObject *bytes) {
    return (Source){(const uint8_t *)PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes), 0,
                    false, bytes};
}

ALWAYS_INLINE Source span_source(Span span) {
    return (Source){span.data, span.size, 0, false, NULL};
}

ALWAYS_INLINE int item_size(const Source *source) { return source->width ? source->width : 1; }

ALWAYS_INLINE Source source_part(const Source *source, size_t offset, size_t length) {
    return (Source){source->data + offset * (size_t)item_size(source), length, source->width,
                    source->may_change, NULL};
}

// An exact str whose buffer can be read: before 3.12, one from the old C API may have none yet.
ALWAYS_INLINE bool is_plain_text(PyObject *object) {
#if PY_VERSION_HEX < 0x030C0000
    return PyUnicode_CheckExact(object) && PyUnicode_IS_READY(object);
#else
    return PyUnicode_CheckExact(object);
#endif
}

ALWAYS_INLINE bool is_plain_value(PyObject *object) {
    return is_plain_text(object) || PyBytes_CheckExact(object);
}

// Turns a failure with an exception of this class into declining, and says whether it did.
static inline bool decline_on(PyObject *exception) {
    bool matches = PyErr_Occurred() && PyErr_ExceptionMatches(exception);
    if (matches) PyErr_Clear();
    return matches;
}

ALWAYS_INLINE bool is_short(const Source *source) {
    return source->length <= (source->width ? SHORT_SIZE / UTF8_SIZE_MAX : SHORT_SIZE);
}

ALWAYS_INLINE bool refuses_strays(const Config *config) {
    return config->policy == ERRORS_STRICT || config->policy == ERRORS_NULL;
}

ALWAYS_INLINE bool repairs(const Config *config) {
    return config->policy == ERRORS_KEEP || config->policy == ERRORS_REPLACE;
}

// A str of ASCII, or bytes.
ALWAYS_INLINE PyObject *new_narrow(const uint8_t *data, size_t size, bool as_text) {
    if (!as_text) return PyBytes_FromStringAndSize((const char *)data, (Py_ssize_t)size);
    PyObject *text = PyUnicode_New((Py_ssize_t)size, 0x7F);
    if (text) memcpy((PyASCIIObject *)text + 1, data, size);
    return text;
}

// Points `utf8` at the source as UTF-8, transcoding into `room` if need be. Fails on a surrogate.
ALWAYS_INLINE bool read_utf8(const Kernel *kernel, const Source *source, uint8_t *room,
                             Span *utf8) {
    if (!source->width) return *utf8 = (Span){source->data, source->length}, true;
    *utf8 = (Span){room, kernel->to_utf8(source->data, source->width, source->length, room)};
    return utf8->size != HAS_SURROGATE;
}

// Unescapes `src` into `dst` under the policy, and gives the size and shape. Fails on bad input.
ALWAYS_INLINE bool unescape_checked(const Config *config, Span src, bool as_text, uint8_t *dst,
                                    size_t *size, TextShape *shape) {
    const Kernel *kernel = config->kernel;
    Unescaped result = kernel->unescape(&config->rules, src.data, src.size, dst);
    *size = result.size;
    *shape = (TextShape){result.size, 0x7F};
    if (result.saw & SAW_STRAY && refuses_strays(config)) return false;
    if (!as_text || !(result.saw & SAW_NON_ASCII)) return true;
    *shape = kernel->measure_utf8(dst, *size);
    if (!shape->ceiling && repairs(config)) {
        *size = unescape_repairing(kernel, &config->rules, src.data, src.size,
                                   config->policy == ERRORS_REPLACE, dst);
        *shape = kernel->measure_utf8(dst, *size);
    }
    return shape->ceiling != 0;
}

// A result of the source's size differs from it only where a space and a '+' changed places.
ALWAYS_INLINE bool is_unchanged(const Config *config, const Source *source, const uint8_t *result,
                                size_t size) {
    return size == source->length && source->whole && !source->width &&
           (config->rules.space == ' ' || memcmp(result, source->data, size) == 0);
}

// Escapes a short source into SHORT_ESCAPED_ROOM bytes. Gives a size, or HAS_SURROGATE.
ALWAYS_INLINE size_t escape_short(const Config *config, const Source *source, uint8_t *dst) {
    uint8_t room[SHORT_SIZE + KERNEL_SLACK];
    Span utf8;
    if (!read_utf8(config->kernel, source, room, &utf8)) return HAS_SURROGATE;
    return config->kernel->escape(&config->rules, utf8.data, utf8.size, dst);
}

PyObject *convert_long(const Config *, Direction, const Source *, bool as_text);
PyObject *new_wide(const Kernel *, const uint8_t *utf8, size_t size, TextShape shape);

// Encodes as UTF-8, whatever the charset. Declines a surrogate.
ALWAYS_INLINE PyObject *encode_source(const Config *config, const Source *source, bool as_text) {
    if (!is_short(source)) return convert_long(config, ENCODE, source, as_text);
    uint8_t result[SHORT_ESCAPED_ROOM];
    size_t size = escape_short(config, source, result);
    if (size == HAS_SURROGATE) return NULL;
    if (is_unchanged(config, source, result, size)) return Py_NewRef(source->whole);
    return new_narrow(result, size, as_text);
}

// Decodes as UTF-8, whatever the charset. Declines a surrogate, and faults that it cannot repair.
ALWAYS_INLINE PyObject *decode_source(const Config *config, const Source *source, bool as_text) {
    if (!is_short(source)) return convert_long(config, DECODE, source, as_text);
    uint8_t room[SHORT_SIZE + KERNEL_SLACK], result[SHORT_SIZE + KERNEL_SLACK];
    Span utf8;
    size_t size;
    TextShape shape;
    if (!read_utf8(config->kernel, source, room, &utf8) ||
        !unescape_checked(config, utf8, as_text, result, &size, &shape))
        return NULL;
    if (shape.ceiling > 0x7F) return new_wide(config->kernel, result, size, shape);
    if (is_unchanged(config, source, result, size)) return Py_NewRef(source->whole);
    return new_narrow(result, size, as_text);
}

ALWAYS_INLINE PyObject *convert_source(const Config *config, Direction direction,
                                       const Source *source, bool as_text) {
    return direction == ENCODE ? encode_source(config, source, as_text)
                               : decode_source(config, source, as_text);
}

// Other character sets and error handlers, by way of Python's codecs. Both may decline.
PyObject *encode_by_codec(const Config *, PyObject *text);
PyObject *decode_by_codec(const Config *, PyObject *text);

ALWAYS_INLINE bool has_character(PyObject *text, Py_UCS4 character) {
    return PyUnicode_FindChar(text, character, 0, PyUnicode_GET_LENGTH(text), 1) >= 0;
}

ALWAYS_INLINE bool has_nothing_to_decode(const Config *config, PyObject *text) {
    return !has_character(text, '%') && (config->rules.space == ' ' || !has_character(text, '+'));
}

// Converts a plain str under the whole of `config`. May decline.
ALWAYS_INLINE PyObject *convert_text(const Config *config, Direction direction, PyObject *text) {
    Source source = text_source(text);
    if (direction == DECODE && (source.width || !is_short(&source)) &&
        has_nothing_to_decode(config, text))
        return Py_NewRef(text);
    if (!config->charset || (direction == ENCODE && !source.width && config->ascii_is_itself)) {
        PyObject *result = convert_source(config, direction, &source, true);
        if (result || PyErr_Occurred()) return result;
    }
    return direction == ENCODE ? encode_by_codec(config, text) : decode_by_codec(config, text);
}

PyObject *decode_part_as_text(const Config *, Span part);

// Decodes part of a text that is held as UTF-8, under the whole of `config`. May decline.
ALWAYS_INLINE PyObject *decode_utf8_part(const Config *config, Span part) {
    Source source = span_source(part);
    PyObject *result = config->charset ? NULL : decode_source(config, &source, true);
    return result || PyErr_Occurred() ? result : decode_part_as_text(config, part);
}

// Reads a one-dimensional, contiguous buffer of bytes, and fails with no exception on any other
// object. The caller releases `view` if it has an `obj`.
bool open_buffer(PyObject *buffer, Py_buffer *view, Source *source);

// Declines what open_buffer fails on.
PyObject *convert_buffer(const Config *, Direction, PyObject *buffer, bool as_text);

// Converts a plain str to str, or a buffer to bytes. Declines any other object.
ALWAYS_INLINE PyObject *convert_object(const Config *config, Direction direction, PyObject *value) {
    return is_plain_text(value) ? convert_text(config, direction, value)
                                : convert_buffer(config, direction, value, false);
}

#endif
