// Short rows that lie end to end are converted as one text, with full vectors and no loop to
// mispredict for each row. Each vector leaves a mark, from which the rows' ends are counted:
//
//   rows    a%20b c%2F d
//   kept    11001 1100 1
//   ends        3    5 6
//
// Both functions give false, with nothing settled, where the rows must go one by one.
#include <string.h>

enum { RUN_SIZE_MAX = 4096, MARKS_MAX = RUN_SIZE_MAX / WINDOW_STEP + 1 };

typedef struct {
    size_t out; // where the vector's result starts
    Bits lanes; // those escaped, or those kept
} Mark;

// Gives the rows as one span, if they are one, and where each stops in it.
INLINE bool join_rows(const Span *rows, size_t count, Span *run, size_t *stops) {
    const uint8_t *start = NULL;
    for (size_t i = 0; i < count && !start; i++) start = rows[i].data;
    uintptr_t apart = 0;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        // A mask, not a branch: nulls come at random.
        apart |=
            ((uintptr_t)rows[i].data - (uintptr_t)start - size) & (0 - (uintptr_t)!!rows[i].size);
        stops[i] = size += rows[i].size;
    }
    *run = (Span){start, size};
    return start && !apart && size <= RUN_SIZE_MAX;
}

INLINE Vec load_from(Span run, size_t at) {
    fetch_ahead(run.data + at);
    return run.size - at >= LANES ? load(run.data + at) : load_rest(run.data, at, run.size);
}

INLINE bool escape_run(const Rules *rules, const Span *rows, size_t count, uint8_t *dst, size_t out,
                       size_t *ends) {
    Span run;
    Mark marks[MARKS_MAX], *mark = marks;
    if (rules->keep_escapes || !join_rows(rows, count, &run, ends)) return false;
    for (size_t at = 0; at <= run.size; at += LANES) {
        Bits escaped = escape_vector(rules, load_from(run, at), LANES, NULL, true, dst + out);
        *mark++ = (Mark){out, escaped};
        out += escaped_length(LANES, escaped);
    }
    for (size_t i = 0; i < count; i++) {
        size_t lane = ends[i] % LANES;
        mark = &marks[ends[i] / LANES];
        ends[i] = mark->out + escaped_length(lane, first_lanes(mark->lanes, lane));
    }
    return true;
}

INLINE bool unescape_run(const Rules *rules, const Span *rows, size_t count, uint8_t *dst,
                         size_t out, size_t *ends, uint8_t *saw) {
    Span run;
    Mark marks[MARKS_MAX], *mark = marks;
    if (rules->protects || !join_rows(rows, count, &run, ends)) return false;
    const bool plus = rules->space != ' ';
    Unescaping state = {dst + out, 0, 0, splat(0)};
    for (size_t at = 0; at <= run.size; at += WINDOW_STEP, mark++) {
        mark->out = (size_t)(state.out - dst);
        Vec bytes = load_from(run, at);
        if (plus) bytes = read_spaces(rules, bytes);
        mark->lanes = unescape_vector(NULL, bytes, WINDOW_STEP, &state);
    }
    Bits apart = 1; // a row that starts in a dropped lane shares an escape with the row before
    for (size_t i = 0; i < count; i++) {
        unsigned stop = (unsigned)ends[i], lane = stop % WINDOW_STEP;
        mark = &marks[stop / WINDOW_STEP];
        apart &= mark->lanes >> lane;
        ends[i] = mark->out + count_ones(first_lanes(mark->lanes, lane));
    }
    memset(saw, (int)what_was_seen(&state), count);
    return apart && !(state.saw & SAW_STRAY);
}
