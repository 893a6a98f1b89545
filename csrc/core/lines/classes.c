#include "classes.h"

bool classify(const Kernel *kernel, Span text, Buffer *room, Classes *classes) {
    static const char *const MEMBERS[CLASS_COUNT] = {
        [BREAKS] = " \t\"",
        [ANCHORS] = "?#;=",
        [STOPS] = " \t\"'()<>[]{},|:\\",
        [METHOD_ENDS] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", // to start with
    };
    AsciiSet sets[CLASS_COUNT] = {0};
    for (int class = 0; class < CLASS_COUNT; class++)
        set_add_all(&sets[class], span_of(MEMBERS[class]));
    const size_t block_count = text.size / 64 + 1;
    uint64_t *bits = buffer_reserve(room, block_count * CLASS_COUNT * sizeof *bits);
    if (!bits) return false;
    *classes = (Classes){text.data, bits};
    kernel->find_members(sets, CLASS_COUNT, text.data, block_count, bits);
    uint64_t before = 0;
    for (size_t block = 0; block < block_count; block++, bits += CLASS_COUNT) {
        const uint64_t capitals = bits[METHOD_ENDS];
        bits[METHOD_ENDS] = bits[STOPS];
        for (int back = 1; back <= 3; back++)
            bits[METHOD_ENDS] &= capitals << back | before >> (64 - back);
        before = capitals;
    }
    return true;
}
