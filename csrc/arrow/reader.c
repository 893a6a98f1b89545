#include "reader.h"

// Arrow lets the pointer to an empty buffer be NULL, which here would mean a null row.
static const uint8_t NO_BYTES[8];

enum { VIEW_BUFFERS_BESIDE_DATA = 3 }; // validity, views, and last the sizes of the data buffers

int read_column_type(const ArrowSchema *schema, ColumnType *type) {
    const char *format = schema->format;
    type->index_format = 0;
    if (schema->dictionary && format[0] && !format[1] && strchr("cCsSiIlL", format[0])) {
        type->index_format = format[0];
        format = schema->dictionary->format;
    }
    for (int i = 0; i < 2 * LAYOUT_COUNT; i++) {
        type->layout = (Layout)(i / 2), type->is_text = i % 2;
        if (strcmp(format, ARROW_FORMATS[type->layout][type->is_text]) == 0) return 0;
    }
    if (strcmp(format, "+s") == 0)
        PyErr_SetString(PyExc_TypeError, "expected one column, not a table or struct");
    else
        PyErr_Format(PyExc_TypeError, "expected a column of strings or bytes, not Arrow type '%s'",
                     format);
    return -1;
}

bool fits_type(const ColumnType *type, const ArrowArray *array) {
    if (array->length < 0 || array->offset < 0) return false;
    if (type->index_format) {
        const ColumnType values = {type->layout, type->is_text, 0};
        return array->n_buffers == 2 && array->dictionary && fits_type(&values, array->dictionary);
    }
    return type->layout == LAYOUT_NULL || array->n_buffers >= 3;
}

bool may_have_nulls(const ColumnType *type, const ArrowArray *array) {
    return array->null_count || type->index_format || type->layout == LAYOUT_NULL;
}

// Buffers need not be aligned.
#define LOAD(type, buffer, index, out)                                                             \
    do {                                                                                           \
        type loaded;                                                                               \
        memcpy(&loaded, (const char *)(buffer) + (size_t)(index) * sizeof loaded, sizeof loaded);  \
        (out) = (int64_t)loaded;                                                                   \
    } while (0)

ALWAYS_INLINE int64_t integer_at(char format, const void *buffer, int64_t index) {
    int64_t value;
    // clang-format off
    switch (format) {
    case 'c': LOAD(int8_t, buffer, index, value); break;
    case 'C': LOAD(uint8_t, buffer, index, value); break;
    case 's': LOAD(int16_t, buffer, index, value); break;
    case 'S': LOAD(uint16_t, buffer, index, value); break;
    case 'i': LOAD(int32_t, buffer, index, value); break;
    case 'I': LOAD(uint32_t, buffer, index, value); break;
    default: LOAD(int64_t, buffer, index, value);
    }
    // clang-format on
    return value;
}

size_t estimate_size(const ColumnType *type, const ArrowArray *array) {
    enum { TYPICAL_ROW_SIZE = 64 };
    if (type->layout == LAYOUT_NULL || !array->length) return 0;
    if (type->index_format || type->layout == LAYOUT_VIEWS)
        return (size_t)array->length * TYPICAL_ROW_SIZE;
    char format = type->layout == LAYOUT_OFFSETS32 ? 'i' : 'l';
    int64_t first = integer_at(format, array->buffers[1], array->offset);
    int64_t last = integer_at(format, array->buffers[1], array->offset + array->length);
    return 0 <= first && first < last ? (size_t)(last - first) : 0;
}

ALWAYS_INLINE bool is_valid(const uint8_t *validity, int64_t slot) {
    return !validity || (validity[slot >> 3] >> (slot & 7) & 1);
}

static const uint8_t *validity_of(const ArrowArray *array) {
    return array->null_count ? array->buffers[0] : NULL;
}

ALWAYS_INLINE bool read_offsets(char format, const ArrowArray *array, int64_t slot, size_t count,
                                Span *rows) {
    const uint8_t *validity = validity_of(array), *offsets = array->buffers[1];
    const uint8_t *data = array->buffers[2] ? array->buffers[2] : NO_BYTES;
    int64_t start = integer_at(format, offsets, slot);
    if (start < 0) return false;
    for (size_t i = 0; i < count; i++, slot++) {
        int64_t end = integer_at(format, offsets, slot + 1);
        if (end < start) return false;
        rows[i] =
            is_valid(validity, slot) ? (Span){data + start, (size_t)(end - start)} : (Span){0};
        start = end;
    }
    return true;
}

static bool read_views(const ArrowArray *array, int64_t slot, size_t count, Span *rows) {
    const uint8_t *validity = validity_of(array);
    const uint8_t *at = (const uint8_t *)array->buffers[1] + (size_t)slot * sizeof(ArrowView);
    const void *const *data = array->buffers + 2;
    const int64_t data_count = array->n_buffers - VIEW_BUFFERS_BESIDE_DATA;
    const void *data_sizes = data_count ? data[data_count] : NO_BYTES;
    for (size_t i = 0; i < count; i++, at += sizeof(ArrowView)) {
        ArrowView view;
        memcpy(&view, at, sizeof view);
        if (!is_valid(validity, slot + (int64_t)i)) {
            rows[i] = (Span){0};
            continue;
        }
        // Masks, not branches: real columns mix short and long rows at random.
        uintptr_t outside = 0 - (uintptr_t)((uint32_t)view.size > VIEW_INLINE_SIZE);
        uint32_t size = (uint32_t)view.size, offset = (uint32_t)view.offset;
        uint32_t buffer = (uint32_t)view.buffer & (uint32_t)outside;
        if (buffer >= Py_MAX(data_count, 1) ||
            ((int64_t)(offset & outside) + (int64_t)(size & outside)) >
                integer_at('l', data_sizes, buffer))
            return false;
        uintptr_t inside = (uintptr_t)(at + offsetof(ArrowView, prefix));
        uintptr_t start = (((uintptr_t)data[buffer] + offset) & outside) | (inside & ~outside);
        rows[i] = (Span){(const uint8_t *)start, size};
    }
    return true;
}

static bool read_dictionary(const ColumnType *type, const ArrowArray *array, int64_t slot,
                            size_t count, Span *rows) {
    const ColumnType values = {type->layout, type->is_text, 0};
    for (size_t i = 0; i < count; i++, slot++) {
        rows[i] = (Span){0};
        if (!is_valid(validity_of(array), slot)) continue;
        int64_t entry = integer_at(type->index_format, array->buffers[1], slot);
        if (entry < 0 || entry >= array->dictionary->length ||
            !read_rows(&values, array->dictionary, entry, 1, &rows[i]))
            return false;
    }
    return true;
}

bool read_rows(const ColumnType *type, const ArrowArray *array, int64_t first, size_t count,
               Span *rows) {
    int64_t slot = array->offset + first;
    if (type->index_format) return read_dictionary(type, array, slot, count, rows);
    if (type->layout == LAYOUT_OFFSETS32) return read_offsets('i', array, slot, count, rows);
    if (type->layout == LAYOUT_OFFSETS64) return read_offsets('l', array, slot, count, rows);
    if (type->layout == LAYOUT_VIEWS) return read_views(array, slot, count, rows);
    memset(rows, 0, count * sizeof *rows);
    return true;
}
