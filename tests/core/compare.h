// Runs one input through every function of every usable kernel, and aborts unless each agrees with
// the scalar kernel. Inputs and outputs lie against pages that fault, as sanitizers cannot see
// masked loads and stores.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../csrc/kernels/kernel.h"

enum { INPUT_MAX = 1024, ARENA_SIZE = 1 << 16, ROWS_MAX = 4 };

#define CHECK(condition)                                                                           \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s, line %d: %s\n", kernel->name, __LINE__, #condition), abort()))

static const Kernel *kernels[KERNEL_COUNT_MAX], *scalar;
static size_t kernel_count;
static uint8_t *input_arena, *output_arena;
static bool at_page_end; // which of an arena's two guards a buffer touches
static _Alignas(4) uint8_t expected[ARENA_SIZE];

static uint8_t *new_arena(void) {
    uint8_t *pages = mmap(NULL, 3 * ARENA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + ARENA_SIZE, ARENA_SIZE, PROT_READ | PROT_WRITE))
        abort();
    return pages + ARENA_SIZE;
}

static void set_up(void) {
    kernel_count = usable_kernels(kernels);
    scalar = kernels[kernel_count - 1];
    input_arena = new_arena(), output_arena = new_arena();
}

static uint8_t *place(uint8_t *arena, size_t size) {
    return at_page_end ? arena + ARENA_SIZE - size : arena;
}

static const uint8_t *guarded(const void *data, size_t size) {
    return memcpy(place(input_arena, size), data, size);
}

static uint8_t *room_for(size_t size) { return place(output_arena, size + KERNEL_SLACK); }

static void compare_escaping(const Kernel *kernel, const Rules *rules, const uint8_t *src,
                             size_t size) {
    size_t want = scalar->escape(rules, src, size, expected);
    uint8_t *out = room_for(want);
    CHECK(kernel->escaped_size(rules, src, size) == want);
    CHECK(kernel->escape(rules, src, size, out) == want && !memcmp(out, expected, want));

    Unescaped plain = scalar->unescape(rules, src, size, expected);
    Unescaped got = kernel->unescape(rules, src, size, out = room_for(plain.size));
    CHECK(got.size == plain.size && got.saw == plain.saw && !memcmp(out, expected, got.size));

    for (int replace = 0; replace < 2; replace++) {
        want = unescape_repairing(scalar, rules, src, size, replace, expected);
        CHECK(unescape_repairing(kernel, rules, src, size, replace, out = room_for(want)) == want);
        CHECK(want <= size && !memcmp(out, expected, want));
        CHECK(!scalar->measure_utf8(src, size).ceiling || kernel->measure_utf8(out, want).ceiling);
    }
}

static void compare_from_utf8(const Kernel *kernel, const uint8_t *src, size_t size) {
    TextShape want = scalar->measure_utf8(src, size), got = kernel->measure_utf8(src, size);
    CHECK(got.ceiling == want.ceiling && (!want.ceiling || got.length == want.length));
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
static void compare_to_utf8(const Kernel *kernel, const uint8_t *data, size_t size) {
    for (int width = 1; width <= 4; width *= 2) {
        size_t length = size / (size_t)width;
        void *points = (void *)guarded(data, length * (size_t)width);
        for (size_t i = 0; width == 4 && i < length; i++) ((uint32_t *)points)[i] %= 0x110000;
        size_t want = scalar->to_utf8(points, width, length, expected);
        uint8_t *out = room_for(want == HAS_SURROGATE ? UTF8_SIZE_MAX * length : want);
        CHECK(kernel->to_utf8(points, width, length, out) == want);
        CHECK(want == HAS_SURROGATE || !memcmp(out, expected, want));
    }
}

static void compare_rows(const Kernel *kernel, const Rules *rules, const Param *param,
                         const uint8_t *src, size_t size, size_t count) {
    // All but the last lie end to end.
    const Span rows[ROWS_MAX] = {
        {src, size / 3}, {NULL, 0}, {src + size / 3, size - size / 3}, {src, size}};
    size_t want[ROWS_MAX], got[ROWS_MAX];
    uint8_t want_saw[ROWS_MAX], got_saw[ROWS_MAX], *out;

    scalar->escape_rows(rules, rows, count, expected, want);
    kernel->escape_rows(rules, rows, count, out = room_for(want[count - 1]), got);
    CHECK(!memcmp(got, want, count * sizeof *got) && !memcmp(out, expected, got[count - 1]));

    scalar->unescape_rows(rules, rows, count, expected, want, want_saw);
    out = room_for(want[count - 1]);
    kernel->unescape_rows(rules, rows, count, out, got, got_saw);
    CHECK(!memcmp(got, want, count * sizeof *got) && !memcmp(out, expected, got[count - 1]));
    for (size_t i = 0; i < count; i++)
        CHECK(got_saw[i] == want_saw[i] || got_saw[i] == (want_saw[i] | SAW_NON_ASCII));

    Span want_values[ROWS_MAX], got_values[ROWS_MAX];
    scalar->find_params(param, rows, count, expected, want_values);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += want_values[i].size;
    kernel->find_params(param, rows, count, out = room_for(total), got_values);
    CHECK(!memcmp(out, expected, total));
    for (size_t i = 0; i < count; i++) {
        CHECK(got_values[i].size == want_values[i].size);
        CHECK(got_values[i].data ==
              (want_values[i].data ? out + (want_values[i].data - expected) : NULL));
    }
}

// `switches` picks the options, and `member` is added to their sets.
static void compare_kernels(uint8_t switches, uint8_t member, const uint8_t *data, size_t size) {
    Rules rules = {.protects = switches & 1, .keep_escapes = switches & 2, .space = ' '};
    for (uint8_t byte = 'a'; byte <= 'z'; byte++) set_add(&rules.safe, byte);
    set_add(&rules.safe, member & 0x7F);
    if (rules.protects) set_add(&rules.protect, member & 0x7F), set_add(&rules.protect, '/');
    if (switches & 4) write_space_as_plus(&rules);
    const uint8_t name[] = {switches & 8 ? member : 'a', 'b'};
    const Param param = {{name, (size_t)(switches >> 4 & 3) % 3}, switches & 64};
    at_page_end = switches & 128;

    for (size_t i = 0; i < kernel_count; i++) {
        const uint8_t *src = guarded(data, size);
        compare_escaping(kernels[i], &rules, src, size);
        compare_from_utf8(kernels[i], src, size);
        compare_rows(kernels[i], &rules, &param, src, size, ROWS_MAX - size % 2);
        compare_to_utf8(kernels[i], data, size);
    }
}
