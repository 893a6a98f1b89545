// The field scanner, which every query function stands on. It first finds the sections of each row,
// and then splits the whole batch at once, with no branch for a field.
#ifndef URLCODEC_FIELDS_H
#define URLCODEC_FIELDS_H

#include "../entry_points.h"

INLINE uint64_t bit_at(size_t place) { return (uint64_t)1 << place % BLOCK_SIZE; }

// The bits before the first that is set, or all of them.
INLINE uint64_t before_first(uint64_t bits) { return (bits - 1) & ~bits; }

// The first `byte` from `from` on, or `end`.
INLINE size_t find_in_blocks(const uint8_t *text, size_t from, size_t end, uint8_t byte) {
    for (; from < end; from += BLOCK_SIZE) {
        uint64_t found = block_equal(text + from, byte);
        if (found) return smaller(from + lowest_one(found), end);
    }
    return end;
}

INLINE Section mark_section(FieldBlock *blocks, size_t opener, size_t start, size_t end) {
    if (start < end) {
        blocks[start / BLOCK_SIZE].opens |= bit_at(start);
        blocks[end / BLOCK_SIZE].closes |= bit_at(end);
    }
    return (Section){(uint32_t)start, (uint32_t)end, (uint32_t)opener};
}

// A fragment's fields follow its first '?'. With an '=' before any, they are all of it.
INLINE Section mark_fragment(FieldBlock *blocks, const uint8_t *text, size_t hash, size_t end) {
    const size_t mark = find_in_blocks(text, hash, end, '?');
    const bool is_all_fields = find_in_blocks(text, hash, mark, '=') < mark;
    const size_t opener = is_all_fields ? hash : mark;
    return mark_section(blocks, opener, opener + 1, end);
}

// Nearly every URL has a '/' in its first block, before any '='.
INLINE bool looks_bare(const uint8_t *row, size_t size) {
    if (block_equal(row, '/') & before_first(block_equal(row, '='))) return false;
    return is_bare_query((Span){row, size});
}

// Leaves in `row_ends` the place where each row ends. Fails as scan_fields does.
INLINE bool find_sections(const QuerySyntax *syntax, const Rows *rows, Fields *fields) {
    const uint8_t *text = rows->text.data;
    FieldBlock *blocks = fields->blocks;
    const QuerySyntax rules = *syntax; // copies that no store can alias stay in registers
    const Span *spans = rows->spans;
    const size_t count = rows->count;
    // Most rows have no '#', so one search serves all the rows before the next.
    size_t hash = rules.bare ? 0 : find_in_blocks(text, 0, rows->text.size, '#');
    size_t end = 0;
    for (size_t row = 0; row < count; row++) {
        const Span span = spans[row];
        const size_t start = span.data ? (size_t)(span.data - text) : end;
        const bool touches = start == end && start && span.size;
        end = start + span.size;
        fields->row_ends[row] = (uint32_t)end;
        Section *sections = fields->sections[row];
        if (rules.bare || rarely(looks_bare(text + start, span.size))) {
            if (touches) return false;
            bool has_mark = rules.skips_mark && span.size && span.data[0] == '?';
            sections[IN_QUERY] = mark_section(blocks, start, start + has_mark, end);
            continue;
        }
        if (hash < start) hash = find_in_blocks(text, start, rows->text.size, '#');
        size_t query_end = smaller(hash, end);
        size_t mark = find_in_blocks(text, start, query_end, '?');
        sections[IN_QUERY] = mark_section(blocks, mark, mark + 1, query_end);
        if (rules.fragment && hash < end)
            sections[IN_FRAGMENT] = mark_fragment(blocks, text, hash, end);
    }
    return true;
}

INLINE uint32_t *list_places(uint32_t *places, uint64_t bits, size_t base, int usual_count) {
    write_places(places, bits, (uint32_t)base, usual_count);
    return places + count_ones(bits);
}

// Arithmetic on the bits of a block fills the stretches between them. A borrow runs from the start
// of a section to its end, and a carry from the start of a field to the end of its name:
//
//   text       /p?a=1&&bc#d
//   inside     ...1111111..    closes - opens
//   filled     ...111..11..    less the separators
//   starts     ...1....1...
//   ends       ......1...1.
//   stops      ....1.1...1.    the ends, and each '='
//   name ends  ....1.....1.    (starts + ~stops) & stops
//
// With `passed_over`, only some starts are kept, and a carry from each finds its end.
INLINE void mark_fields(const QuerySyntax *syntax, const AsciiSet *passed_over,
                        bool finds_rare_marks, Span text, Fields *fields) {
    const uint8_t separator = syntax->separator;
    const uint8_t backslash = syntax->finds_backslashes ? '\\' : ';';
    FieldBlock *block = fields->blocks;
    uint64_t inside = 0, filled = 0, in_field = 0, in_name = 0, coded_names = 0;
    for (size_t at = 0; at <= text.size; at += BLOCK_SIZE) {
        const uint8_t *bytes = text.data + at;
        prefetch((uintptr_t)bytes + text.size); // the next batch
        const uint64_t was_filled = filled >> 63;
        inside = block->closes - block->opens - (inside >> 63);
        filled = inside & ~block_equal(bytes, separator);
        const uint64_t coded = block_either(bytes, '%', '+');
        const uint64_t after_filled = filled << 1 | was_filled;
        uint64_t starts = filled & ~after_filled;
        uint64_t ends = after_filled & ~filled;
        const uint64_t stops = ends | (filled & block_equal(bytes, '='));
        const uint64_t listed = passed_over ? block_outside(bytes, passed_over, starts) : starts;
        const uint64_t sum = ((finds_rare_marks ? starts : listed) | in_name >> 63) + ~stops;
        in_name = ~sum & ~stops;
        uint64_t ends_of_names = sum & stops;
        if (passed_over) {
            starts = listed;
            const uint64_t carried = (starts | in_field >> 63) + filled;
            in_field = ~carried & filled;
            ends &= carried;
            ends_of_names &= in_field | ends;
        }
        uint64_t rare = 0;
        if (finds_rare_marks) {
            rare = (in_name & (coded | block_equal(bytes, '['))) | (inside & block_openers(bytes));
            rare |= block_either(bytes, ';', backslash);
        } else {
            coded_names |= in_name & coded;
        }
        block->starts = starts;
        block->ends = ends;
        block->name_ends = ends_of_names;
        block->rare_marks = rare;
        block++;
    }
    fields->has_coded_names = coded_names != 0;
}

// This is a loop of its own, so that the marking never waits for where a store goes.
INLINE void list_fields(size_t text_size, Fields *fields) {
    enum { USUAL_COUNT = 2 }; // of fields in a block
    FieldBlock *block = fields->blocks;
    // No end is also a start, so their places in order make a Field of every two.
    uint32_t *const first_edge = (uint32_t *)fields->items;
    uint32_t *edges = first_edge;
    uint32_t *name_ends = fields->name_ends;
    uint32_t *rare_marks = fields->rare_marks;
    for (size_t at = 0; at <= text_size; at += BLOCK_SIZE) {
        const FieldBlock marked = *block;
        block->fields_before = (size_t)(edges - first_edge + 1) / 2;
        edges = list_places(edges, marked.starts | marked.ends, at, 2 * USUAL_COUNT);
        name_ends = list_places(name_ends, marked.name_ends, at, USUAL_COUNT);
        if (rarely(marked.rare_marks))
            rare_marks = list_places(rare_marks, marked.rare_marks, at, 1);
        block++;
    }
    fields->count = (size_t)(edges - first_edge) / 2;
    fields->rare_count = (size_t)(rare_marks - fields->rare_marks);
}

// Turns `row_ends` from places into counts of fields, and tells each field its row.
INLINE void assign_rows(size_t row_count, Fields *fields) {
    enum { AT_ONCE = 16 };
    const FieldBlock *blocks = fields->blocks;
    uint8_t *rows = fields->rows;
    size_t first = 0;
    for (size_t row = 0; row < row_count; row++) {
        const size_t end = fields->row_ends[row];
        const FieldBlock *block = &blocks[end / BLOCK_SIZE];
        size_t last = block->fields_before + count_ones(block->starts & (bit_at(end) - 1));
        fields->row_ends[row] = (uint32_t)last;
        memset(rows + first, (int)row, AT_ONCE);
        if (rarely(last - first > AT_ONCE)) memset(rows + first, (int)row, last - first);
        first = last;
    }
}

ENTRY_POINT bool scan_fields(const QuerySyntax *syntax, const Rows *rows, Fields *fields) {
    FieldBlock *blocks = fields->blocks;
    const size_t block_count = rows->text.size / BLOCK_SIZE + 1;
    for (size_t i = 0; i < block_count; i++) {
        blocks[i].opens = 0;
        blocks[i].closes = 0;
    }
    if (!find_sections(syntax, rows, fields)) return false;
    // Each case gets a loop of its own.
    const AsciiSet passed_over = syntax->passed_over ? *syntax->passed_over : (AsciiSet){0};
    if (syntax->finds_rare_marks)
        mark_fields(syntax, &passed_over, true, rows->text, fields);
    else if (syntax->passed_over)
        mark_fields(syntax, &passed_over, false, rows->text, fields);
    else
        mark_fields(syntax, NULL, false, rows->text, fields);
    list_fields(rows->text.size, fields);
    assign_rows(rows->count, fields);
    return true;
}

#endif
