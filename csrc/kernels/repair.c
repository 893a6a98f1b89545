// errors="keep" and errors="replace": finds the escapes that are not UTF-8, and leaves the
// stretches between them to the kernel.
#include <string.h>

#include "syntax.h"

static const uint8_t REPLACEMENT_CHARACTER[] = {0xEF, 0xBF, 0xBD};

// How many escapes from `at` on belong to the sequence that `lead` starts. Python gives one U+FFFD
// for each such group that stops short.
static size_t sequence_escapes(int lead, const uint8_t *at, const uint8_t *end) {
    size_t size = sequence_size(lead);
    if (size == 0 || !may_follow(lead, escape_at(at + ESCAPE_SIZE, end))) return 1;
    size_t count = 2;
    while (count < size && is_continuation(escape_at(at + ESCAPE_SIZE * count, end))) count++;
    return count;
}

size_t unescape_repairing(const Kernel *kernel, const Rules *rules, const uint8_t *src, size_t size,
                          bool replace, uint8_t *dst) {
    const uint8_t *end = src + size, *good = src;
    uint8_t *out = dst;
    for (const uint8_t *at = src; at < end;) {
        if (*at != '%' && !(at = memchr(at, '%', (size_t)(end - at)))) break;
        int lead = escape_at(at, end);
        if (lead < 0x80) {
            at += lead < 0 ? 1 : ESCAPE_SIZE;
            continue;
        }
        size_t count = sequence_escapes(lead, at, end);
        const uint8_t *next = at + ESCAPE_SIZE * count;
        if (count != sequence_size(lead)) {
            if (good < at) out += kernel->unescape(rules, good, (size_t)(at - good), out).size;
            size_t kept = replace ? sizeof REPLACEMENT_CHARACTER : (size_t)(next - at);
            memcpy(out, replace ? REPLACEMENT_CHARACTER : at, kept);
            out += kept;
            good = next;
        }
        at = next;
    }
    return (size_t)(out - dst) + kernel->unescape(rules, good, (size_t)(end - good), out).size;
}
