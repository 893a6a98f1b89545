// Many values to cells. They go through the kernel as runs, and one by one where a run has a fault.
#include <stdlib.h>

#include "converter.h"
#include "text.h"

enum { RUN_LENGTH = 512 };
// Faults come in clusters, and each undoes its whole run.
enum { WARY_RUN_LENGTH = 16, WARY_RUNS = 16 };

void gather_rows(const Kernel *kernel, Rows rows, uint8_t *dst, size_t *ends) {
    if (rows.padded) {
        kernel->gather(rows.spans, rows.count, dst, ends);
        return;
    }
    size_t size = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (rows.spans[i].size) memcpy(dst + size, rows.spans[i].data, rows.spans[i].size);
        size += rows.spans[i].size;
        ends[i] = size;
    }
}

bool cells_are_whole(Span text, const size_t *ends, size_t count) {
    bool split = false;
    for (size_t i = 0; i < count; i++)
        split |= (ends[i] < text.size) & is_continuation(text.data[ends[i]]);
    return !split;
}

static bool ask_host(Converter *converter, Part part, Span value, Buffer *out, bool *is_null) {
    Host *host = converter->host;
    const HostAnswer answer =
        host->convert(host, converter->call.owner, part, value, converter->call.is_text, out);
    if (answer == HOST_REFUSED) return fail(&converter->fault, FAULT_HOST_REFUSED);
    if (answer == HOST_FAILED) return fail(&converter->fault, FAULT_HOST_FAILED);
    *is_null = answer == HOST_NULL;
    return buffer_reserve(out, PADDING) || fail(&converter->fault, FAULT_NO_MEMORY);
}

static bool add_value(Converter *converter, ValueStep step, Span value, Cells *cells) {
    Fault *fault = &converter->fault;
    TextShape shape;
    bool is_null = !value.data;
    const bool is_text = step.is_text;
    bool done = is_null;
    if (!done && is_text && !step.coding->encodes && !is_utf8(step.coding->kernel, value))
        fail(fault, FAULT_NEEDS_HOST); // a raw byte must not join with an escape
    else if (!done)
        done = convert_text(step.coding, value, is_text, &cells->data, &shape, fault);
    if (!done && fault->kind == FAULT_NEEDS_HOST && converter->host)
        done = ask_host(converter, step.part, value, &cells->data, &is_null);
    if (!done && !(step.nulls_faults && is_bad_value(fault->kind))) return false;
    cells_add(cells, cells->data.size, is_null || !done);
    return true;
}

bool convert_by_host(Converter *converter, Span row, Cells *cells) {
    if (!converter->host) return fail(&converter->fault, FAULT_NEEDS_HOST);
    if (!cells_reserve(cells, 1)) return fail(&converter->fault, FAULT_NO_MEMORY);
    bool is_null;
    if (!ask_host(converter, PART_ROW, row, &cells->data, &is_null)) return false;
    cells_add(cells, cells->data.size, is_null);
    return true;
}

typedef struct {
    size_t count;
    size_t size;
    size_t null_count;
} Group;

static Group measure_group(const Span *values, size_t count) {
    Group group = {.count = count};
    for (size_t i = 0; i < count; i++) {
        group.size += values[i].size;
        group.null_count += !values[i].data;
    }
    return group;
}

// Takes values for one run.
static Group take_group(const Span *values, size_t most) {
    const Group all = measure_group(values, most);
    return all.size <= RUN_SIZE_MAX ? all : measure_group(values, batch_length(values, most));
}

static void note_ends(Rows values, size_t *ends) {
    size_t end = 0;
    for (size_t i = 0; i < values.count; i++) {
        end += values.spans[i].size;
        ends[i] = end;
    }
}

// Where values that are in order start, if they lie end to end and so need no gathering.
static const uint8_t *start_if_adjacent(Rows values, size_t size) {
    const Span *first = values.spans;
    const Span *last = first + values.count - 1;
    while (first < last && !first->data) first++;
    while (first < last && !last->data) last--;
    return first->data && last->data + last->size == first->data + size ? first->data : NULL;
}

// Looking is several times quicker than unescaping, and most names of fields have nothing to undo.
static bool is_decoded_already(const Coding *coding, Span text) {
    if (has_byte(text, '%') || (coding->rules.space == '+' && has_byte(text, '+'))) return false;
    return coding->kernel->is_ascii(text.data, text.size);
}

static bool convert_run(const Coding *coding, bool is_text, Run *run, uint8_t *dst) {
    const Kernel *kernel = coding->kernel;
    if (coding->encodes) {
        if (!only_needs_escaping(coding, run->text, is_text)) return false;
        kernel->escape_run(&coding->rules, run, dst);
        return true;
    }
    if (is_decoded_already(coding, run->text)) {
        memcpy(dst, run->text.data, run->text.size);
        return true;
    }
    const unsigned saw = kernel->unescape_run(&coding->rules, run, dst);
    if (saw & SAW_SPLIT_ESCAPE) return false;
    const Span result = {dst, run->ends[run->count - 1]};
    TextShape shape;
    if (!is_fully_decoded(coding, run->text, is_text, result, saw, &shape)) return false;
    if (shape.ceiling == 0x7F) return true;
    return cells_are_whole(result, run->ends, run->count) && is_utf8(kernel, run->text);
}

// Gives false, with nothing added, if the values must go one by one.
static bool add_run(Converter *converter, ValueStep step, Rows values, bool in_order, Group group,
                    Cells *cells) {
    const Coding *coding = step.coding;
    const bool fits = group.size <= RUN_SIZE_MAX && group.count > 1;
    const bool keeps_escapes = coding->encodes && coding->rules.keep_escapes;
    if (!fits || keeps_escapes || coding->route == ROUTE_OVERRIDE) return false;
    if (!converter->run) converter->run = malloc(sizeof(Run));
    uint8_t *dst = buffer_reserve(&cells->data, ESCAPE_SIZE * group.size + 2 * KERNEL_SLACK);
    Run *run = converter->run;
    if (!run || !dst) return false;

    run->count = group.count;
    run->ends = ITEMS(size_t, cells->ends) + cells->count;
    run->text = (Span){in_order ? start_if_adjacent(values, group.size) : NULL, group.size};
    if (run->text.data) {
        note_ends(values, run->ends);
    } else {
        uint8_t *room = buffer_reserve(&converter->gathered, RUN_SIZE_MAX + KERNEL_SLACK);
        if (!room) return false;
        gather_rows(coding->kernel, values, room, run->ends);
        run->text.data = room;
    }
    if (!convert_run(coding, step.is_text, run, dst)) {
        converter->wary_runs = WARY_RUNS;
        return false;
    }

    size_t *ends = run->ends;
    const size_t before = cells->data.size;
    for (size_t i = 0; i < group.count; i++) ends[i] += before;
    cells->data.size = ends[group.count - 1];
    uint8_t *nulls = cells->nulls.data + cells->count;
    memset(nulls, 0, group.count);
    for (size_t i = 0; group.null_count && i < group.count; i++) nulls[i] = !values.spans[i].data;
    cells_commit(cells, group.count, group.null_count);
    converter->wary_runs -= converter->wary_runs > 0;
    return true;
}

bool convert_values(Converter *converter, ValueStep step, Rows values, Cells *cells) {
    if (!cells_reserve(cells, values.count)) return fail(&converter->fault, FAULT_NO_MEMORY);
    const bool in_order = values.text.data != NULL;
    for (size_t done = 0; done < values.count;) {
        const size_t most = converter->wary_runs ? WARY_RUN_LENGTH : RUN_LENGTH;
        const Group group = take_group(values.spans + done, smaller(values.count - done, most));
        const Rows some = some_rows(values, done, group.count);
        if (!add_run(converter, step, some, in_order, group, cells)) {
            for (size_t i = 0; i < group.count; i++) {
                if (add_value(converter, step, some.spans[i], cells)) continue;
                converter->fault.row = done + i;
                return false;
            }
        }
        done += group.count;
    }
    return true;
}
