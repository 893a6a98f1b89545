#include "reader.h"

#include "../cells.h"

// Arrow lets the pointer to an empty buffer be NULL, which here would mean a null row.
static const uint8_t NO_BYTES[PADDING];

enum { VIEW_BUFFERS_BESIDE_DATA = 3 }; // validity, views, and last the sizes of the data buffers

bool read_column_type(const ArrowSchema *schema, ColumnType *type) {
    const char *format = schema->format;
    char index_format = 0;
    if (schema->dictionary && format[0] && !format[1] && strchr("cCsSiIlL", format[0])) {
        index_format = format[0];
        format = schema->dictionary->format;
    }
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        for (int is_text = 1; is_text >= 0; is_text--) {
            if (strcmp(format, ARROW_FORMATS[layout][is_text]) != 0) continue;
            *type = (ColumnType){(Layout)layout, is_text, index_format};
            return true;
        }
    }
    return false;
}

bool fits_type(const ColumnType *type, const ArrowArray *array) {
    if (array->length < 0 || array->offset < 0) return false;
    if ((uint64_t)array->length > SIZE_MAX / 2 / sizeof(ArrowView)) return false;
    if (type->index_format) {
        const ColumnType values = {type->layout, type->is_text, 0};
        return array->n_buffers == 2 && array->dictionary && fits_type(&values, array->dictionary);
    }
    return type->layout == LAYOUT_NULL || array->n_buffers >= 3;
}

// Buffers need not be aligned.
#define RETURN_ITEM(Type)                                                                          \
    do {                                                                                           \
        Type item;                                                                                 \
        memcpy(&item, (const char *)buffer + index * sizeof item, sizeof item);                    \
        return (int64_t)item;                                                                      \
    } while (0)

ALWAYS_INLINE int64_t integer_at(char format, const void *buffer, size_t index) {
    if (format == 'c') RETURN_ITEM(int8_t);
    if (format == 'C') RETURN_ITEM(uint8_t);
    if (format == 's') RETURN_ITEM(int16_t);
    if (format == 'S') RETURN_ITEM(uint16_t);
    if (format == 'i') RETURN_ITEM(int32_t);
    if (format == 'I') RETURN_ITEM(uint32_t);
    RETURN_ITEM(int64_t);
}

static const uint8_t *validity_of(const ArrowArray *array) {
    return array->null_count ? array->buffers[0] : NULL;
}

ALWAYS_INLINE bool is_valid(const uint8_t *validity, size_t slot) {
    return !validity || (validity[slot / 8] >> slot % 8 & 1);
}

// A mask, not a branch: nulls come at random.
ALWAYS_INLINE Span null_unless(bool valid, Span span) {
    const uintptr_t mask = 0 - (uintptr_t)valid;
    return (Span){(const uint8_t *)((uintptr_t)span.data & mask), span.size & mask};
}

// Each of these reads up to `rows->count` rows, and stops after BATCH_SIZE bytes.

ALWAYS_INLINE bool read_offsets(char format, const ArrowArray *array, size_t slot, Span *spans,
                                Rows *rows) {
    const uint8_t *validity = validity_of(array);
    const void *offsets = array->buffers[1];
    const int64_t limit = integer_at(format, offsets, (size_t)(array->offset + array->length));
    const uint8_t *data = array->buffers[2] ? array->buffers[2] : NO_BYTES;
    const int64_t first = integer_at(format, offsets, slot);
    if (first < 0 || (limit > 0 && !array->buffers[2])) return false;
    const size_t most = rows->count;
    int64_t start = first;
    size_t count = 0;
    for (; count < most && start - first < BATCH_SIZE; count++) {
        const int64_t end = integer_at(format, offsets, slot + count + 1);
        if (end < start || end > limit) return false;
        spans[count] = (Span){data + start, (size_t)(end - start)};
        start = end;
    }
    for (size_t i = 0; validity && i < count; i++)
        spans[i] = null_unless(is_valid(validity, slot + i), spans[i]);
    rows->count = count;
    rows->text = (Span){data + first, (size_t)(start - first)};
    rows->padded = limit - start >= PADDING;
    return true;
}

// A column that was built in order has its longer rows end to end, which spares gathering them.
// Fails where too few lie so, and leaves any fault for read_views to find.
static bool read_adjacent_views(const ArrowArray *array, size_t slot, Span *spans, Rows *rows) {
    const uint8_t *views = (const uint8_t *)array->buffers[1] + slot * sizeof(ArrowView);
    const size_t data_count = (size_t)array->n_buffers - VIEW_BUFFERS_BESIDE_DATA;
    ArrowView first;
    memcpy(&first, views, sizeof first);
    if (validity_of(array) || (uint32_t)first.buffer >= data_count || first.offset < 0)
        return false;
    const uint8_t *data = array->buffers[2 + first.buffer];
    const int64_t limit = integer_at('l', array->buffers[2 + data_count], (size_t)first.buffer);
    const size_t most = rows->count;
    int64_t end = first.offset;
    size_t count = 0;
    for (; count < most && end - first.offset < BATCH_SIZE; count++) {
        ArrowView view;
        memcpy(&view, views + count * sizeof view, sizeof view);
        if (view.size <= VIEW_INLINE_SIZE || view.buffer != first.buffer || view.offset != end)
            break;
        if (view.size > limit - end) return false;
        spans[count] = (Span){data + end, (size_t)view.size};
        end += view.size;
    }
    if (count < smaller(most, BATCH_ROWS / 4)) return false;
    rows->count = count;
    rows->text = (Span){data + first.offset, (size_t)(end - first.offset)};
    rows->padded = limit - end >= PADDING;
    return true;
}

static bool read_views(const ArrowArray *array, size_t slot, Span *spans, Rows *rows) {
    const uint8_t *validity = validity_of(array);
    const uint8_t *views = array->buffers[1];
    const void *const *data = array->buffers + 2;
    const size_t data_count = (size_t)array->n_buffers - VIEW_BUFFERS_BESIDE_DATA;
    const void *data_sizes = data_count ? data[data_count] : NO_BYTES;
    const size_t most = rows->count;
    int64_t least_spare = 0; // in a row's buffer, beyond the row and its padding
    size_t total = 0;
    size_t count = 0;
    for (; count < most && total < BATCH_SIZE; count++) {
        const uint8_t *at = views + (slot + count) * sizeof(ArrowView);
        ArrowView view;
        memcpy(&view, at, sizeof view);
        // Masks, not branches: real columns mix short and long rows at random.
        const bool valid = is_valid(validity, slot + count);
        const uint32_t size = (uint32_t)view.size & (0 - (uint32_t)valid);
        const uintptr_t outside = 0 - (uintptr_t)(size > VIEW_INLINE_SIZE);
        const uint32_t buffer = (uint32_t)view.buffer & (uint32_t)outside;
        if (buffer >= larger(data_count, 1)) return false;
        const int64_t end = (int64_t)(uint32_t)view.offset + size;
        const int64_t spare = integer_at('l', data_sizes, buffer) - end - PADDING;
        const int64_t counted = spare & -(int64_t)(size > VIEW_INLINE_SIZE);
        least_spare = counted < least_spare ? counted : least_spare;
        const uintptr_t in_buffer = (uintptr_t)data[buffer] + (uint32_t)view.offset;
        const uintptr_t in_view = (uintptr_t)(at + offsetof(ArrowView, prefix));
        const uintptr_t start = (in_buffer & outside) | (in_view & ~outside);
        spans[count] = null_unless(valid, (Span){(const uint8_t *)start, size});
        total += size;
    }
    const size_t views_after = (size_t)(array->offset + array->length) - (slot + count);
    rows->count = count;
    rows->padded = least_spare == 0 && views_after * sizeof(ArrowView) >= PADDING;
    return least_spare >= -PADDING;
}

static bool read_dictionary(const ColumnType *type, const ArrowArray *array, size_t slot,
                            Span *spans, Rows *rows) {
    const ColumnType values = {type->layout, type->is_text, 0};
    for (size_t i = 0; i < rows->count; i++) {
        spans[i] = (Span){NULL, 0};
        if (!is_valid(validity_of(array), slot + i)) continue;
        const int64_t entry = integer_at(type->index_format, array->buffers[1], slot + i);
        if (entry < 0 || entry >= array->dictionary->length) return false;
        Rows one;
        if (!read_batch(&values, array->dictionary, (size_t)entry, 1, &spans[i], &one))
            return false;
    }
    rows->count = batch_length(spans, rows->count);
    return true;
}

bool read_batch(const ColumnType *type, const ArrowArray *array, size_t first, size_t most,
                Span *spans, Rows *rows) {
    const size_t slot = (size_t)array->offset + first;
    *rows = (Rows){.spans = spans, .count = smaller(most, BATCH_ROWS)};
    if (type->index_format) return read_dictionary(type, array, slot, spans, rows);
    if (type->layout == LAYOUT_OFFSETS32) return read_offsets('i', array, slot, spans, rows);
    if (type->layout == LAYOUT_OFFSETS64) return read_offsets('l', array, slot, spans, rows);
    if (type->layout == LAYOUT_VIEWS)
        return read_adjacent_views(array, slot, spans, rows) ||
               read_views(array, slot, spans, rows);
    memset(spans, 0, rows->count * sizeof *spans);
    return true;
}

uint64_t estimate_size(const ColumnType *type, const ArrowArray *array) {
    enum { SAMPLES = 61 }; // a prime, so as not to fall in step with a pattern
    const size_t length = (size_t)array->length;
    if (type->layout == LAYOUT_NULL || !length) return 0;
    if (!type->index_format && type->layout != LAYOUT_VIEWS) {
        const char format = type->layout == LAYOUT_OFFSETS32 ? 'i' : 'l';
        int64_t first = integer_at(format, array->buffers[1], (size_t)array->offset);
        int64_t last = integer_at(format, array->buffers[1], (size_t)array->offset + length);
        return 0 <= first && first < last ? (uint64_t)(last - first) : 0;
    }
    const size_t samples = smaller(length, SAMPLES);
    uint64_t total = 0;
    for (size_t i = 0; i < samples; i++) {
        Span span;
        Rows one;
        if (read_batch(type, array, length / samples * i, 1, &span, &one)) total += span.size;
    }
    return total / samples * length;
}
