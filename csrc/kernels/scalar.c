// The portable kernel, for any CPU and byte order.
#include <string.h>

#include "syntax.h"

#define KERNEL scalar_kernel
#define KERNEL_NAME "scalar"
#define TARGET
#define INLINE ALWAYS_INLINE

enum { WORD = sizeof(uint64_t) };
#define EACH_BYTE(byte) (0x0101010101010101u * (uint64_t)(byte))

// The first byte is the lowest. Compilers turn this into one load.
INLINE uint64_t load_word(const uint8_t *at) {
    return (uint64_t)at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24 |
           (uint64_t)at[4] << 32 | (uint64_t)at[5] << 40 | (uint64_t)at[6] << 48 |
           (uint64_t)at[7] << 56;
}

// Sets the top bit of the first byte that is `byte`, and of none before it.
INLINE uint64_t first_equal(uint64_t word, uint8_t byte) {
    word ^= EACH_BYTE(byte);
    return (word - EACH_BYTE(1)) & ~word & EACH_BYTE(0x80);
}

INLINE bool is_ascii_word(const uint8_t *at, const uint8_t *end) {
    return end - at >= WORD && !(load_word(at) & EACH_BYTE(0x80));
}

// What to write for each byte, if it is unsafe and if it is safe.
#define AS_ESCAPE(byte) {'%', HEX_DIGIT(byte >> 4), HEX_DIGIT(byte & 15), ESCAPE_SIZE}
#define AS_ITSELF(byte) {byte, 0, 0, 1}
typedef struct {
    uint8_t first, second, third, size;
} Spelling;
static const Spelling SPELLINGS[2][256] = {{EACH256(AS_ESCAPE)}, {EACH256(AS_ITSELF)}};

INLINE const Spelling *spelling_of(const Rules *rules, uint8_t byte) {
    return &SPELLINGS[set_has(&rules->safe, byte)][byte];
}

INLINE size_t escape_loop(const Rules *rules, const uint8_t *src, size_t size, bool keep_escapes,
                          bool write, uint8_t *dst) {
    const uint8_t space = rules->space;
    size_t out = 0;
    for (const uint8_t *at = src, *end = src + size; at < end;) {
        uint64_t word = end - at >= WORD ? load_word(at) : 0;
        if ((word & EACH_BYTE(0x80)) == EACH_BYTE(0x80)) {
            for (int i = 0; i < WORD; i++, out += ESCAPE_SIZE)
                if (write)
                    memcpy(dst + out, &SPELLINGS[0][(uint8_t)(word >> 8 * i)], sizeof(Spelling));
            at += WORD;
        } else if (end - at >= WORD && !(keep_escapes && first_equal(word, '%'))) {
            // No branch for each byte, and no load that waits for the place of a store.
            uint32_t spelled[WORD];
            size_t places[WORD];
            for (int i = 0; i < WORD; i++) {
                const Spelling *spelling = spelling_of(rules, (uint8_t)(word >> 8 * i));
                memcpy(&spelled[i], spelling, sizeof *spelling);
                places[i] = out, out += spelling->size;
            }
            for (int i = 0; write && i < WORD; i++)
                memcpy(dst + places[i], &spelled[i], sizeof *spelled);
            at += WORD;
        } else if (keep_escapes && escape_at(at, end) >= 0) {
            if (write) memcpy(dst + out, at, ESCAPE_SIZE);
            out += ESCAPE_SIZE, at += ESCAPE_SIZE;
        } else {
            const Spelling *spelling = spelling_of(rules, *at++);
            if (write) memcpy(dst + out, spelling, sizeof *spelling);
            out += spelling->size;
        }
    }
    if (write && space != ' ')
        for (size_t i = 0; i < out; i++) dst[i] = dst[i] == ' ' ? space : dst[i];
    return out;
}

INLINE Unescaped unescape_loop(const Rules *rules, const uint8_t *src, size_t size, bool protects,
                               uint8_t *dst) {
    const uint8_t space = rules->space;
    const uint8_t *at = src, *end = src + size, plus = space == '+' ? '+' : '%';
    const uint8_t *last_escape = size < ESCAPE_SIZE ? src : end - (ESCAPE_SIZE - 1); // exclusive
    uint8_t *out = dst;
    uint64_t merged = 0;
    unsigned saw = 0;
    while (at < end) {
        if (end - at >= WORD) {
            uint64_t word = load_word(at), stops = first_equal(word, '%') | first_equal(word, plus);
            memcpy(out, at, WORD);
            merged |= word;
            if (!stops) {
                out += WORD, at += WORD;
                continue;
            }
            out += lowest_one(stops) / 8, at += lowest_one(stops) / 8;
        }
        const uint8_t *run = at;
        int byte = -1;
        for (; at < last_escape && *at == '%' && (byte = hex_pair(at[1], at[2])) >= 0;
             at += ESCAPE_SIZE) {
            if (protects && set_has(&rules->protect, (uint8_t)byte)) break;
            merged |= *out++ = (uint8_t)byte;
        }
        if (at > run) continue;
        uint8_t plain = *at++;
        if (plain == '%' && byte < 0) saw = SAW_STRAY;
        merged |= *out++ = plain == space ? ' ' : plain;
    }
    return (Unescaped){(size_t)(out - dst), saw | (merged & EACH_BYTE(0x80) ? SAW_NON_ASCII : 0)};
}

INLINE Unescaped unescape_span(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return rules->protects ? unescape_loop(rules, src, size, true, dst)
                           : unescape_loop(rules, src, size, false, dst);
}

INLINE const uint8_t *find_either(const uint8_t *at, const uint8_t *end, uint8_t a, uint8_t b) {
    for (; end - at >= WORD; at += WORD) {
        uint64_t word = load_word(at), found = first_equal(word, a) | first_equal(word, b);
        if (found) return at + lowest_one(found) / 8;
    }
    while (at < end && *at != a && *at != b) at++;
    return at;
}

INLINE const uint8_t *find_delimiter(Span text, const uint8_t *from, uint8_t delimiter,
                                     const AsciiSet *followers, uint8_t stop, uint8_t *copy) {
    (void)followers;
    const uint8_t *found = find_either(from, text.data + text.size, delimiter, stop);
    if (copy) memcpy(copy, from, (size_t)(found - from));
    return found;
}

INLINE size_t to_utf8_loop(const void *src, int width, size_t length, uint8_t *dst) {
    uint8_t *out = dst;
    for (size_t i = 0; i < length; i++) {
        uint32_t point = width == 1   ? ((const uint8_t *)src)[i]
                         : width == 2 ? ((const uint16_t *)src)[i]
                                      : ((const uint32_t *)src)[i];
        if (point < 0x80) {
            *out++ = (uint8_t)point;
            continue;
        }
        if (point < 0x800) {
            *out++ = (uint8_t)(0xC0 | point >> 6);
        } else {
            if (point >> 11 == 0xD800 >> 11) return HAS_SURROGATE;
            if (point < 0x10000) {
                *out++ = (uint8_t)(0xE0 | point >> 12);
            } else {
                *out++ = (uint8_t)(0xF0 | point >> 18);
                *out++ = (uint8_t)(0x80 | (point >> 12 & 0x3F));
            }
            *out++ = (uint8_t)(0x80 | (point >> 6 & 0x3F));
        }
        *out++ = (uint8_t)(0x80 | (point & 0x3F));
    }
    return (size_t)(out - dst);
}

static TextShape measure_utf8(const uint8_t *src, size_t size) {
    uint64_t state = UTF8_READY;
    uint8_t greatest = 0;
    size_t at = 0, continuations = 0;
    for (; size - at >= WORD; at += WORD) {
        uint64_t word = load_word(src + at);
        for (size_t i = 0; i < WORD; i++) state = utf8_step(state, src[at + i]);
        continuations += (size_t)((word >> 7 & ~word >> 6 & EACH_BYTE(1)) * EACH_BYTE(1) >> 56);
    }
    for (; at < size; at++) {
        state = utf8_step(state, src[at]);
        continuations += is_continuation(src[at]);
    }
    for (at = 0; at < size; at++) greatest = src[at] > greatest ? src[at] : greatest;
    uint32_t ceiling = greatest < 0x80   ? 0x7F
                       : greatest < 0xC4 ? 0xFF
                       : greatest < 0xF0 ? 0xFFFF
                                         : 0x10FFFF;
    return (TextShape){size - continuations, utf8_state(state) == UTF8_READY ? ceiling : 0};
}

INLINE void put_point(void *dst, int width, size_t index, uint32_t point) {
    if (width == 1) ((uint8_t *)dst)[index] = (uint8_t)point;
    if (width == 2) ((uint16_t *)dst)[index] = (uint16_t)point;
    if (width == 4) ((uint32_t *)dst)[index] = point;
}

INLINE void from_utf8_loop(const uint8_t *at, size_t size, int width, void *dst) {
    size_t length = 0;
    for (const uint8_t *end = at + size; at < end;) {
        uint32_t point = *at;
        if (point < 0x80) {
            size_t run = is_ascii_word(at, end) ? WORD : 1;
            for (size_t i = 0; i < run; i++) put_point(dst, width, length++, *at++);
            continue;
        }
        // Each constant is the sum of its sequence's tag bits.
        if (point < 0xE0) {
            point = (point << 6) + at[1] - 0x3080;
            at += 2;
        } else if (point < 0xF0) {
            point = (point << 12) + (at[1] << 6) + at[2] - 0xE2080;
            at += 3;
        } else {
            point = (point << 18) + (at[1] << 12) + (at[2] << 6) + at[3] - 0x3C82080;
            at += 4;
        }
        put_point(dst, width, length++, point);
    }
}

// With no vectors to fill, joining rows would gain nothing.
#define escape_run(rules, ...) ((void)(rules), false)
#define unescape_run escape_run

#include "table.h"
