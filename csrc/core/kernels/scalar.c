// The portable kernel, for any CPU and byte order.
#define TARGET
#include "generic/first.h"
#include "generic/blocks.h"

enum { WORD = sizeof(uint64_t) };

INLINE uint64_t bits_of_flags(const uint8_t flags[BLOCK_SIZE]) {
    uint64_t bits = 0;
    for (int at = 0; at < BLOCK_SIZE; at += WORD)
        bits |= (uint64_t)pack_flags(load_word(flags + at)) << at;
    return bits;
}

INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte) {
    uint8_t flags[BLOCK_SIZE]; // compilers turn this loop into the CPU's baseline vectors
    for (int i = 0; i < BLOCK_SIZE; i++) flags[i] = block[i] == byte;
    return bits_of_flags(flags);
}

INLINE uint64_t block_either(const uint8_t *block, uint8_t one, uint8_t other) {
    uint8_t flags[BLOCK_SIZE];
    for (int i = 0; i < BLOCK_SIZE; i++) flags[i] = (block[i] == one) | (block[i] == other);
    return bits_of_flags(flags);
}

INLINE uint64_t block_openers(const uint8_t *block) {
    uint8_t flags[BLOCK_SIZE];
    for (int i = 0; i < BLOCK_SIZE; i++) {
        const uint8_t byte = block[i], first = block[i + 1], second = block[i + 2];
        const uint8_t digits = ((first == '2') & ((second == '3') | (second == '5'))) |
                               ((first == '3') & ((uint8_t)(second | 0x20) == 'f'));
        flags[i] = (byte == '?') | (byte == '#') | ((byte == '%') & digits);
    }
    return bits_of_flags(flags);
}

INLINE uint64_t block_outside(const uint8_t *block, const AsciiSet *set, uint64_t among) {
    uint64_t bits = 0;
    for (; among; among &= among - 1) {
        const unsigned place = lowest_one(among);
        bits |= (uint64_t)!set_has(set, block[place]) << place;
    }
    return bits;
}

ENTRY_POINT void find_members(const AsciiSet *sets, size_t set_count, const uint8_t *src,
                              size_t block_count, uint64_t *bits) {
    uint8_t memberships[256] = {0};
    for (size_t i = 0; i < set_count; i++)
        for (uint8_t byte = 0; byte < 128; byte++)
            memberships[byte] |= (uint8_t)(set_has(&sets[i], byte) << i);
    for (size_t block = 0; block < block_count; block++) {
        uint8_t looked_up[BLOCK_SIZE], flags[BLOCK_SIZE];
        for (int at = 0; at < BLOCK_SIZE; at++) looked_up[at] = memberships[*src++];
        for (size_t i = 0; i < set_count; i++) {
            for (int at = 0; at < BLOCK_SIZE; at++) flags[at] = looked_up[at] >> i & 1;
            *bits++ = bits_of_flags(flags);
        }
    }
}

INLINE void copy_block(uint8_t *dst, const uint8_t *block) { memcpy(dst, block, BLOCK_SIZE); }

INLINE void write_places(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count) {
    write_places_in_turn(dst, bits, base, usual_count);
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

// No branch for a byte, and no load that waits for the place of a store.
INLINE uint8_t *escape_word(const Rules *rules, uint64_t word, uint8_t *out) {
    Spelling spelled[WORD];
    size_t places[WORD];
    size_t size = 0;
    for (int i = 0; i < WORD; i++) {
        const Spelling *spelling = spelling_of(rules, (uint8_t)(word >> 8 * i));
        memcpy(&spelled[i], spelling, sizeof *spelling);
        places[i] = size;
        size += spelling->size;
    }
    for (int i = 0; i < WORD; i++) memcpy(out + places[i], &spelled[i], sizeof *spelled);
    return out + size;
}

INLINE uint8_t *escape_non_ascii_word(uint64_t word, uint8_t *out) {
    for (int i = 0; i < WORD; i++)
        memcpy(out + ESCAPE_SIZE * i, &SPELLINGS[0][(uint8_t)(word >> 8 * i)], sizeof(Spelling));
    return out + ESCAPE_SIZE * WORD;
}

INLINE size_t escape_loop(const Rules *rules, const uint8_t *src, size_t size, bool keep_escapes,
                          uint8_t *dst) {
    uint8_t *out = dst;
    for (const uint8_t *at = src, *end = src + size; at < end;) {
        uint64_t word = end - at >= WORD ? load_word(at) : 0;
        if ((word & EACH_BYTE(0x80)) == EACH_BYTE(0x80)) {
            out = escape_non_ascii_word(word, out);
            at += WORD;
        } else if (end - at >= WORD && !(keep_escapes && first_equal(word, '%'))) {
            out = escape_word(rules, word, out);
            at += WORD;
        } else if (keep_escapes && escape_at(at, end) >= 0) {
            memcpy(out, at, ESCAPE_SIZE);
            out += ESCAPE_SIZE;
            at += ESCAPE_SIZE;
        } else {
            const Spelling *spelling = spelling_of(rules, *at++);
            memcpy(out, spelling, sizeof *spelling);
            out += spelling->size;
        }
    }
    const size_t written = (size_t)(out - dst);
    const uint8_t space = rules->space;
    if (space != ' ')
        for (size_t i = 0; i < written; i++) dst[i] = dst[i] == ' ' ? space : dst[i];
    return written;
}

ENTRY_POINT size_t escape(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return rules->keep_escapes ? escape_loop(rules, src, size, true, dst)
                               : escape_loop(rules, src, size, false, dst);
}

INLINE Unescaped unescape_loop(const Rules *rules, const uint8_t *src, size_t size, bool protects,
                               uint8_t *dst) {
    const uint8_t space = rules->space;
    const uint8_t plus = space == '+' ? '+' : '%';
    const uint8_t *at = src;
    const uint8_t *end = src + size;
    const uint8_t *escapes_end = size < ESCAPE_SIZE ? src : end - (ESCAPE_SIZE - 1);
    uint8_t *out = dst;
    uint64_t merged = 0;
    unsigned saw = 0;
    while (at < end) {
        if (end - at >= WORD) {
            uint64_t word = load_word(at);
            uint64_t stops = first_equal(word, '%') | first_equal(word, plus);
            memcpy(out, at, WORD);
            merged |= word;
            if (!stops) {
                out += WORD;
                at += WORD;
                continue;
            }
            out += lowest_one(stops) / 8;
            at += lowest_one(stops) / 8;
        }
        const uint8_t *run = at;
        int byte = -1;
        for (; at < escapes_end && *at == '%'; at += ESCAPE_SIZE) {
            byte = hex_pair(at[1], at[2]);
            if (byte < 0 || (protects && set_has(&rules->protect, (uint8_t)byte))) break;
            *out++ = (uint8_t)byte;
            merged |= (uint8_t)byte;
        }
        if (at > run) continue;
        uint8_t plain = *at++;
        if (plain == '%' && byte < 0) saw = SAW_STRAY;
        *out++ = plain == space ? ' ' : plain;
        merged |= plain;
    }
    return (Unescaped){(size_t)(out - dst), saw | (merged & EACH_BYTE(0x80) ? SAW_NON_ASCII : 0)};
}

ENTRY_POINT Unescaped unescape(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    return rules->protects ? unescape_loop(rules, src, size, true, dst)
                           : unescape_loop(rules, src, size, false, dst);
}

ENTRY_POINT size_t normalize(const AsciiSet *plain, const uint8_t *src, size_t size, uint8_t *dst) {
    uint8_t *out = dst;
    for (const uint8_t *at = src, *end = src + size; at < end;) {
        int byte = escape_at(at, end);
        if (byte < 0) {
            *out++ = *at++;
            continue;
        }
        const Spelling *spelling = &SPELLINGS[set_has(plain, (uint8_t)byte)][byte];
        memcpy(out, spelling, sizeof *spelling);
        out += spelling->size;
        at += ESCAPE_SIZE;
    }
    return (size_t)(out - dst);
}

// With no vectors to fill, the values of a run go one by one.
ENTRY_POINT void escape_run(const Rules *rules, Run *run, uint8_t *dst) {
    size_t start = 0;
    size_t out = 0;
    for (size_t i = 0; i < run->count; i++) {
        out += escape_loop(rules, run->text.data + start, run->ends[i] - start, false, dst + out);
        start = run->ends[i];
        run->ends[i] = out;
    }
}

ENTRY_POINT unsigned unescape_run(const Rules *rules, Run *run, uint8_t *dst) {
    size_t start = 0;
    size_t out = 0;
    unsigned saw = 0;
    for (size_t i = 0; i < run->count; i++) {
        Unescaped value = unescape(rules, run->text.data + start, run->ends[i] - start, dst + out);
        out += value.size;
        saw |= value.saw;
        start = run->ends[i];
        run->ends[i] = out;
    }
    return saw;
}

INLINE uint32_t point_at(const void *src, int width, size_t index) {
    if (width == 4) return ((const uint32_t *)src)[index];
    return width == 2 ? ((const uint16_t *)src)[index] : ((const uint8_t *)src)[index];
}

INLINE uint64_t forecast_loop(const Rules *rules, const void *src, int width, size_t length) {
    uint8_t sizes[129]; // of each ASCII character, and then of any other byte
    for (int byte = 0; byte <= 128; byte++) sizes[byte] = spelling_of(rules, (uint8_t)byte)->size;
    uint64_t total = 0;
    for (size_t i = 0; i < length; i++) {
        uint32_t point = point_at(src, width, i);
        total += sizes[smaller(point, 128)];
        if (width) total += ESCAPE_SIZE * ((point > 0x7F) + (point > 0x7FF) + (point > 0xFFFF));
    }
    return total;
}

ENTRY_POINT uint64_t forecast_escape(const Rules *rules, const void *src, int width,
                                     size_t length) {
    if (width == 0) return forecast_loop(rules, src, 0, length);
    if (width == 1) return forecast_loop(rules, src, 1, length);
    if (width == 2) return forecast_loop(rules, src, 2, length);
    return forecast_loop(rules, src, 4, length);
}

ENTRY_POINT size_t forecast_unescape(const uint8_t *src, size_t size, bool as_text) {
    enum { STRETCH = 80 }; // so that a byte can hold its sum, which suits baseline vectors
    size_t lost = size && src[size - 1] == '%' ? 2 : 0;
    for (size_t at = 1; at < size; at += STRETCH) {
        uint8_t sum = 0;
        for (size_t i = at, end = smaller(at + STRETCH, size); i < end; i++) {
            bool continues = ((uint8_t)(src[i] - '8') < 2) | ((uint8_t)((src[i] | 0x20) - 'a') < 2);
            sum += (uint8_t)((src[i - 1] == '%') * (2 + (as_text & continues)));
        }
        lost += sum;
    }
    return size - smaller(lost, size);
}

INLINE size_t to_utf8_loop(const void *src, int width, size_t length, uint8_t *dst) {
    uint8_t *out = dst;
    for (size_t i = 0; i < length; i++) {
        uint32_t point = point_at(src, width, i);
        if (point >> 11 == 0xD800 >> 11) return HAS_SURROGATE;
        out = put_utf8(out, point);
    }
    return (size_t)(out - dst);
}

ENTRY_POINT size_t to_utf8(const void *src, int width, size_t length, uint8_t *dst) {
    if (width == 1) return to_utf8_loop(src, 1, length, dst);
    if (width == 2) return to_utf8_loop(src, 2, length, dst);
    return to_utf8_loop(src, 4, length, dst);
}

ENTRY_POINT bool is_ascii(const uint8_t *src, size_t size) {
    uint8_t merged = 0;
    for (size_t i = 0; i < size; i++) merged |= src[i];
    return merged < 0x80;
}

ENTRY_POINT TextShape measure_utf8(const uint8_t *src, size_t size) {
    uint64_t state = UTF8_READY;
    uint8_t greatest = 0;
    size_t continuations = 0;
    size_t at = 0;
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
        if (*at < 0x80 && is_ascii_word(at, end)) {
            for (size_t i = 0; i < WORD; i++) put_point(dst, width, length++, *at++);
        } else {
            put_point(dst, width, length++, take_utf8(&at));
        }
    }
}

ENTRY_POINT void from_utf8(const uint8_t *src, size_t size, int width, void *dst) {
    if (width == 1) from_utf8_loop(src, size, 1, dst);
    if (width == 2) from_utf8_loop(src, size, 2, dst);
    if (width == 4) from_utf8_loop(src, size, 4, dst);
}

const Kernel scalar_kernel = KERNEL_TABLE("scalar");
