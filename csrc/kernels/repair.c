// errors="keep" and errors="replace": finds the escapes that are not UTF-8, and leaves the
// stretches between them to the kernel.
#include <string.h>

#include "syntax.h"

static const uint8_t REPLACEMENT_CHARACTER[] = {0xEF, 0xBF, 0xBD};

// Moves `*at` past the escapes of one character, or of as much of one as is there: Python gives one
// U+FFFD for each such start. `lead` is the first.
static bool skip_character(int lead, const uint8_t **at, const uint8_t *end) {
    int state = utf8_state(utf8_step(UTF8_READY, (uint8_t)lead));
    for (*at += ESCAPE_SIZE; state > UTF8_READY; *at += ESCAPE_SIZE) {
        int byte = escape_at(*at, end);
        state = byte < 0 ? UTF8_FAULT : utf8_state(utf8_step((uint64_t)state, (uint8_t)byte));
        if (state == UTF8_FAULT) break;
    }
    return state == UTF8_READY;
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
        const uint8_t *next = at;
        if (!skip_character(lead, &next, end)) {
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
