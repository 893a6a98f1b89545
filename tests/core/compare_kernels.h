// Runs one input through every function of a kernel, and aborts unless it agrees with the scalar
// one.
#include "guards.h"

static _Alignas(4) uint8_t expected[ARENA_SIZE];

static void compare_escaping(const Kernel *kernel, const Rules *rules, const uint8_t *src,
                             size_t size) {
    size_t want = scalar->escape(rules, src, size, expected);
    uint8_t *out = room_for(want);
    CHECK(rules->keep_escapes || kernel->forecast_escape(rules, src, 0, size) == want);
    CHECK(kernel->escape(rules, src, size, out) == want && !memcmp(out, expected, want));

    Unescaped plain = scalar->unescape(rules, src, size, expected);
    Unescaped got = kernel->unescape(rules, src, size, out = room_for(plain.size));
    CHECK(got.size == plain.size && got.saw == plain.saw && !memcmp(out, expected, got.size));

    for (int as_text = 0; as_text < 2; as_text++)
        CHECK(kernel->forecast_unescape(src, size, as_text) ==
              scalar->forecast_unescape(src, size, as_text));
    CHECK(kernel->count_byte(src, size, '%') == scalar->count_byte(src, size, '%'));

    want = scalar->normalize(&rules->safe, src, size, expected);
    out = room_for(want);
    CHECK(kernel->normalize(&rules->safe, src, size, out) == want && !memcmp(out, expected, want));
}

static void compare_from_utf8(const Kernel *kernel, const uint8_t *src, size_t size) {
    TextShape want = scalar->measure_utf8(src, size), got = kernel->measure_utf8(src, size);
    CHECK(got.ceiling == want.ceiling && (!want.ceiling || got.length == want.length));
    CHECK(kernel->is_ascii(src, size) == (want.ceiling == 0x7F));
    int least = want.ceiling > 0xFFFF ? 4 : want.ceiling > 0xFF ? 2 : 1;
    for (int width = least; want.ceiling && width <= 4; width *= 2) {
        uint8_t *out = room_for(want.length * (size_t)width);
        scalar->from_utf8(src, size, width, expected);
        kernel->from_utf8(src, size, width, out);
        CHECK(!memcmp(out, expected, want.length * (size_t)width));
        CHECK(kernel->to_utf8(out, width, want.length, expected) == size);
        CHECK(!memcmp(expected, src, size));
    }
}

// Reads the input as code points of each width.
static void compare_to_utf8(const Kernel *kernel, const Rules *rules, const uint8_t *data,
                            size_t size) {
    for (int width = 1; width <= 4; width *= 2) {
        size_t length = size / (size_t)width;
        void *points = (void *)guarded(data, length * (size_t)width);
        for (size_t i = 0; width == 4 && i < length; i++) ((uint32_t *)points)[i] %= 0x110000;
        size_t want = scalar->to_utf8(points, width, length, expected);
        uint8_t *out = room_for(want == HAS_SURROGATE ? UTF8_SIZE_MAX * length : want);
        CHECK(kernel->to_utf8(points, width, length, out) == want);
        CHECK(want == HAS_SURROGATE || !memcmp(out, expected, want));
        if (want == HAS_SURROGATE) continue;
        const uint64_t escaped = scalar->forecast_escape(rules, expected, 0, want);
        CHECK(kernel->forecast_escape(rules, points, width, length) == escaped);
    }
}

// `switches` picks the options, and `member` is added to their sets.
static void compare_kernels(uint8_t switches, uint8_t member, const uint8_t *data, size_t size) {
    Rules rules = {.protects = switches & 1, .keep_escapes = switches & 2, .space = ' '};
    for (uint8_t byte = 'a'; byte <= 'z'; byte++) set_add(&rules.safe, byte);
    set_add(&rules.safe, member & 0x7F);
    if (rules.protects) set_add_all(&rules.protect, (Span){(uint8_t[]){member & 0x7F, '/'}, 2});
    if (switches & 4) write_space_as_plus(&rules);
    at_page_end = switches & 128;

    for (size_t i = 0; i < kernel_count; i++) {
        const uint8_t *src = guarded(data, size);
        compare_escaping(kernels[i], &rules, src, size);
        compare_from_utf8(kernels[i], src, size);
        compare_to_utf8(kernels[i], &rules, data, size);
    }
}
