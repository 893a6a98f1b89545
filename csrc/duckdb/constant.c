#include "constant.h"

#include <stdio.h>

// Where the wording of a fault has these, its details go.
enum { MARK_ROW = 1, MARK_POSITION = 2, MARK_WRITTEN = 3 };

bool read_constant(Span packed, Constant *constant) {
    Recipe recipe;
    if (!packed.size || !read_recipe(take_item(&packed), &recipe)) return false;
    constant->keep = take_item(&packed);
    constant->wordings = take_item(&packed);
    return make_plan(&recipe, NULL, &constant->plan);
}

// Null if there is none.
static Span wording_for(Span wordings, FaultKind kind) {
    while (wordings.size) {
        const Span name = take_item(&wordings);
        const Span wording = take_item(&wordings);
        if (spells(name, fault_name(kind))) return wording;
    }
    return (Span){NULL, 0};
}

static bool append_number(Buffer *message, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    const int size = snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    return buffer_append(message, digits, (size_t)size);
}

bool word_fault(const Constant *constant, const Fault *fault, Buffer *message) {
    const Span wording = wording_for(constant->wordings, fault->kind);
    if (!wording.data) return false;
    for (size_t i = 0; i < wording.size; i++) {
        const uint8_t *at = wording.data + i;
        bool appended;
        if (*at == MARK_ROW)
            appended = append_number(message, fault->row);
        else if (*at == MARK_POSITION)
            appended = append_number(message, fault->position);
        else if (*at == MARK_WRITTEN)
            appended = buffer_append(message, fault->written, fault->length);
        else
            appended = buffer_append(message, at, 1);
        if (!appended) return false;
    }
    return buffer_append(message, "", 1);
}
