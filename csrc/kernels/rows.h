// The loops over rows, for any kernel.

// Rows go in groups, each as one run if it can. They are small, as one stray undoes a run.
enum { GROUP_ROWS = 16 };

NEVER_INLINE TARGET static void escape_each(const Rules *shared, const Span *rows, size_t count,
                                            uint8_t *dst, size_t out, size_t *ends) {
    const Rules rules = *shared; // a copy that no store can alias stays in registers
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(rows[i].data);
        if (rows[i].size) out += escape_span(&rules, rows[i].data, rows[i].size, dst + out);
        ends[i] = out;
    }
}

TARGET static void escape_rows(const Rules *shared, const Span *rows, size_t count, uint8_t *dst,
                               size_t *ends) {
    const Rules rules = *shared;
    for (size_t i = 0; i < count; i += GROUP_ROWS) {
        size_t group = count - i < GROUP_ROWS ? count - i : GROUP_ROWS, out = i ? ends[i - 1] : 0;
        if (!escape_run(&rules, rows + i, group, dst, out, ends + i))
            escape_each(shared, rows + i, group, dst, out, ends + i);
    }
}

NEVER_INLINE TARGET static void unescape_each(const Rules *shared, const Span *rows, size_t count,
                                              uint8_t *dst, size_t out, size_t *ends,
                                              uint8_t *saw) {
    const Rules rules = *shared;
    for (size_t i = 0; i < count; i++) {
        fetch_ahead(rows[i].data);
        Unescaped row = {0, 0};
        if (rows[i].size) row = unescape_span(&rules, rows[i].data, rows[i].size, dst + out);
        ends[i] = out += row.size;
        saw[i] = (uint8_t)row.saw;
    }
}

TARGET static void unescape_rows(const Rules *rules, const Span *rows, size_t count, uint8_t *dst,
                                 size_t *ends, uint8_t *saw) {
    for (size_t i = 0; i < count; i += GROUP_ROWS) {
        size_t group = count - i < GROUP_ROWS ? count - i : GROUP_ROWS, out = i ? ends[i - 1] : 0;
        if (!unescape_run(rules, rows + i, group, dst, out, ends + i, saw + i))
            unescape_each(rules, rows + i, group, dst, out, ends + i, saw + i);
    }
}
