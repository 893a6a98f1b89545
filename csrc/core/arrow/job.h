// Converts an Arrow column on any number of threads, which the caller supplies.
//
// The rows are cut into pieces that fit a core's cache. Each thread takes the next piece and
// converts it into scratch of its own. Threads then claim places in the result in the order of
// their pieces, and copy side by side. So one array needs no joining, and the first fault is that
// of one thread.
#ifndef URLCODEC_ARROW_JOB_H
#define URLCODEC_ARROW_JOB_H

#include "../converter.h"
#include "column.h"
#include "reader.h"

typedef struct {
    Call call;
    ColumnType type;
    Column *result;
    Buffer inputs; // of ArrowArray, which the job owns
    Buffer pieces;
    uint64_t row_count;
    uint64_t size; // roughly, in bytes

    long taken;   // how many pieces threads have taken
    long turn;    // the piece that may claim its places
    long filling; // how many threads are copying into the result
    long stopped;
} Job;

// Starts a zeroed job. The caller then gives `result` its names.
bool job_start(Job *, Call call, ColumnType type);
// Takes over `array`, unless it fails.
bool job_add(Job *, ArrowArray *array, Fault *);

// Works until no piece is left. Of all the threads, at most one meets a fault in the rows, and the
// others get FAULT_STOPPED. The host must let go of any lock in its carry_on.
bool job_work(Job *, Host *, Fault *);
void job_stop(Job *);
// Whether all the rows are in a `result` that is still the job's.
bool job_is_done(Job *);

// Releases the inputs, and the job's reference to `result`.
void job_free(Job *);

#endif
