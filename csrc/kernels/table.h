// A kernel's entry points and its table. Every kernel includes this last. Each entry point fixes
// the switches of a loop, so that the compiler makes a copy of the loop for each setting.

INLINE size_t escape_span(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return rules->keep_escapes ? escape_loop(rules, src, size, true, true, dst)
                               : escape_loop(rules, src, size, false, true, dst);
}

TARGET static size_t escaped_size(const Rules *rules, const uint8_t *src, size_t size) {
    return rules->keep_escapes ? escape_loop(rules, src, size, true, false, NULL)
                               : escape_loop(rules, src, size, false, false, NULL);
}

TARGET static size_t escape(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return escape_span(rules, src, size, dst);
}

TARGET static Unescaped unescape(const Rules *rules, const uint8_t *src, size_t size,
                                 uint8_t *dst) {
    return unescape_span(rules, src, size, dst);
}

TARGET static size_t to_utf8(const void *src, int width, size_t length, uint8_t *dst) {
    return width == 1   ? to_utf8_loop(src, 1, length, dst)
           : width == 2 ? to_utf8_loop(src, 2, length, dst)
                        : to_utf8_loop(src, 4, length, dst);
}

TARGET static void from_utf8(const uint8_t *src, size_t size, int width, void *dst) {
    if (width == 1)
        from_utf8_loop(src, size, 1, dst);
    else if (width == 2)
        from_utf8_loop(src, size, 2, dst);
    else
        from_utf8_loop(src, size, 4, dst);
}

#include "params.h"
#include "rows.h"

const Kernel KERNEL = {
    .name = KERNEL_NAME,
    .escaped_size = escaped_size,
    .escape = escape,
    .unescape = unescape,
    .to_utf8 = to_utf8,
    .measure_utf8 = measure_utf8,
    .from_utf8 = from_utf8,
    .escape_rows = escape_rows,
    .unescape_rows = unescape_rows,
    .find_params = find_params,
};
