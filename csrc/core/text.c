#include "text.h"

#include "charset.h"

// Gives `src` in the coding's character set, in `room` unless it is so already.
static bool to_charset(const Coding *coding, Span *src, uint8_t *room) {
    const Kernel *kernel = coding->kernel;
    if (kernel->is_ascii(src->data, src->size)) return true;
    if (coding->route != ROUTE_TABLE) return false;
    if (!kernel->measure_utf8(src->data, src->size).ceiling) return false;
    *src = (Span){room, write_by_table(coding->table, *src, room)};
    return src->size != SIZE_MAX;
}

static bool encode_text(const Coding *coding, Span src, bool is_text, uint8_t *dst,
                        Converted *result, Fault *fault) {
    const Kernel *kernel = coding->kernel;
    const size_t most = ESCAPE_SIZE * src.size + KERNEL_SLACK;
    if (is_text && coding->route != ROUTE_UTF8 && !to_charset(coding, &src, dst + 2 * most))
        return fail(fault, FAULT_NEEDS_HOST);
    uint8_t *escaped = coding->normalizes ? dst + most : dst;
    size_t size = kernel->escape(&coding->rules, src.data, src.size, escaped);
    if (coding->normalizes) size = kernel->normalize(&coding->plain, escaped, size, dst);
    *result = (Converted){size, {size, 0x7F}};
    return true;
}

bool convert_text(const Coding *coding, Span src, bool is_text, Buffer *out, TextShape *shape,
                  Fault *fault) {
    if (coding->route == ROUTE_OVERRIDE) return fail(fault, FAULT_NEEDS_HOST);
    uint8_t *dst = buffer_reserve(out, room_to_convert(coding, src.size));
    if (!dst) return fail(fault, FAULT_NO_MEMORY);
    Converted result;
    const bool done = coding->encodes ? encode_text(coding, src, is_text, dst, &result, fault)
                                      : decode_text(coding, src, is_text, dst, &result, fault);
    if (!done) return false;
    out->size += result.size;
    *shape = result.shape;
    return true;
}
