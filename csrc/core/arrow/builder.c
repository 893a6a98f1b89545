#include "builder.h"

enum { WINDOW_SIZE = 1 << 30 };

static size_t slot_size(Layout layout) {
    return layout == LAYOUT_VIEWS ? sizeof(ArrowView) : layout == LAYOUT_OFFSETS64 ? 8 : 4;
}

static size_t extent_of(const Cells *cells) { return cell_start(cells, cells->count); }

static bool outgrows_offsets(const Builder *builder, const Cells *cells) {
    return builder->layout == LAYOUT_OFFSETS32 && extent_of(cells) > INT32_MAX - builder->end;
}

static bool all_fit_in_views(const Cells *cells) {
    if (extent_of(cells) > VIEW_INLINE_SIZE * cells->count) return false;
    for (size_t i = 0; i < cells->count; i++)
        if (cell_at(cells, i).size > VIEW_INLINE_SIZE) return false;
    return true;
}

static size_t data_needed(const Builder *builder, const Cells *cells) {
    if (builder->is_list || (builder->layout == LAYOUT_VIEWS && all_fit_in_views(cells))) return 0;
    return extent_of(cells);
}

static size_t slots_needed(const Builder *builder, size_t count) {
    const bool needs_first_offset = builder->layout != LAYOUT_VIEWS && !builder->slots.size;
    return (count + needs_first_offset) * slot_size(builder->layout);
}

static bool fits(const Buffer *buffer, size_t extra) {
    return buffer->data && buffer->capacity - buffer->size >= extra;
}

bool builder_has_room(const Builder *builder, const Cells *cells) {
    return !outgrows_offsets(builder, cells) &&
           fits(&builder->slots, slots_needed(builder, cells->count)) &&
           fits(&builder->data, data_needed(builder, cells));
}

// Pages that are never written cost nothing, so this guesses a little high.
static bool grow(Buffer *buffer, size_t extra, double share) {
    if (fits(buffer, extra)) return true;
    const size_t needed = buffer->size + extra;
    if (share >= 1) return buffer_set_capacity(buffer, needed);
    const double foreseen = (double)needed / share * 1.0625;
    const size_t least = needed + needed / 16;
    const size_t wanted = foreseen < (double)(SIZE_MAX / 2) ? (size_t)foreseen : least;
    return buffer_set_capacity(buffer, wanted) || buffer_set_capacity(buffer, least);
}

bool builder_make_room(Builder *builder, const Cells *cells, double share) {
    if (outgrows_offsets(builder, cells) && !builder_widen(builder)) return false;
    return grow(&builder->slots, slots_needed(builder, cells->count), share) &&
           grow(&builder->data, data_needed(builder, cells), share);
}

// Bits past the last cell are all set, so that adding cells only has to clear some.
static bool append_validity(Builder *builder, const Cells *cells) {
    if (!builder->null_count && !cells->null_count) return true;
    Buffer *validity = &builder->validity;
    const size_t extra = (builder->length + cells->count) / 8 + 2 - validity->size;
    uint8_t *fresh = buffer_reserve(validity, extra);
    if (!fresh) return false;
    memset(fresh, 0xFF, extra);
    validity->size += extra;
    uint8_t *bits = validity->data + builder->length / 8;
    for (size_t i = 0; cells->null_count && i < cells->count; i += 8) {
        uint64_t flags = load_word(cells->nulls.data + i);
        if (cells->count - i < 8) flags &= ((uint64_t)1 << 8 * (cells->count - i)) - 1;
        const unsigned nulls = (unsigned)pack_flags(flags) << builder->length % 8;
        bits[i / 8] &= (uint8_t)~nulls;
        bits[i / 8 + 1] &= (uint8_t)~(nulls >> 8);
    }
    builder->null_count += cells->null_count;
    return true;
}

static bool claim_in_window(Builder *builder, size_t size, Place *place, Fault *fault) {
    if (size > INT32_MAX) return fail(fault, FAULT_TOO_LARGE);
    Buffer *windows = &builder->window_sizes;
    size_t count = ITEM_COUNT(int64_t, *windows);
    if (!count || (size_t)ITEMS(int64_t, *windows)[count - 1] + size > WINDOW_SIZE) {
        const int64_t empty = 0;
        if (!buffer_append(windows, &empty, sizeof empty)) return fail(fault, FAULT_NO_MEMORY);
        count++;
    }
    int64_t *window_size = ITEMS(int64_t, *windows) + count - 1;
    place->window = (int32_t)(count - 1);
    place->start = (size_t)*window_size;
    *window_size += (int64_t)size;
    return true;
}

bool builder_claim(Builder *builder, const Cells *cells, Place *place, Fault *fault) {
    const size_t data_size = data_needed(builder, cells);
    Buffer *slots = &builder->slots;
    if (builder->layout != LAYOUT_VIEWS && !slots->size) {
        slots->size = slot_size(builder->layout);
        memset(slots->data, 0, slots->size);
    }
    *place = (Place){.layout = builder->layout,
                     .slots = slots->data + slots->size,
                     .data = data_size ? builder->data.data + builder->data.size : NULL,
                     .start = builder->end};
    if (builder->layout == LAYOUT_VIEWS && data_size &&
        !claim_in_window(builder, data_size, place, fault))
        return false;
    if (!append_validity(builder, cells)) return fail(fault, FAULT_NO_MEMORY);
    slots->size += cells->count * slot_size(builder->layout);
    builder->data.size += data_size;
    builder->end += extent_of(cells);
    builder->length += cells->count;
    return true;
}

static void write_views(Place place, const Cells *cells) {
    const size_t *ends = ITEMS(size_t, cells->ends);
    const uint8_t *data = cells->data.data;
    size_t start = 0;
    for (size_t i = 0, count = cells->count; i < count; i++) {
        const size_t end = ends[i];
        const int32_t location[] = {place.window, (int32_t)(place.start + start)};
        write_view(place.slots + i * sizeof(ArrowView), (Span){data + start, end - start},
                   location);
        start = end;
    }
}

void fill_place(const Place *place, const Cells *cells) {
    const size_t *ends = ITEMS(size_t, cells->ends);
    const size_t count = cells->count;
    const size_t start = place->start;
    if (place->layout == LAYOUT_VIEWS) {
        write_views(*place, cells);
    } else if (place->layout == LAYOUT_OFFSETS64) {
        int64_t *offsets = (void *)place->slots;
        for (size_t i = 0; i < count; i++) offsets[i] = (int64_t)(start + ends[i]);
    } else {
        int32_t *offsets = (void *)place->slots;
        for (size_t i = 0; i < count; i++) offsets[i] = (int32_t)(start + ends[i]);
    }
    if (place->data) memcpy(place->data, cells->data.data, extent_of(cells));
}

bool builder_widen(Builder *builder) {
    const size_t count = ITEM_COUNT(int32_t, builder->slots);
    Buffer wide = {0};
    if (!buffer_set_capacity(&wide, times(builder->slots.capacity, 2))) return false;
    for (size_t i = 0; i < count; i++) ITEMS(int64_t, wide)[i] = ITEMS(int32_t, builder->slots)[i];
    wide.size = count * sizeof(int64_t);
    buffer_free(&builder->slots);
    builder->slots = wide;
    builder->layout = LAYOUT_OFFSETS64;
    return true;
}

// A block that is freed at the size it was allocated is one that malloc can use again, so a little
// spare room is left alone.
static void trim(Buffer *buffer) {
    if (buffer->capacity - buffer->size > buffer->size / 4)
        buffer_set_capacity(buffer, buffer->size);
}

static bool list_buffer(Builder *builder, const void *buffer) {
    return buffer_append(&builder->pointers, &buffer, sizeof buffer);
}

bool builder_finish(Builder *builder) {
    trim(&builder->validity);
    trim(&builder->slots);
    trim(&builder->data);
    if (!list_buffer(builder, builder->validity.data)) return false;
    if (!list_buffer(builder, builder->slots.data)) return false;
    if (builder->is_list) return true;
    if (builder->layout != LAYOUT_VIEWS) return list_buffer(builder, builder->data.data);
    const uint8_t *window = builder->data.data;
    for (size_t i = 0; i < ITEM_COUNT(int64_t, builder->window_sizes); i++) {
        if (!list_buffer(builder, window)) return false;
        window += ITEMS(int64_t, builder->window_sizes)[i];
    }
    return buffer_reserve(&builder->window_sizes, 0) &&
           list_buffer(builder, builder->window_sizes.data);
}

void builder_free(Builder *builder) {
    buffer_free(&builder->validity);
    buffer_free(&builder->slots);
    buffer_free(&builder->data);
    buffer_free(&builder->window_sizes);
    buffer_free(&builder->pointers);
}
