#include "functions.h"

#include "../core/converter.h"
#include "constant.h"
#include "vectors.h"

enum { CONSTANT_ARGUMENT, ROWS_ARGUMENT, NAMES_ARGUMENT };

typedef struct {
    Constant constant;
    Converter converter;
    Input rows;
    Input names; // if the operation has them
    Matcher matcher, keep;
    Vector result;
    size_t result_items;
} Invocation;

static bool has_names(const Invocation *invocation) {
    return invocation->constant.plan.operation == FIND_PARAM ||
           invocation->constant.plan.operation == REMOVE_PARAMS;
}

// The end of the rows from `first` on that plainly have the same names, as those of a constant do.
static size_t end_of_same_names(const Invocation *invocation, size_t first, size_t count) {
    if (!has_names(invocation)) return count;
    const String *names = invocation->names.items;
    const bool is_first_null = is_null(invocation->names, first);
    size_t end = first + 1;
    while (end < count && is_null(invocation->names, end) == is_first_null &&
           (is_first_null || memcmp(&names[end], &names[first], sizeof *names) == 0))
        end++;
    return end;
}

// A list of patterns comes packed in one string, as DuckDB does not always flatten a list's items.
static bool read_names(Invocation *invocation, size_t row) {
    const Plan *plan = &invocation->constant.plan;
    const Span names = string_at(invocation->names, row);
    return plan->operation == REMOVE_PARAMS ? matcher_of_list(&invocation->matcher, plan, names)
                                            : matcher_of_name(&invocation->matcher, plan, names);
}

// Adds rows that share their names to the output, up to a batch of them, and gives how many.
static size_t convert_some(Invocation *invocation, size_t first, size_t end) {
    Span spans[BATCH_ROWS];
    const bool lacks_names = has_names(invocation) && is_null(invocation->names, first);
    const size_t most = smaller(end - first, BATCH_ROWS);
    for (size_t i = 0; i < most; i++)
        spans[i] = lacks_names ? (Span){NULL, 0} : string_at(invocation->rows, first + i);
    const Rows rows = {.spans = spans, .count = batch_length(spans, most)};
    if (convert_rows(&invocation->converter, rows)) return rows.count;
    invocation->converter.fault.row += first;
    return 0;
}

static bool convert_all(Invocation *invocation, size_t count) {
    Converter *converter = &invocation->converter;
    const Call call = {.plan = &invocation->constant.plan,
                       .is_text = true,
                       .names = &invocation->matcher,
                       .keep = &invocation->keep};
    if (!matcher_of_list(&invocation->keep, call.plan, invocation->constant.keep))
        return fail(&converter->fault, FAULT_NO_MEMORY);
    if (!converter_start(converter, call, NULL)) return false;
    size_t written = 0;
    size_t end = 0;
    for (size_t row = 0; row < count;) {
        if (row == end) {
            end = end_of_same_names(invocation, row, count);
            if (has_names(invocation) && !read_names(invocation, row))
                return fail(&converter->fault, FAULT_NO_MEMORY);
        }
        const size_t converted = convert_some(invocation, row, end);
        if (!converted) return false;
        row += converted;
        const bool is_full =
            row - written >= BATCH_ROWS || converter->output.columns->data.size >= BATCH_SIZE;
        if (row < count && !is_full) continue;
        if (!write_output(&converter->output, invocation->result, written,
                          &invocation->result_items)) {
            fail(&converter->fault, FAULT_TOO_LARGE);
            converter->fault.row = row - 1;
            return false;
        }
        output_truncate(&converter->output, 0);
        written = row;
    }
    return true;
}

static void report(CallInfo info, const Constant *constant, const Fault *fault) {
    Buffer message = {0};
    if (fault->kind == FAULT_NO_MEMORY)
        duckdb.fail_call(info, "urlcodec ran out of memory");
    else if (word_fault(constant, fault, &message))
        duckdb.fail_call(info, (const char *)message.data);
    else
        duckdb.fail_call(info, "urlcodec was given text that is not UTF-8");
    buffer_free(&message);
}

// Anyone can call these functions, so the constant is checked against the function's types.
static void run(CallInfo info, Chunk arguments, Vector result, Operation one, Operation other) {
    const size_t count = duckdb.chunk_length(arguments);
    if (!count) return;
    const Span packed = string_at(input_of(duckdb.chunk_vector(arguments, CONSTANT_ARGUMENT)), 0);
    Invocation invocation = {.rows = input_of(duckdb.chunk_vector(arguments, ROWS_ARGUMENT)),
                             .result = result};
    if (!read_constant(packed, &invocation.constant) ||
        (invocation.constant.plan.operation != one &&
         invocation.constant.plan.operation != other)) {
        duckdb.fail_call(info, "this function is for the macros of urlcodec.duckdb.register alone");
        return;
    }
    if (has_names(&invocation))
        invocation.names = input_of(duckdb.chunk_vector(arguments, NAMES_ARGUMENT));
    if (!convert_all(&invocation, count))
        report(info, &invocation.constant, &invocation.converter.fault);
    converter_free(&invocation.converter);
    matcher_free(&invocation.matcher);
    matcher_free(&invocation.keep);
}

void run_convert(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, ENCODE, DECODE);
}

void run_sort(CallInfo info, Chunk arguments, Vector result) {
    run(info, arguments, result, SORT_PARAMS, SORT_PARAMS);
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
