// check_core ROUNDS KERNEL...: fails unless exactly those kernels are usable, and they agree on
// seeded inputs of every length up to four vectors, and on longer ones. It needs no Python, so it
// runs in emulators.
#include "compare_columns.h"
#include "compare_kernels.h"

// Each input draws on one stretch of these, so that some are valid and some are of one kind.
// clang-format off
static const char *const ATOMS[] = {
    "\n", "\"GET /", " HTTP/1\"", "(", ")", ",", "'", "\\", "\t", "?", "&", "=", "#", "&ab=", "&a", ";", "&amp;", "%3F", "%3D", "%2526", "[", "\\u0026",
    "%61", "a", "bcdefgh", " ", "+", "%2F", "%2f", "%C3%A9",
    "%E2%82%AC", "%F0%9F%98%80", "%", "%4", "%g0", "%80", "%ED%A0", "/", "z", "\xC2\x80", "\xC3\xBF",
    "\xC4\x80", "\xDF\xBF", "\xE0\xA0\x80", "\xED\x9F\xBF", "\xEF\xBF\xBF", "\xF0\x90\x80\x80",
    "\xF4\x8F\xBF\xBF", "\xC1\xBF", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
    "\xF4\x90\x80\x80", "\xF5\x80\x80\x80", "\x80", "\xE2", "\x01\x04", "\x7F\x07", "\x01\xD8",
};
// clang-format on
enum { ATOM_COUNT = sizeof ATOMS / sizeof *ATOMS, LONGEST = 4 * 64 + 4, DENSE_INPUTS = 30 };

static size_t below(size_t limit) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(state >> 33) % limit;
}

static void fill(uint8_t *data, size_t size) {
    size_t first = below(ATOM_COUNT), count = 1 + below(ATOM_COUNT - first);
    bool noise = below(8) == 0, may_cut = below(4) == 0;
    for (size_t at = 0; at < size;) {
        const char *atom = ATOMS[first + below(count)];
        if (strlen(atom) > size - at && !may_cut) atom = "a";
        for (; *atom && at < size; atom++)
            data[at++] = noise ? (uint8_t)below(256) : (uint8_t)*atom;
    }
}

// Nothing but escapes, from any phase, with up to two bytes spoiled.
static void fill_with_escapes(uint8_t *data, size_t size) {
    size_t phase = below(3);
    for (size_t at = 0; at < size; at++)
        data[at] = (uint8_t)((at + phase) % 3 ? "0123456789ABCDEFabcdef"[below(22)] : '%');
    for (size_t faults = below(3); faults; faults--) data[below(size)] = (uint8_t)below(256);
}

int main(int argc, char **argv) {
    set_up();
    bool as_expected = argc == 2 + (int)kernel_count;
    for (size_t i = 0; i < kernel_count; i++) {
        printf("%s ", kernels[i]->name);
        as_expected = as_expected && strcmp(kernels[i]->name, argv[2 + i]) == 0;
    }
    if (!as_expected) {
        puts("are not the kernels expected");
        return 1;
    }

    int inputs = 0;
    uint8_t data[INPUT_MAX];
    for (int round = atoi(argv[1]); round > 0; round--) {
        for (size_t size = 0; size <= LONGEST; size++, inputs++) {
            fill(data, size);
            compare_kernels((uint8_t)below(256), (uint8_t)below(256), data, size);
            compare_columns((uint32_t)below(1u << 30), data, size);
        }
        for (int i = 0; i < DENSE_INPUTS; i++, inputs++) {
            size_t size = INPUT_MAX - below(INPUT_MAX / 2);
            fill_with_escapes(data, size);
            compare_kernels((uint8_t)below(256), (uint8_t)below(256), data, size);
        }
    }
    printf("agree on %d inputs\n", inputs);
    return 0;
}
