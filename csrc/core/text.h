// One value, from bytes to bytes. Text is UTF-8 on the way in and out. This is the one place in C
// that follows a coding's route.
#ifndef URLCODEC_TEXT_H
#define URLCODEC_TEXT_H

#include "buffer.h"
#include "fault.h"
#include "plan.h"

typedef struct {
    size_t size;
    TextShape shape;
} Converted;

// The room that convert_text asks for. What one step hands to the next lies after the result's own.
ALWAYS_INLINE size_t room_to_convert(const Coding *coding, size_t size) {
    if (!coding->encodes) return size + KERNEL_SLACK;
    const size_t most = times(size, ESCAPE_SIZE) + KERNEL_SLACK;
    return coding->normalizes || coding->route != ROUTE_UTF8 ? times(most, 3) : most;
}

// Appends the result to `out`, and leaves KERNEL_SLACK bytes of room after it.
bool convert_text(const Coding *, Span src, bool is_text, Buffer *out, TextShape *, Fault *);

// How much of `src` can be converted by itself, whatever follows it. The rest is ASCII. Not for
// text on ROUTE_CODEC, whose state only the host knows.
size_t safe_cut(const Coding *, Span src, bool is_text);

// Whether the kernel's escaping is all that `src` needs.
ALWAYS_INLINE bool only_needs_escaping(const Coding *coding, Span src, bool is_text) {
    if (coding->normalizes) return false;
    return coding->route == ROUTE_UTF8 || !is_text || coding->kernel->is_ascii(src.data, src.size);
}

ALWAYS_INLINE bool is_utf8(const Kernel *kernel, Span text) {
    return kernel->is_ascii(text.data, text.size) ||
           kernel->measure_utf8(text.data, text.size).ceiling;
}

bool has_hidden_control(Span utf8);

// Whether `result`, which the kernel unescaped from `src`, is final. If so, gives its shape.
ALWAYS_INLINE bool is_fully_decoded(const Coding *coding, Span src, bool is_text, Span result,
                                    unsigned saw, TextShape *shape) {
    *shape = (TextShape){result.size, 0x7F};
    if (saw & SAW_STRAY && coding->policy == POLICY_STRICT) return false;
    if (!is_text) return true;
    if (rarely(coding->route == ROUTE_CODEC) && has_byte(src, '%')) return false;
    if (!(saw & SAW_NON_ASCII)) return true;
    if (coding->route != ROUTE_UTF8) return false;
    *shape = coding->kernel->measure_utf8(result.data, result.size);
    return shape->ceiling && !(coding->hides_controls && has_hidden_control(result));
}

// Decodes a character at a time, to find each fault and apply the policy to it.
bool decode_carefully(const Coding *, Span src, bool is_text, uint8_t *dst, Converted *, Fault *);

// Decodes into room for as much as `src`, and KERNEL_SLACK more.
ALWAYS_INLINE bool decode_text(const Coding *coding, Span src, bool is_text, uint8_t *dst,
                               Converted *result, Fault *fault) {
    const Unescaped plain = coding->kernel->unescape(&coding->rules, src.data, src.size, dst);
    result->size = plain.size;
    return is_fully_decoded(coding, src, is_text, (Span){dst, plain.size}, plain.saw,
                            &result->shape) ||
           decode_carefully(coding, src, is_text, dst, result, fault);
}

#endif
