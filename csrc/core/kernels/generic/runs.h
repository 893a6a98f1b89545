// Short values that lie end to end are converted as one text, with full vectors and no loop to
// mispredict for each value. Each vector leaves a mark, from which the values' ends are counted:
//
//   values  a%20b c%2F d
//   kept    11001 1100 1
//   ends        3    5 6
#ifndef URLCODEC_RUNS_H
#define URLCODEC_RUNS_H

#include "escapes.h"

_Static_assert((int)WINDOW_STEP >= (int)RUN_STEP_MIN, "a run has too few marks");

INLINE Vec load_from(Span text, size_t at) {
    fetch_ahead(text.data + at);
    return text.size - at >= LANES ? load(text.data + at) : load_rest(text.data, at, text.size);
}

ENTRY_POINT void escape_run(const Rules *shared, Run *run, uint8_t *dst) {
    const Rules rules = *shared; // a copy that no store can alias stays in registers
    const Span text = run->text;
    struct RunMark *mark = run->marks;
    size_t out = 0;
    for (size_t at = 0; at <= text.size; at += LANES) {
        Bits escaped = escape_vector(&rules, load_from(text, at), LANES, NULL, dst + out);
        *mark++ = (struct RunMark){out, escaped};
        out += escaped_length(LANES, escaped);
    }
    size_t *ends = run->ends;
    for (size_t i = 0, count = run->count; i < count; i++) {
        size_t lane = ends[i] % LANES;
        mark = &run->marks[ends[i] / LANES];
        ends[i] = mark->out + escaped_length(lane, first_lanes((Bits)mark->lanes, lane));
    }
}

INLINE unsigned unescape_and_mark(const Rules *rules, Run *run, uint8_t *dst) {
    const Span text = run->text;
    struct RunMark *mark = run->marks;
    Unescaping state = {.out = dst, .merged = splat(0)};
    for (size_t at = 0; at <= text.size; at += WINDOW_STEP) {
        mark->out = (size_t)(state.out - dst);
        mark->lanes = unescape_vector(rules, load_from(text, at), WINDOW_STEP, &state);
        mark++;
    }
    return what_was_seen(&state);
}

// A protected escape keeps its lanes, so only the text shows whether a value ends inside one.
INLINE bool has_percent_near_an_end(const Run *run) {
    bool found = false;
    for (size_t i = 0; i < run->count; i++) {
        size_t end = run->ends[i];
        found |= end >= 1 && run->text.data[end - 1] == '%';
        found |= end >= 2 && run->text.data[end - 2] == '%';
    }
    return found;
}

ENTRY_POINT unsigned unescape_run(const Rules *shared, Run *run, uint8_t *dst) {
    const Rules rules = *shared;
    if (rules.protects && has_percent_near_an_end(run)) return SAW_SPLIT_ESCAPE;
    unsigned saw = has_unescaping_rules(&rules) ? unescape_and_mark(&rules, run, dst)
                                                : unescape_and_mark(NULL, run, dst);
    Bits apart = 1; // a value that starts in a dropped lane shares an escape with the one before
    size_t *ends = run->ends;
    for (size_t i = 0, count = run->count; i < count; i++) {
        const unsigned end = (unsigned)ends[i];
        const unsigned lane = end % WINDOW_STEP;
        const struct RunMark *mark = &run->marks[end / WINDOW_STEP];
        apart &= (Bits)mark->lanes >> lane;
        ends[i] = mark->out + count_lanes(first_lanes((Bits)mark->lanes, lane));
    }
    return apart ? saw : SAW_SPLIT_ESCAPE;
}

#endif
