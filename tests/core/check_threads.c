// For ThreadSanitizer: jobs on several threads must give what they give on one. The columns make
// results grow while others fill them, overflow a piece's scratch, and hold several faults.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../csrc/core/arrow/job.h"

enum { ROWS = 40000, LONG_ROW = 30000, LONG_ROW_SIZE = 3 << 20, THREADS = 4, CHUNKS = 3 };

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), abort()))

static int32_t offsets[ROWS + 1];
static uint8_t data[ROWS * 64 + LONG_ROW_SIZE];

// Early rows have no query, so the first forecast of a result is far too small.
static void make_rows(void) {
    char *out = (char *)data;
    for (int row = 0; row < ROWS; row++) {
        const char *fault = row > ROWS / 2 && row % 1000 == 7 ? "%FF" : "";
        out += sprintf(out, row < ROWS / 4 ? "/%d/%s" : "/?a=%d+%%C3%%A9%s&b=1&c", row, fault);
        for (int i = 0; row == LONG_ROW && i < LONG_ROW_SIZE; i++) *out++ = 'x';
        offsets[row + 1] = (int32_t)(out - (char *)data);
    }
}

static void release_nothing(ArrowArray *array) { array->release = NULL; }

typedef struct {
    Job *job;
    Fault fault;
} Work;

static void *work(void *argument) {
    Work *own = argument;
    job_work(own->job, NULL, &own->fault);
    return NULL;
}

// Gives the one fault that counts.
static Fault run(Job *job, Call call, int thread_count, bool stops) {
    static const void *buffers[] = {NULL, offsets, data};
    Fault first = {0};
    CHECK(job_start(job, call, (ColumnType){LAYOUT_OFFSETS32, true, 0}));
    for (int i = 0; i < CHUNKS; i++) {
        ArrowArray array = {.length = i == 1 ? 0 : ROWS,
                            .n_buffers = 3,
                            .buffers = buffers,
                            .release = release_nothing};
        CHECK(job_add(job, &array, &first));
    }
    pthread_t threads[THREADS];
    Work works[THREADS];
    for (int i = 0; i < thread_count; i++) {
        works[i] = (Work){.job = job};
        CHECK(pthread_create(&threads[i], NULL, work, &works[i]) == 0);
    }
    if (stops) job_stop(job);
    for (int i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        if (works[i].fault.kind == FAULT_NONE || works[i].fault.kind == FAULT_STOPPED) continue;
        CHECK(first.kind == FAULT_NONE);
        first = works[i].fault;
    }
    return first;
}

static bool same_bytes(const Buffer *a, const Buffer *b) {
    return a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0);
}

static void compare(Call call) {
    Job alone = {0}, shared = {0}, stopped = {0};
    const Fault want = run(&alone, call, 1, false);
    const Fault got = run(&shared, call, THREADS, false);
    run(&stopped, call, THREADS, true);
    CHECK(got.kind == want.kind && got.row == want.row && got.position == want.position);
    for (size_t i = 0; want.kind == FAULT_NONE && i < CHUNKS * alone.result->array_count; i++) {
        const Builder *a = &ITEMS(SharedArray *, alone.result->arrays)[i]->builder;
        const Builder *b = &ITEMS(SharedArray *, shared.result->arrays)[i]->builder;
        CHECK(same_bytes(&a->slots, &b->slots) && same_bytes(&a->data, &b->data));
        CHECK(same_bytes(&a->validity, &b->validity));
    }
    job_free(&alone);
    job_free(&shared);
    job_free(&stopped);
}

int main(void) {
    static const char *const OPERATIONS[] = {"encode", "decode", "params",
                                             "pairs",  "remove", "sort"};
    const Kernel *kernels[KERNEL_COUNT_MAX];
    usable_kernels(kernels);
    static Matcher names;
    make_rows();
    int jobs = 0;
    for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++) {
        for (int nulls_faults = 0; nulls_faults < 2; nulls_faults++) {
            const Recipe recipe = {.kernel = span_of(kernels[0]->name),
                                   .operation = span_of(OPERATIONS[i]),
                                   .errors = span_of("strict"),
                                   .encoding = span_of("utf-8"),
                                   .nulls_faults = span_of(nulls_faults ? "on" : "")};
            Plan plan;
            CHECK(make_plan(&recipe, NULL, &plan));
            CHECK(matcher_of_list(&names, &plan, span_of("1:a1:c")));
            compare((Call){.plan = &plan, .is_text = true, .names = &names});
            jobs++;
        }
    }
    printf("%d jobs agree on %d threads\n", jobs, THREADS);
    return 0;
}
