// The three structs of the Arrow C data and stream interfaces. Their layout is fixed by Arrow.
#ifndef URLCODEC_ARROW_ABI_H
#define URLCODEC_ARROW_ABI_H

#include <stdint.h>

enum { ARROW_FLAG_NULLABLE = 2 };

typedef struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
} ArrowSchema;

typedef struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
} ArrowArray;

typedef struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
} ArrowArrayStream;

// A row of the view layouts. Up to VIEW_INLINE_SIZE bytes lie in the view itself, from `prefix` on.
typedef struct {
    int32_t size;
    uint8_t prefix[4];
    int32_t buffer, offset;
} ArrowView;

// How a column of strings or bytes keeps its rows.
typedef enum { LAYOUT_NULL, LAYOUT_OFFSETS32, LAYOUT_OFFSETS64, LAYOUT_VIEWS, LAYOUT_COUNT } Layout;

// By layout, for binary and for text.
static const char ARROW_FORMATS[LAYOUT_COUNT][2][3] = {
    {"n", "n"}, {"z", "u"}, {"Z", "U"}, {"vz", "vu"}};

#endif
