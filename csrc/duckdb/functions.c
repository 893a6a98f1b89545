#include "functions.h"

#include "../core/converter.h"
#include "settings.h"
#include "vectors.h"

enum { SETTINGS_ARGUMENT, ROWS_ARGUMENT, NAMES_ARGUMENT };

typedef struct {
    Plan plan;
    Converter converter;
    Input rows;
    Input names; // if the operation has them
    Matcher matcher;
    Buffer patterns;
    Vector result;
    size_t result_items;
} Call;

static bool has_names(const Call *call) {
    return call->plan.operation == FIND_PARAM || call->plan.operation == REMOVE_PARAMS;
}

// The end of the rows from `first` on that plainly have the same names, as those of a constant do.
static size_t end_of_same_names(const Call *call, size_t first, size_t count) {
    if (!has_names(call)) return count;
    const String *names = call->names.items;
    const bool is_first_null = is_null(call->names, first);
    size_t end = first + 1;
    while (end < count && is_null(call->names, end) == is_first_null &&
           (is_first_null || memcmp(&names[end], &names[first], sizeof *names) == 0))
        end++;
    return end;
}

// A list of patterns comes as one string, as DuckDB does not always flatten the items of a list.
// Each is its size in decimal, a colon, and itself.
static Span take_pattern(Span *list) {
    const uint8_t *at = list->data;
    const uint8_t *end = at + list->size;
    size_t size = 0;
    while (at < end && WITHIN(*at, '0', '9')) size = 10 * size + (size_t)(*at++ - '0');
    at += at < end;
    const Span pattern = {at, smaller(size, (size_t)(end - at))};
    *list = span_between(at + pattern.size, end);
    return pattern;
}

static bool read_names(Call *call, size_t row) {
    const bool is_list = call->plan.operation == REMOVE_PARAMS;
    Span names = string_at(call->names, row);
    Buffer *patterns = &call->patterns;
    patterns->size = 0;
    const Pattern only = pattern_of(names, false);
    if (!is_list && !buffer_append(patterns, &only, sizeof only)) return false;
    while (is_list && names.size) {
        const Pattern pattern = pattern_of(take_pattern(&names), true);
        if (!buffer_append(patterns, &pattern, sizeof pattern)) return false;
    }
    matcher_init(&call->matcher, ITEMS(Pattern, *patterns), ITEM_COUNT(Pattern, *patterns),
                 call->plan.ignore_case);
    return true;
}

// Adds rows that share their names to the output, up to a batch of them, and gives how many.
static size_t convert_some(Call *call, size_t first, size_t end) {
    Span spans[BATCH_ROWS];
    const bool lacks_names = has_names(call) && is_null(call->names, first);
    const size_t most = smaller(end - first, BATCH_ROWS);
    for (size_t i = 0; i < most; i++)
        spans[i] = lacks_names ? (Span){NULL, 0} : string_at(call->rows, first + i);
    const Rows rows = {.spans = spans, .count = batch_length(spans, most)};
    if (convert_rows(&call->converter, rows)) return rows.count;
    call->converter.fault.row += first;
    return 0;
}

static bool convert_all(Call *call, size_t count) {
    Converter *converter = &call->converter;
    const Task task = {.plan = &call->plan, .is_text = true, .names = &call->matcher};
    if (!converter_start(converter, task, NULL)) return false;
    size_t written = 0;
    size_t end = 0;
    for (size_t row = 0; row < count;) {
        if (row == end) {
            end = end_of_same_names(call, row, count);
            if (has_names(call) && !read_names(call, row))
                return fail(&converter->fault, FAULT_NO_MEMORY);
        }
        const size_t converted = convert_some(call, row, end);
        if (!converted) return false;
        row += converted;
        const bool is_full =
            row - written >= BATCH_ROWS || converter->output.columns->data.size >= BATCH_SIZE;
        if (row < count && !is_full) continue;
        if (!write_output(&converter->output, call->result, written, &call->result_items)) {
            fail(&converter->fault, FAULT_TOO_LARGE);
            converter->fault.row = row - 1;
            return false;
        }
        output_truncate(&converter->output, 0);
        written = row;
    }
    return true;
}

static void report(CallInfo info, Span settings, const Fault *fault) {
    Buffer message = {0};
    if (fault->kind == FAULT_NO_MEMORY)
        duckdb.fail_call(info, "urlcodec ran out of memory");
    else if (word_fault(settings, fault, &message))
        duckdb.fail_call(info, (const char *)message.data);
    else
        duckdb.fail_call(info, "urlcodec was given text that is not UTF-8");
    buffer_free(&message);
}

// Anyone can call these functions, so the settings are checked against the function's types.
static void run(CallInfo info, Chunk arguments, Vector result, Operation one, Operation other) {
    const size_t count = duckdb.chunk_length(arguments);
    if (!count) return;
    const Span settings = string_at(input_of(duckdb.chunk_vector(arguments, SETTINGS_ARGUMENT)), 0);
    Call call = {.rows = input_of(duckdb.chunk_vector(arguments, ROWS_ARGUMENT)), .result = result};
    if (!read_plan(settings, &call.plan) ||
        (call.plan.operation != one && call.plan.operation != other)) {
        duckdb.fail_call(info, "this function is for the macros of urlcodec.duckdb.register alone");
        return;
    }
    if (has_names(&call)) call.names = input_of(duckdb.chunk_vector(arguments, NAMES_ARGUMENT));
    if (!convert_all(&call, count)) report(info, settings, &call.converter.fault);
    converter_free(&call.converter);
    buffer_free(&call.patterns);
}

void run_convert(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, ENCODE, DECODE);
}

void run_param(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, FIND_PARAM, FIND_PARAM);
}

void run_pairs(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, FIND_PAIRS, FIND_PAIRS);
}

void run_remove(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, REMOVE_PARAMS, REMOVE_PARAMS);
}
