// The kernel interface: the loops that differ by instruction set.
//
// A kernel reads exactly the input that it is given, unless that is said to be padded. It may write
// up to KERNEL_SLACK bytes past the end of its result, so every `dst` needs that much spare room.
#ifndef URLCODEC_KERNEL_H
#define URLCODEC_KERNEL_H

#include "../span.h"
#include "../syntax.h"

enum { KERNEL_SLACK = 256, KERNEL_COUNT_MAX = 3 };

// A set of ASCII characters, shaped for one byte shuffle: the low nibble picks a column, and the
// high nibble a bit in it. 'A' (0x41) is bit 4 of columns[1].
typedef struct {
    uint8_t columns[16];
} AsciiSet;

ALWAYS_INLINE void set_add(AsciiSet *set, uint8_t ascii) {
    set->columns[ascii & 15] |= (uint8_t)(1 << (ascii >> 4));
}

ALWAYS_INLINE void set_remove(AsciiSet *set, uint8_t byte) {
    set->columns[byte & 15] &= (uint8_t)~(1 << (byte >> 4));
}

ALWAYS_INLINE void set_add_all(AsciiSet *set, Span members) {
    for (size_t i = 0; i < members.size; i++) set_add(set, members.data[i]);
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

// What unescaping met. A stray '%' is copied.
enum { SAW_STRAY = 1, SAW_NON_ASCII = 2, SAW_SPLIT_ESCAPE = 4 };

typedef struct {
    size_t size;
    unsigned saw;
} Unescaped;

typedef struct {
    size_t length;    // in code points
    uint32_t ceiling; // 0x7F, 0xFF, 0xFFFF or 0x10FFFF, the least that fits; 0 if not UTF-8
} TextShape;

#define HAS_SURROGATE SIZE_MAX

// Short values that lie end to end, to be converted as one text.
enum { RUN_SIZE_MAX = 2 * BATCH_SIZE, RUN_STEP_MIN = 14 };
typedef struct {
    Span text;
    size_t count;
    size_t *ends; // where each value ends in `text`; afterwards, where its result ends in `dst`
    struct RunMark {
        size_t out;     // where one vector's result starts
        uint64_t lanes; // those escaped, or those kept
    } marks[RUN_SIZE_MAX / RUN_STEP_MIN + 1];
} Run;

// Where the fields of a row are.
typedef struct {
    bool bare;       // each row is a query, even one that looks like a URL
    bool skips_mark; // a bare query may start with a '?' that is not part of it
    bool fragment;   // a URL's fragment has fields too
    uint8_t separator;
    bool finds_rare_marks, finds_backslashes;
    const AsciiSet *passed_over; // if given, the fields that start with one of these are not listed
} QuerySyntax;

// A query, or the part of a fragment that has fields.
enum { IN_QUERY, IN_FRAGMENT };
typedef struct {
    uint32_t start, end;
    uint32_t opener; // where its '?' or '#' is, or `start` if it has none
} Section;

// The scanner's notes on 64 bytes of text, a bit for each.
typedef struct {
    uint64_t opens, closes; // where sections start and end
    uint64_t starts, ends;  // of fields
    uint64_t name_ends, rare_marks;
    uint64_t fields_before;
} FieldBlock;

// Places count from the start of a batch's text.
typedef struct {
    uint32_t start, end;
} Field;

// The fields of a batch, but for empty ones.
typedef struct {
    size_t count;
    // These three need room for an item for every two bytes of text, and FIELDS_SLACK more.
    Field *items;
    uint32_t *name_ends; // at the first '=', or at the end of the field
    uint8_t *rows;
    FieldBlock *blocks; // one for every 64 bytes of text, and one more

    // If they are asked for: the place of each ';' or backslash, and in a section of each '?' or
    // '#', each escape of those or of a '%', and each '[', '%' or '+' in a name.
    uint32_t *rare_marks;
    size_t rare_count;

    bool has_coded_names;            // whether some name holds a '%' or a '+'
    uint32_t row_ends[BATCH_ROWS];   // how many fields there are up to the end of each row
    Section sections[BATCH_ROWS][2]; // a row's IN_FRAGMENT is set only if it has fields
} Fields;
enum { FIELDS_SLACK = 64 };

typedef struct {
    const char *name;

    size_t (*escape)(const Rules *, const uint8_t *src, size_t size, uint8_t *dst);
    Unescaped (*unescape)(const Rules *, const uint8_t *src, size_t size, uint8_t *dst);
    // Unescapes the members of `plain`, and writes the other escapes in upper case.
    size_t (*normalize)(const AsciiSet *plain, const uint8_t *src, size_t size, uint8_t *dst);

    // `width` is the bytes in a code point: 1, 2 or 4. Gives a size, or HAS_SURROGATE.
    size_t (*to_utf8)(const void *src, int width, size_t length, uint8_t *dst);
    bool (*is_ascii)(const uint8_t *src, size_t size);
    TextShape (*measure_utf8)(const uint8_t *src, size_t size);
    // `src` must be valid UTF-8 whose code points fit `width`.
    void (*from_utf8)(const uint8_t *src, size_t size, int width, void *dst);

    // The length of escaping code points as UTF-8, or bytes if `width` is 0, with no keep_escapes.
    uint64_t (*forecast_escape)(const Rules *, const void *src, int width, size_t length);
    // The length of unescaping ASCII, in code points or in bytes, if every escape is good.
    size_t (*forecast_unescape)(const uint8_t *src, size_t size, bool as_text);

    size_t (*count_byte)(const uint8_t *src, size_t size, uint8_t byte);
    // For each block of 64 bytes, writes a word for each set: a bit for each byte that is in it.
    // There are at most eight sets.
    void (*find_members)(const AsciiSet *sets, size_t set_count, const uint8_t *src,
                         size_t block_count, uint64_t *bits);
    // Copies padded spans end to end, and notes where each ends.
    void (*gather)(const Span *spans, size_t count, uint8_t *dst, size_t *ends);
    // The rules must not keep escapes.
    void (*escape_run)(const Rules *, Run *, uint8_t *dst);
    // Gives what it saw. After SAW_SPLIT_ESCAPE, which says that an escape may lie across the end
    // of a value, the result is of no use.
    unsigned (*unescape_run)(const Rules *, Run *, uint8_t *dst);

    // The rows must lie in their padded `text`, which is under 4 GiB. Fails if a bare query touches
    // the row before it.
    bool (*scan_fields)(const QuerySyntax *, const Rows *, Fields *);
    // Gives, still escaped, the first value of a name in the query of each padded row. The name is
    // not empty, and has none of "%+&=#". Fails if some row needs its names decoded.
    bool (*find_first_values)(bool bare, Span name, const Rows *, Span *values);
} Kernel;

// Lists the kernels that this CPU and OS can run, best first, and returns their number.
size_t usable_kernels(const Kernel *kernels[KERNEL_COUNT_MAX]);

// The usable kernel of this name, or NULL.
const Kernel *kernel_named(Span name);

#endif
