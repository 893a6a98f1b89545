// Each entry is a name, a NUL, the value's size in two bytes with the lowest first, the value and a
// NUL. A switch that is off has an empty value.
#include "settings.h"

#include <stdio.h>

// Where the wording of a fault has these, its details go.
enum { MARK_ROW = 1, MARK_POSITION = 2, MARK_WRITTEN = 3 };

// Null if there is no such entry.
static Span entry(Span settings, const char *name) {
    const uint8_t *end = settings.data + settings.size;
    const size_t name_size = strlen(name);
    for (const uint8_t *at = settings.data; at < end;) {
        const uint8_t *name_end = find_byte(at, end, '\0');
        if (end - name_end < 4) break;
        const Span value = {name_end + 3, name_end[1] + 256u * name_end[2]};
        if (value.size >= (size_t)(end - value.data) || value.data[value.size]) break;
        if ((size_t)(name_end - at) == name_size && memcmp(at, name, name_size) == 0) return value;
        at = value.data + value.size + 1;
    }
    return (Span){NULL, 0};
}

static const char *word(Span settings, const char *name) {
    const Span value = entry(settings, name);
    return value.data ? (const char *)value.data : "";
}

bool read_plan(Span settings, Plan *plan) {
    if (!settings.data) return false;
    const Settings given = {
        .kernel = kernel_named(word(settings, "kernel")),
        .operation = word(settings, "operation"),
        .policy = word(settings, "policy"),
        .route = "utf-8", // the others need Python
        .safe = entry(settings, "safe"),
        .protect = entry(settings, "protect"),
        .plain = entry(settings, "plain"),
        .plus = entry(settings, "plus").size > 0,
        .keep_escapes = entry(settings, "keep_escapes").size > 0,
        .normalize = entry(settings, "normalize").size > 0,
        .bare_query = entry(settings, "bare_query").size > 0,
        .fragment = entry(settings, "fragment").size > 0,
        .ignore_case = entry(settings, "ignore_case").size > 0,
        .nulls_faults = entry(settings, "nulls_faults").size > 0,
    };
    return plan_from_settings(&given, plan);
}

static bool append_number(Buffer *message, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    const int size = snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    return buffer_append(message, digits, (size_t)size);
}

bool word_fault(Span settings, const Fault *fault, Buffer *message) {
    const Span wording = entry(settings, fault_name(fault->kind));
    if (!wording.data) return false;
    for (size_t i = 0; i <= wording.size; i++) {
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
    return true;
}
