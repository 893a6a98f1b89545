#include "text.h"

#include "charset.h"

// Gives `src` in the coding's character set, in `room` unless it is so already.
static bool to_charset(const Coding *coding, Span *src, uint8_t *room) {
    const Kernel *kernel = coding->kernel;
    if (coding->route == ROUTE_UTF8 || kernel->is_ascii(src->data, src->size)) return true;
    if (coding->route != ROUTE_TABLE) return false;
    if (!kernel->measure_utf8(src->data, src->size).ceiling) return false;
    *src = (Span){room, write_by_table(coding->table, *src, room)};
    return src->size != SIZE_MAX;
}

static bool append_encoded(const Coding *coding, Span src, bool is_text, Buffer *out,
                           TextShape *shape, Fault *fault) {
    const Kernel *kernel = coding->kernel;
    const size_t most = times(src.size, ESCAPE_SIZE) + KERNEL_SLACK;
    const bool has_steps = coding->normalizes || coding->route != ROUTE_UTF8;
    uint8_t *dst = buffer_reserve(out, has_steps ? times(most, 3) : most);
    if (!dst) return fail(fault, FAULT_NO_MEMORY);
    // What one step hands to the next lies after the room for the result.
    if (has_steps && is_text && !to_charset(coding, &src, dst + 2 * most))
        return fail(fault, FAULT_NEEDS_HOST);
    uint8_t *escaped = coding->normalizes ? dst + most : dst;
    size_t size = kernel->escape(&coding->rules, src.data, src.size, escaped);
    if (coding->normalizes) size = kernel->normalize(&coding->plain, escaped, size, dst);
    out->size += size;
    *shape = (TextShape){size, 0x7F};
    return true;
}

bool convert_text(const Coding *coding, Span src, bool is_text, Buffer *out, TextShape *shape,
                  Fault *fault) {
    if (coding->route == ROUTE_OVERRIDE) return fail(fault, FAULT_NEEDS_HOST);
    if (coding->encodes) return append_encoded(coding, src, is_text, out, shape, fault);
    uint8_t *dst = buffer_reserve(out, src.size + KERNEL_SLACK);
    if (!dst) return fail(fault, FAULT_NO_MEMORY);
    Converted result;
    if (!decode_text(coding, src, is_text, dst, &result, fault)) return false;
    out->size += result.size;
    *shape = result.shape;
    return true;
}
