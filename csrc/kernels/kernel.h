// The kernel interface: bytes and code points in, bytes and code points out.
//
// A kernel reads exactly the input that it is given. It may write up to KERNEL_SLACK bytes past
// the end of its result, so every `dst` needs that much spare room.
#ifndef URLCODEC_KERNEL_H
#define URLCODEC_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "compiler.h"

enum { KERNEL_SLACK = 256, KERNEL_COUNT_MAX = 3, ESCAPE_SIZE = 3, UTF8_SIZE_MAX = 4 };

// A set of ASCII characters, shaped for one byte shuffle: the low nibble picks a column, and the
// high nibble a bit in it. 'A' (0x41) is bit 4 of columns[1].
typedef struct {
    uint8_t columns[16];
} AsciiSet;

ALWAYS_INLINE void set_add(AsciiSet *set, uint8_t ascii) {
    set->columns[ascii & 15] |= (uint8_t)(1 << (ascii >> 4));
}

ALWAYS_INLINE bool set_has(const AsciiSet *set, uint8_t byte) {
    return (set->columns[byte & 15] >> (byte >> 4)) & 1;
}

typedef struct {
    AsciiSet safe;     // bytes that `escape` does not escape
    AsciiSet protect;  // bytes whose escapes `unescape` leaves as written
    bool protects;     // whether `protect` has any member
    bool keep_escapes; // `escape` leaves valid escapes as written
    uint8_t space;     // how a safe space is written: ' ' or '+'
} Rules;

ALWAYS_INLINE void write_space_as_plus(Rules *rules) {
    set_add(&rules->safe, ' ');
    rules->space = '+';
}

typedef struct {
    const uint8_t *data;
    size_t size;
} Span;

// What `unescape` met. A stray '%' is copied.
enum { SAW_STRAY = 1, SAW_NON_ASCII = 2 };

typedef struct {
    size_t size;
    unsigned saw;
} Unescaped;

typedef struct {
    size_t length;    // in code points
    uint32_t ceiling; // 0x7F, 0xFF, 0xFFFF or 0x10FFFF, the least that fits; 0 if not UTF-8
} TextShape;

// A query parameter to look for.
typedef struct {
    Span name; // decoded
    bool bare_query;
} Param;

#define HAS_SURROGATE SIZE_MAX

typedef struct {
    const char *name;

    size_t (*escaped_size)(const Rules *, const uint8_t *src, size_t size);
    size_t (*escape)(const Rules *, const uint8_t *src, size_t size, uint8_t *dst);
    Unescaped (*unescape)(const Rules *, const uint8_t *src, size_t size, uint8_t *dst);

    // `width` is the bytes in a code point: 1, 2 or 4. Gives a size, or HAS_SURROGATE.
    size_t (*to_utf8)(const void *src, int width, size_t length, uint8_t *dst);
    TextShape (*measure_utf8)(const uint8_t *src, size_t size);
    // `src` must be valid UTF-8 whose code points fit `width`.
    void (*from_utf8)(const uint8_t *src, size_t size, int width, void *dst);

    // The rows' results lie end to end in `dst`; row i stops at ends[i].
    void (*escape_rows)(const Rules *, const Span *rows, size_t count, uint8_t *dst, size_t *ends);
    // Also gives what it saw in each row. A row may get the SAW_NON_ASCII of its neighbours.
    void (*unescape_rows)(const Rules *, const Span *rows, size_t count, uint8_t *dst, size_t *ends,
                          uint8_t *saw);
    // Copies the parameter's value in each URL, still escaped, end to end into `dst`. values[i] is
    // where that of row i lies, or {NULL, 0}.
    void (*find_params)(const Param *, const Span *rows, size_t count, uint8_t *dst, Span *values);
} Kernel;

// Lists the kernels that this CPU and OS can run, best first, and returns their number.
size_t usable_kernels(const Kernel *kernels[KERNEL_COUNT_MAX]);

// Like `unescape`, but escapes that are not UTF-8 stay as written or, with `replace`, become
// U+FFFD. The result is no longer than `src`, and is valid UTF-8 if `src` is.
size_t unescape_repairing(const Kernel *, const Rules *, const uint8_t *src, size_t size,
                          bool replace, uint8_t *dst);

#endif
