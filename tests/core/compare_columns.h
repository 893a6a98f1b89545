// Cuts one input into rows, converts them as an Arrow column and as lines on each kernel, and
// aborts unless the results are those of the scalar kernel on each row by itself. This drives the
// reader, the runs, the field scanner, the builder and the export. Some columns are malformed on
// purpose.
#include "../../csrc/core/arrow/job.h"
#include "../../csrc/core/lines/lines.h"
#include "../../csrc/core/query/query.h"
#include "guards.h"

// Takes one of `count` choices out of `switches`.
static unsigned pick(uint32_t *switches, unsigned count) {
    const unsigned choice = *switches % count;
    *switches /= count;
    return choice;
}

static Plan pick_plan(uint32_t *switches) {
    static const char *const OPERATIONS[] = {"encode", "decode", "param", "params",
                                             "pairs",  "remove", "sort"};
    static const char *const POLICIES[] = {"strict", "keep", "replace"};
    Recipe recipe = {
        .kernel = span_of("scalar"), .encoding = span_of("utf-8"), .safe = span_of("abc")};
    recipe.operation = span_of(OPERATIONS[pick(switches, sizeof OPERATIONS / sizeof *OPERATIONS)]);
    recipe.errors = span_of(POLICIES[pick(switches, 3)]);
    Span *const optional[] = {&recipe.protect,        &recipe.plus,         &recipe.keep_escapes,
                              &recipe.hides_controls, &recipe.bare_query,   &recipe.fragment,
                              &recipe.ignore_case,    &recipe.nulls_faults, &recipe.mask};
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++)
        if (pick(switches, 2)) *optional[i] = span_of(optional[i] == &recipe.mask ? "x" : "/");
    Plan plan;
    if (!make_plan(&recipe, NULL, &plan)) abort();
    return plan;
}

typedef struct {
    ColumnType type;
    ArrowArray array, entries;
    const void *buffers[4], *code_buffers[2];
    int64_t data_size;
    uint8_t validity[INPUT_MAX / 8 + 2];
    int32_t offsets[INPUT_MAX + 2];
    int16_t codes[INPUT_MAX + 1];
    ArrowView views[INPUT_MAX + 1];
    Span rows[INPUT_MAX + 1];
} TestColumn;

static void release_nothing(ArrowArray *array) { array->release = NULL; }

// Rows have up to `longest` bytes, and every `null_step`th is a null with bytes under it.
static void make_column(TestColumn *column, Span text, size_t longest, size_t null_step) {
    size_t count = 0;
    memset(column->validity, 0xFF, sizeof column->validity);
    column->offsets[0] = 0;
    for (size_t at = 0; at < text.size && count < INPUT_MAX; count++) {
        const size_t size = smaller((text.data[at] + count) % (longest + 1), text.size - at);
        const bool is_null = null_step && count % null_step == 1;
        ArrowView *view = &column->views[count];
        *view =
            (ArrowView){.size = (int32_t)size, .offset = size > VIEW_INLINE_SIZE ? (int32_t)at : 0};
        memcpy((uint8_t *)view + sizeof view->size, text.data + at,
               size > VIEW_INLINE_SIZE ? 4 : size);
        column->rows[count] = is_null ? (Span){NULL, 0} : (Span){text.data + at, size};
        column->validity[count / 8] &= (uint8_t)~(is_null << count % 8);
        column->codes[count] = (int16_t)count;
        at += size;
        column->offsets[count + 1] = (int32_t)at;
    }
    const bool has_views = column->type.layout == LAYOUT_VIEWS;
    column->data_size = (int64_t)text.size;
    column->buffers[0] = column->validity;
    column->buffers[1] = has_views ? (void *)column->views : (void *)column->offsets;
    column->buffers[2] = text.data;
    column->buffers[3] = &column->data_size;
    column->array = (ArrowArray){.length = (int64_t)count,
                                 .null_count = null_step ? -1 : 0,
                                 .n_buffers = has_views ? 4 : 3,
                                 .buffers = column->buffers,
                                 .release = release_nothing};
    if (!column->type.index_format) return;
    column->entries = column->array;
    column->code_buffers[1] = column->codes;
    column->array = (ArrowArray){.length = (int64_t)count,
                                 .n_buffers = 2,
                                 .buffers = column->code_buffers,
                                 .dictionary = &column->entries,
                                 .release = release_nothing};
}

// Arrow gives no size for the data of offsets, so the last of those has to be right.
static void spoil_column(TestColumn *column, uint32_t how) {
    if (column->array.length < 2) return;
    const size_t row = how % (size_t)(column->array.length - 1);
    const int32_t wrong = (int32_t)(how * 0x9E3779B9u) >> how % 31;
    int32_t *targets[] = {&column->views[row].size, &column->views[row].buffer,
                          &column->views[row].offset};
    *targets[how % 3] = wrong;
    column->offsets[row + 1] = wrong;
    if (how % 2) column->codes[row] = (int16_t)wrong;
}

static void check_cell(const Kernel *kernel, const Job *job, const ArrowArray *array, size_t index,
                       const Cells *cells) {
    const ColumnType type = {job->type.layout, job->type.is_text, 0};
    const Span want = cell_at(cells, index);
    Span got;
    Rows one;
    CHECK(read_batch(&type, array, index, 1, &got, &one));
    CHECK((got.data == NULL) == cells->nulls.data[index] && got.size == want.size);
    CHECK(!got.data || !memcmp(got.data, want.data, got.size));
    CHECK(!got.data || !type.is_text || scalar->measure_utf8(got.data, got.size).ceiling);
}

static void check_result(const Kernel *kernel, Job *job, const Output *want) {
    ArrowArray array;
    CHECK(job_is_done(job) && column_finish(job->result) && export_chunk(job->result, 0, &array));
    CHECK((size_t)array.length == output_rows(want));
    for (size_t row = 0;
         want->has_lists && job->type.layout == LAYOUT_OFFSETS32 && row <= want->lists.count; row++)
        CHECK((size_t)((const int32_t *)array.buffers[1])[row] == cell_start(&want->lists, row));
    const ArrowArray *fields = want->has_lists ? array.children[0] : &array;
    for (size_t i = 0; i < want->column_count; i++)
        for (size_t cell = 0; cell < want->columns[i].count; cell++)
            check_cell(kernel, job, fields->n_children ? fields->children[i] : fields, cell,
                       &want->columns[i]);
    array.release(&array);
}

// `want` is NULL for a spoiled column, which only has to be read safely.
static void check_column(const Kernel *kernel, Call call, const TestColumn *column,
                         const Converter *want) {
    Job job = {0};
    Fault fault = {0};
    ArrowArray array = column->array;
    CHECK(job_start(&job, call, column->type) && job_add(&job, &array, &fault));
    const bool done = job_work(&job, NULL, &fault);
    if (want && output_rows(&want->output) == (size_t)column->array.length) {
        CHECK(done);
        check_result(kernel, &job, &want->output);
    } else if (want) {
        CHECK(!done && fault.row == output_rows(&want->output));
        CHECK(fault.kind == want->fault.kind && fault.position == want->fault.position);
    }
    job_free(&job);
}

static bool run_lines(Call call, size_t field_count, Span text, Buffer *out) {
    const Operation operation = call.plan->operation;
    const LineJob job = {.call = call,
                         .other =
                             operation == DECODE || operation == REMOVE_PARAMS ? call : (Call){0},
                         .fields = (const uint32_t[]){0, 2},
                         .field_count = field_count,
                         .delimiter = '/'};
    bool has_matched;
    Fault fault;
    return convert_lines(&job, NULL, text, out, &has_matched, &fault);
}

static bool is_for_command(const Plan *plan) {
    if (plan->operation == DECODE) return !plan->nulls_faults;
    return plan->operation == ENCODE || plan->operation == FIND_PARAMS ||
           plan->operation == REMOVE_PARAMS;
}

static void check_lines(const Kernel *kernel, Call call, Call by_scalar, size_t field_count,
                        Span text) {
    Buffer got = {0}, want = {0};
    bool is_good = text.size && run_lines(call, field_count, text, &got);
    for (const uint8_t *at = text.data, *end = end_of(text); is_good && at < end;) {
        const uint8_t *newline = find_byte(at, end, '\n');
        const Span line = span_between(at, newline + (newline < end));
        CHECK(run_lines(by_scalar, field_count, line, &want));
        at += line.size;
    }
    CHECK(!is_good || (got.size == want.size && !memcmp(got.data, want.data, got.size)));
    buffer_free(&got);
    buffer_free(&want);
}

// The plain code that has all the rules must agree with the fast code, and a second pass must
// change nothing.
static void check_removal(Call call, const TestColumn *column, const Cells *results) {
    static uint8_t padded[INPUT_MAX + PADDING];
    const Kernel *kernel = scalar;
    Converter converter = {.call = call};
    for (size_t row = 0; row < results->count; row++) {
        const Span given = column->rows[row], want = cell_at(results, row);
        if (!given.data) continue;
        const Span rows[] = {{memcpy(padded, given.data, given.size), given.size}, want};
        for (int i = 0; i < 2; i++) {
            const Span got = clean_row(&converter, rows[i]);
            CHECK(!got.data || (got.size == want.size && !memcmp(got.data, want.data, got.size)));
        }
    }
    converter_free(&converter);
}

static void compare_columns(uint32_t switches, const uint8_t *data, size_t size) {
    static TestColumn column;
    const Plan plan = pick_plan(&switches);
    static Matcher names;
    const char *patterns = plan.operation == FIND_PARAM      ? "1:a"
                           : plan.operation == REMOVE_PARAMS ? "2:a*0:4:*B*c"
                                                             : "1:a0:2:AB";
    if (!matcher_of_list(&names, &plan, span_of(patterns))) abort();
    column.type.is_text = pick(&switches, 2);
    column.type.layout = pick(&switches, 2) ? LAYOUT_VIEWS : LAYOUT_OFFSETS32;
    column.type.index_format = pick(&switches, 3) ? 0 : 's';
    at_page_end = pick(&switches, 2);
    const Span text = {guarded(data, size), size};
    const size_t longest = (size_t)4 << 2 * pick(&switches, 4);
    make_column(&column, text, longest, 3 * pick(&switches, 2));

    const Call by_scalar = {.plan = &plan, .is_text = column.type.is_text, .names = &names};
    Converter want = {0};
    bool good = converter_start(&want, by_scalar, NULL);
    for (int64_t row = 0; good && row < column.array.length; row++)
        good = convert_rows(&want, (Rows){.spans = &column.rows[row], .count = 1});
    if (good && plan.operation == REMOVE_PARAMS)
        check_removal(by_scalar, &column, want.output.columns);
    const size_t field_count = pick(&switches, 3);
    const bool is_spoiled = pick(&switches, 4) == 0;
    if (is_spoiled) spoil_column(&column, switches);

    for (size_t i = 0; i < kernel_count; i++) {
        Plan on_kernel = plan;
        on_kernel.values.kernel = kernels[i];
        on_kernel.names.kernel = kernels[i];
        Call call = by_scalar;
        call.plan = &on_kernel;
        check_column(kernels[i], call, &column, is_spoiled ? NULL : &want);
        if (is_for_command(&plan)) check_lines(kernels[i], call, by_scalar, field_count, text);
    }
    converter_free(&want);
}
