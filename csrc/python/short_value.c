// A short value goes through the stack, and its result is allocated once.
#include "value.h"

// A result of the source's size differs from it only where a space and a '+' changed places, or in
// the case of an escape.
ALWAYS_INLINE PyObject *narrow_result(const Coding *coding, const Source *source, Span result,
                                      bool as_text, Fault *fault) {
    if (result.size == source->length && source->whole && !source->width) {
        const bool may_differ = coding->rules.space != ' ' || coding->normalizes;
        if (!may_differ || memcmp(result.data, source->data, result.size) == 0)
            return Py_NewRef(source->whole);
    }
    return checked(new_narrow(result, as_text), fault);
}

NEVER_INLINE static PyObject *encode_in_steps(const Coding *coding, Source source, Span utf8,
                                              bool as_text, Buffer *out, Fault *fault) {
    TextShape shape;
    PyObject *result = NULL;
    if (convert_text(coding, utf8, as_text, out, &shape, fault))
        result = narrow_result(coding, &source, (Span){out->data, out->size}, as_text, fault);
    buffer_free(out);
    return result;
}

ALWAYS_INLINE PyObject *encode_short(const Coding *coding, const Source *source, bool as_text,
                                     Fault *fault) {
    uint8_t room[SHORT_SIZE + KERNEL_SLACK];
    uint8_t escaped[ESCAPE_SIZE * SHORT_SIZE + KERNEL_SLACK];
    const Span utf8 = read_utf8(coding->kernel, source, room);
    if (rarely(utf8.size == HAS_SURROGATE)) {
        fail(fault, FAULT_NEEDS_HOST);
        return NULL;
    }
    if (rarely(!only_needs_escaping(coding, utf8, as_text))) {
        Buffer out = {.data = escaped, .capacity = sizeof escaped, .borrowed = true};
        return encode_in_steps(coding, *source, utf8, as_text, &out, fault);
    }
    const size_t size = coding->kernel->escape(&coding->rules, utf8.data, utf8.size, escaped);
    return narrow_result(coding, source, (Span){escaped, size}, as_text, fault);
}

ALWAYS_INLINE PyObject *new_wide(const Kernel *kernel, Span utf8, TextShape shape) {
    // The kernel writes past its result, and a str has no room for that.
    union {
        uint16_t ucs2[SHORT_SIZE];
        uint32_t ucs4[SHORT_SIZE + KERNEL_SLACK / sizeof(uint32_t)];
    } points;
    const int width = width_for(shape.ceiling);
    kernel->from_utf8(utf8.data, utf8.size, width, &points);
    PyObject *text = PyUnicode_New((Py_ssize_t)shape.length, shape.ceiling);
    if (text) memcpy((PyCompactUnicodeObject *)text + 1, &points, shape.length * (size_t)width);
    return text;
}

ALWAYS_INLINE PyObject *decode_short(const Coding *coding, const Source *source, bool as_text,
                                     Fault *fault) {
    uint8_t room[SHORT_SIZE + KERNEL_SLACK];
    uint8_t plain[SHORT_SIZE + KERNEL_SLACK];
    const Span utf8 = read_utf8(coding->kernel, source, room);
    if (rarely(utf8.size == HAS_SURROGATE)) {
        fail(fault, FAULT_NEEDS_HOST);
        return NULL;
    }
    Converted converted;
    if (!decode_text(coding, utf8, as_text, plain, &converted, fault)) return NULL;
    const Span result = {plain, converted.size};
    if (converted.shape.ceiling == 0x7F)
        return narrow_result(coding, source, result, as_text, fault);
    return checked(new_wide(coding->kernel, result, converted.shape), fault);
}

ALWAYS_INLINE bool is_short(const Source *source) {
    return source->length <= (source->width ? SHORT_SIZE / UTF8_SIZE_MAX : SHORT_SIZE);
}

NEVER_INLINE PyObject *convert_source(const Coding *coding, const Source *source, bool as_text,
                                      Fault *fault) {
    if (rarely(!is_short(source))) return convert_long(coding, source, as_text, fault);
    return coding->encodes ? encode_short(coding, source, as_text, fault)
                           : decode_short(coding, source, as_text, fault);
}

static bool has_nothing_to_decode(const Coding *coding, PyObject *text) {
    return !has_character(text, '%') && (coding->rules.space == ' ' || !has_character(text, '+'));
}

NEVER_INLINE static PyObject *convert_unusual_str(const Coding *coding, PyObject *text,
                                                  Fault *fault) {
    const Source source = text_source(text);
    if (source.width && !coding->encodes && has_nothing_to_decode(coding, text))
        return Py_NewRef(text);
    return convert_source(coding, &source, true, fault);
}

// The commonest calls get copies of their own, in which the source stays in registers.
NEVER_INLINE PyObject *encode_str(const Coding *coding, PyObject *text, Fault *fault) {
    const Source source = text_source(text);
    if (rarely(!is_short(&source))) return convert_unusual_str(coding, text, fault);
    return encode_short(coding, &source, true, fault);
}

NEVER_INLINE PyObject *decode_str(const Coding *coding, PyObject *text, Fault *fault) {
    const Source source = text_source(text);
    if (rarely(source.width || !is_short(&source))) return convert_unusual_str(coding, text, fault);
    return decode_short(coding, &source, true, fault);
}
