// Escaping, unescaping and searching, a vector at a time with no branch per byte. Written on the
// primitives of the kernel that includes it; docs/architecture.md lists them.
#include "syntax.h"

// An escape is seen whole only if it starts before a vector's last two lanes, so loops that look
// for escapes step by this much.
enum { WINDOW_STEP = LANES - 2 };

INLINE Vec low_nibbles(Vec bytes) { return vand(bytes, splat(0x0F)); }
INLINE Vec high_nibbles(Vec bytes) { return low_nibbles(shift_right16(bytes, 4)); }

INLINE Mask outside(Vec set, Vec bytes) {
    static const uint8_t ROW_BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128};
    return disjoint(lookup_ascii(set, bytes), lookup(table(ROW_BITS), high_nibbles(bytes)));
}

// Gives a hex digit's value in the low nibble, and sets the top bit for hex digits alone. Each
// nibble scores, and only the pairs in 0-9, A-F and a-f add up to 0x80:
//
//   byte    '7'   'b'   'g'   ':'
//   low     27    42    27    00
//   high    60    49    49    60
//   sum     87    8B    70    60
INLINE Vec hex_scores(Vec bytes) {
    static const uint8_t LOW[16] = {0x20, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x27, 0x28, 0x29};
    static const uint8_t HIGH[16] = {[3] = 0x60, [4] = 0x49, [6] = 0x49};
    return add(lookup_ascii(table(LOW), bytes), lookup(table(HIGH), high_nibbles(bytes)));
}

typedef struct {
    Mask starts; // the '%' of each valid escape
    Vec values;  // in those lanes, the byte that it stands for
} Escapes;

INLINE Escapes read_escapes(Vec percents, Vec first_scores, Vec second_scores) {
    return (Escapes){
        both(equal(percents, splat('%')), top_bit(vand(first_scores, second_scores))),
        vor(vand(shift_left16(first_scores, 4), splat(0xF0)), low_nibbles(second_scores))};
}

INLINE Escapes find_escapes(Vec bytes) {
    Vec scores = hex_scores(bytes);
    return read_escapes(bytes, ahead(scores, 1), ahead(scores, 2));
}

// The lanes that hold the digits of the escapes at `starts`. Valid escapes cannot overlap, so all
// that one window hands to the next is two bits.
INLINE Bits digit_lanes(Bits starts, Bits *carry) {
    Bits digits = starts << 1 | starts << 2 | *carry;
    *carry = digits >> WINDOW_STEP;
    return digits;
}

// Gives which of the first `count` lanes are escaped, and may write them out. Each byte is spread
// over three lanes, and the outer two are dropped where it is safe:
//
//   bytes   a      /      b
//   first   a      2      b        the byte if safe, else its high digit
//   second  1      F      2        its low digit
//   spread  % a 1  % 2 F  % b 2
//   result    a    % 2 F    b
INLINE Bits escape_vector(const Rules *rules, Vec bytes, size_t count, Bits *carry, bool write,
                          uint8_t *dst) {
    Mask unsafe = outside(table(rules->safe.columns), bytes);
    if (carry && (*carry | bits_of(equal(bytes, splat('%'))))) {
        Bits starts = bits_of(find_escapes(bytes).starts);
        unsafe = both(unsafe, mask_of(~(starts | digit_lanes(starts, carry))));
    }
    Bits escaped = first_lanes(bits_of(unsafe), count);
    if (write) {
        static const uint8_t DIGITS[16] = {EACH16(HEX_DIGIT, 0)};
        Vec digits = table(DIGITS);
        Vec plain = choose(equal(bytes, splat(' ')), splat(rules->space), bytes);
        Vec first = choose(unsafe, lookup(digits, high_nibbles(bytes)), plain);
        store_escaped(dst, first, lookup(digits, low_nibbles(bytes)), escaped);
    }
    return escaped;
}

INLINE size_t escaped_length(size_t count, Bits escaped) { return count + 2 * count_ones(escaped); }

INLINE size_t escape_loop(const Rules *shared, const uint8_t *src, size_t size, bool keep_escapes,
                          bool write, uint8_t *dst) {
    const Rules rules = *shared;
    const size_t step = keep_escapes ? WINDOW_STEP : LANES;
    Bits carried = 0, *carry = keep_escapes ? &carried : NULL;
    size_t at = 0, out = 0;
    for (; size - at > LANES; at += step)
        out += escaped_length(step, escape_vector(&rules, load(src + at), step, carry, write,
                                                  write ? dst + out : NULL));
    Vec rest = load_rest(src, at, size);
    return out + escaped_length(size - at, escape_vector(&rules, rest, size - at, carry, write,
                                                         write ? dst + out : NULL));
}

typedef struct {
    uint8_t *out;
    Bits carry;
    unsigned saw;
    Vec merged; // every byte written, ORed together
} Unescaping;

INLINE Vec read_spaces(const Rules *rules, Vec bytes) {
    return choose(equal(bytes, splat(rules->space)), splat(' '), bytes);
}

// Unescapes the first `count` lanes, under `rules` if there are any, and gives the lanes kept. Each
// escape's value lands on its '%', and its digits go:
//
//   bytes   a % 2 F b % z
//   merged  a / 2 F b % z
//   result  a /     b % z
INLINE Bits unescape_vector(const Rules *rules, Vec bytes, size_t count, Unescaping *state) {
    Escapes escapes = find_escapes(bytes);
    // Betting that every '%' starts an escape lets the packing begin before the digits are known.
    Bits starts = first_lanes(bits_of(equal(bytes, splat('%'))), count);
    if (rarely(starts & ~bits_of(escapes.starts))) {
        stay_a_branch();
        state->saw = SAW_STRAY;
        starts = bits_of(escapes.starts);
    }
    if (rules && rules->protects) {
        escapes.starts =
            both(escapes.starts, outside(table(rules->protect.columns), escapes.values));
        starts = bits_of(escapes.starts);
    }
    Vec plain = rules ? read_spaces(rules, bytes) : bytes;
    Vec merged = choose(escapes.starts, escapes.values, plain);
    Bits keep = first_lanes(~digit_lanes(starts, &state->carry), count);
    state->merged = vor(state->merged, merged);
    store_ucs1(state->out, merged, keep);
    state->out += count_ones(keep);
    return keep;
}

INLINE unsigned what_was_seen(const Unescaping *state) {
    return state->saw | (bits_of(top_bit(state->merged)) ? SAW_NON_ASCII : 0u);
}

// Prose in other scripts is nothing but escapes, which need no packing: every third byte is a '%'.
// Goes on from `at` for as long as that holds, and gives where it stopped.
INLINE size_t unescape_dense(const uint8_t *src, size_t at, size_t size, Unescaping *state) {
    at += count_ones(state->carry);
    state->carry = 0;
    for (; size - at >= ESCAPE_SIZE * LANES; at += ESCAPE_SIZE * LANES, state->out += LANES) {
        Escapes escapes =
            read_escapes(load_thirds(src + at, 0), hex_scores(load_thirds(src + at, 1)),
                         hex_scores(load_thirds(src + at, 2)));
        if (first_lanes(~bits_of(escapes.starts), LANES)) break;
        store(state->out, escapes.values);
        state->merged = vor(state->merged, escapes.values);
    }
    return at;
}

INLINE Unescaped unescape_loop(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    Unescaping state = {dst, 0, 0, splat(0)};
    size_t at = 0;
    // Only a whole stretch of escapes is taken as a sign of more, so mixed text seldom guesses
    // wrong.
    enum { STRETCH = 6 * WINDOW_STEP };
    while (size - at > STRETCH + LANES) {
        const uint8_t *before = state.out;
        for (size_t stop = at + STRETCH; at < stop; at += WINDOW_STEP)
            unescape_vector(rules, load(src + at), WINDOW_STEP, &state);
        if (state.out - before == STRETCH / ESCAPE_SIZE && !(rules && rules->protects))
            at = unescape_dense(src, at, size, &state);
    }
    for (; size - at > LANES; at += WINDOW_STEP)
        unescape_vector(rules, load(src + at), WINDOW_STEP, &state);
    unescape_vector(rules, load_rest(src, at, size), size - at, &state);
    return (Unescaped){(size_t)(state.out - dst), what_was_seen(&state)};
}

INLINE Unescaped unescape_span(const Rules *shared, const uint8_t *src, size_t size, uint8_t *dst) {
    const Rules rules = *shared;
    // The usual case gets a loop of its own, with no rules to apply.
    return rules.protects || rules.space != ' ' ? unescape_loop(&rules, src, size, dst)
                                                : unescape_loop(NULL, src, size, dst);
}

INLINE Bits delimiter_lanes(Vec bytes, uint8_t delimiter, const AsciiSet *followers, uint8_t stop) {
    Bits found = bits_of(equal(bytes, splat(delimiter)));
    if (followers) found &= ~(bits_of(outside(table(followers->columns), bytes)) >> 1);
    return found | (stop == delimiter ? 0 : bits_of(equal(bytes, splat(stop))));
}

// The first `delimiter` or `stop` from `from` on, or the end of `text`. It may pass over a
// delimiter whose next byte is not among `followers`. What it passes goes to `copy`, if given.
INLINE const uint8_t *find_delimiter(Span text, const uint8_t *from, uint8_t delimiter,
                                     const AsciiSet *followers, uint8_t stop, uint8_t *copy) {
    for (size_t start = (size_t)(from - text.data), at = start;; at += LANES) {
        bool last = text.size - at <= LANES;
        Vec bytes = last ? load_rest(text.data, at, text.size) : load(text.data + at);
        Bits found = delimiter_lanes(bytes, delimiter, followers, stop);
        if (copy) store(copy + (at - start), bytes);
        if (found) return text.data + at + lowest_one(found);
        if (last) return text.data + text.size;
    }
}
