// Escaping and unescaping, a vector at a time with no branch for a byte.
#ifndef URLCODEC_ESCAPES_H
#define URLCODEC_ESCAPES_H

#include "../primitives.h"

// An escape is seen whole only if it starts before a vector's last two lanes, so loops that look
// for escapes step by this much.
enum { WINDOW_STEP = LANES - 2 };

INLINE Vec low_nibbles(Vec bytes) { return vand(bytes, splat(0x0F)); }
INLINE Vec high_nibbles(Vec bytes) { return shift_right8(bytes, 4); }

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
    return (Escapes){both(equal(percents, splat('%')), top_bit(vand(first_scores, second_scores))),
                     shift_onto8(first_scores, 4, second_scores)};
}

INLINE Escapes find_escapes(Vec bytes) {
    Vec scores = hex_scores(bytes);
    return read_escapes(bytes, ahead(scores, 1), ahead(scores, 2));
}

// The lanes that hold the digits of the escapes at `starts`. Valid escapes cannot overlap, so all
// that one window hands to the next is two bits.
INLINE Bits digit_lanes(Bits starts, Bits *carry) {
    Bits digits = (starts + (starts << 1)) << 1 | *carry;
    *carry = digits >> WINDOW_STEP;
    return digits;
}

INLINE Vec write_spaces(const Rules *rules, Vec bytes) {
    return choose(equal(bytes, splat(' ')), splat(rules->space), bytes);
}

// Writes the first `count` lanes, and gives which were escaped. With a `carry`, valid escapes are
// kept. Each byte is spread over three lanes, and the outer two are dropped where it is safe:
//
//   bytes   a      /      b
//   first   a      2      b        the byte if safe, else its high digit
//   second  1      F      2        its low digit
//   spread  % a 1  % 2 F  % b 2
//   result    a    % 2 F    b
INLINE Bits escape_vector(const Rules *rules, Vec bytes, size_t count, Bits *carry, uint8_t *dst) {
    static const uint8_t DIGITS[16] = {EACH16(HEX_DIGIT, 0)};
    Mask unsafe = outside(table(rules->safe.columns), bytes);
    if (carry && (*carry | bits_of(equal(bytes, splat('%'))))) {
        Bits starts = bits_of(find_escapes(bytes).starts);
        unsafe = both(unsafe, mask_of(~(starts | digit_lanes(starts, carry))));
    }
    Bits escaped = first_lanes(bits_of(unsafe), count);
    Vec digits = table(DIGITS);
    Vec first = choose(unsafe, lookup(digits, high_nibbles(bytes)), write_spaces(rules, bytes));
    store_escaped(dst, first, lookup(digits, low_nibbles(bytes)), escaped);
    return escaped;
}

INLINE size_t escaped_length(size_t count, Bits escaped) {
    return count + 2 * count_lanes(escaped);
}

INLINE size_t escape_loop(const Rules *rules, const uint8_t *src, size_t size, Bits *carry,
                          uint8_t *dst) {
    const size_t step = carry ? WINDOW_STEP : LANES;
    uint8_t *out = dst;
    size_t at = 0;
    for (; size - at > LANES; at += step)
        out += escaped_length(step, escape_vector(rules, load(src + at), step, carry, out));
    Bits escaped = escape_vector(rules, load_rest(src, at, size), size - at, carry, out);
    return (size_t)(out - dst) + escaped_length(size - at, escaped);
}

ENTRY_POINT size_t escape(const Rules *shared, const uint8_t *src, size_t size, uint8_t *dst) {
    if (size <= LANES) { // many short values are all safe
        const Vec bytes = load_rest(src, 0, size);
        if (!first_lanes(bits_of(outside(table(shared->safe.columns), bytes)), size)) {
            store(dst, write_spaces(shared, bytes));
            return size;
        }
    }
    const Rules rules = *shared; // a copy that no store can alias stays in registers
    Bits carry = 0;
    return rules.keep_escapes ? escape_loop(&rules, src, size, &carry, dst)
                              : escape_loop(&rules, src, size, NULL, dst);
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

// Unescapes the first `count` lanes, under `rules` if there are any, and gives the lanes kept.
// `starts` has the bits of `escapes.starts`. Each escape's value lands on its '%', and its digits
// go:
//
//   bytes   a % 2 F b % z
//   merged  a / 2 F b % z
//   result  a /     b % z
INLINE Bits put_unescaped(const Rules *rules, Vec bytes, size_t count, Escapes escapes, Bits starts,
                          Unescaping *state) {
    if (rules && rules->protects) {
        escapes.starts =
            both(escapes.starts, outside(table(rules->protect.columns), escapes.values));
        starts = first_lanes(bits_of(escapes.starts), count);
    }
    Vec plain = rules ? read_spaces(rules, bytes) : bytes;
    Vec merged = choose(escapes.starts, escapes.values, plain);
    Bits keep = first_lanes(~digit_lanes(starts, &state->carry), count);
    state->merged = vor(state->merged, merged);
    store_ucs1(state->out, merged, keep);
    state->out += count_lanes(keep);
    return keep;
}

INLINE Bits unescape_vector(const Rules *rules, Vec bytes, size_t count, Unescaping *state) {
    const Escapes escapes = find_escapes(bytes);
    // Betting that every '%' starts an escape lets the packing begin before the digits are known.
    Bits starts = first_lanes(bits_of(equal(bytes, splat('%'))), count);
    if (rarely(starts & ~bits_of(escapes.starts))) {
        stay_a_branch();
        state->saw = SAW_STRAY;
        starts = bits_of(escapes.starts);
    }
    return put_unescaped(rules, bytes, count, escapes, starts, state);
}

enum { STRETCH = (LANES == 16 ? 12 : 6) * WINDOW_STEP };

// The same bet on a whole stretch, settled once at its end. If it is lost, `state` is as it was.
INLINE bool unescape_stretch(const Rules *rules, const uint8_t *src, Unescaping *state) {
    Unescaping trial = *state;
    Vec proof = splat(0xFF); // a '%' that lacks its digits clears the top bit of its lane
    for (size_t at = 0; at < STRETCH; at += WINDOW_STEP) {
        const Vec bytes = load(src + at);
        const Vec scores = hex_scores(bytes);
        const Vec first = ahead(scores, 1), second = ahead(scores, 2);
        const Escapes escapes = {equal(bytes, splat('%')), shift_onto8(first, 4, second)};
        const Bits starts = first_lanes(bits_of(escapes.starts), WINDOW_STEP);
        proof = choose(escapes.starts, vand(proof, vand(first, second)), proof);
        put_unescaped(rules, bytes, WINDOW_STEP, escapes, starts, &trial);
    }
    if (first_lanes(~bits_of(top_bit(proof)), WINDOW_STEP)) return false;
    *state = trial;
    return true;
}

INLINE unsigned what_was_seen(const Unescaping *state) {
    return state->saw | (bits_of(top_bit(state->merged)) ? SAW_NON_ASCII : 0u);
}

// Prose in other scripts is nothing but escapes, which need no packing: every third byte is a '%'.
// Goes on from `at` for as long as that holds, and gives where it stopped.
INLINE size_t unescape_dense(const uint8_t *src, size_t at, size_t size, Unescaping *state) {
    at += count_lanes(state->carry);
    state->carry = 0;
    for (; size - at >= ESCAPE_SIZE * LANES; at += ESCAPE_SIZE * LANES) {
        Escapes escapes =
            read_escapes(load_thirds(src + at, 0), hex_scores(load_thirds(src + at, 1)),
                         hex_scores(load_thirds(src + at, 2)));
        if (first_lanes(~bits_of(escapes.starts), LANES)) break;
        store(state->out, escapes.values);
        state->out += LANES;
        state->merged = vor(state->merged, escapes.values);
    }
    return at;
}

INLINE Unescaped unescape_loop(const Rules *rules, const uint8_t *src, size_t size, uint8_t *dst) {
    Unescaping state = {.out = dst, .merged = splat(0)};
    size_t at = 0;
    while (size - at > STRETCH + LANES) {
        const uint8_t *before = state.out;
        if (!unescape_stretch(rules, src + at, &state)) break;
        at += STRETCH;
        // Only a whole stretch of escapes is a sign of more, so mixed text seldom guesses wrong.
        if (state.out - before == STRETCH / ESCAPE_SIZE && !(rules && rules->protects))
            at = unescape_dense(src, at, size, &state);
    }
    for (; size - at > LANES; at += WINDOW_STEP)
        unescape_vector(rules, load(src + at), WINDOW_STEP, &state);
    unescape_vector(rules, load_rest(src, at, size), size - at, &state);
    return (Unescaped){(size_t)(state.out - dst), what_was_seen(&state)};
}

// The usual case gets a loop of its own, with no rules to apply.
INLINE bool has_unescaping_rules(const Rules *rules) {
    return rules->protects || rules->space != ' ';
}

ENTRY_POINT Unescaped unescape(const Rules *shared, const uint8_t *src, size_t size, uint8_t *dst) {
    if (size <= LANES) { // many short values have no escape
        const Vec bytes = load_rest(src, 0, size);
        if (!bits_of(equal(bytes, splat('%')))) {
            store(dst, read_spaces(shared, bytes));
            return (Unescaped){size, bits_of(top_bit(bytes)) ? SAW_NON_ASCII : 0u};
        }
    }
    const Rules rules = *shared;
    return has_unescaping_rules(&rules) ? unescape_loop(&rules, src, size, dst)
                                        : unescape_loop(NULL, src, size, dst);
}

typedef struct {
    uint8_t *out;
    Bits digits_carry, dropped_carry;
} Normalizing;

INLINE void normalize_vector(Vec plain, Vec bytes, size_t count, Normalizing *state) {
    Escapes escapes = find_escapes(bytes);
    Bits starts = bits_of(escapes.starts);
    Bits undone = starts & ~bits_of(outside(plain, escapes.values));
    // Of the hex digits, only the letters have bit 6, which here clears bit 5.
    Vec upper = vand(bytes, vxor(vand(shift_right16(bytes, 1), splat(0x20)), splat(0xFF)));
    Vec spelled = choose(mask_of(digit_lanes(starts, &state->digits_carry)), upper, bytes);
    Bits keep = first_lanes(~digit_lanes(undone, &state->dropped_carry), count);
    store_ucs1(state->out, choose(mask_of(undone), escapes.values, spelled), keep);
    state->out += count_lanes(keep);
}

ENTRY_POINT size_t normalize(const AsciiSet *plain, const uint8_t *src, size_t size, uint8_t *dst) {
    const Vec members = table(plain->columns);
    Normalizing state = {.out = dst};
    size_t at = 0;
    for (; size - at > LANES; at += WINDOW_STEP)
        normalize_vector(members, load(src + at), WINDOW_STEP, &state);
    normalize_vector(members, load_rest(src, at, size), size - at, &state);
    return (size_t)(state.out - dst);
}

#endif
