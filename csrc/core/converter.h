// Converts batches of rows under a plan. Each thread has a converter of its own.
#ifndef URLCODEC_CONVERTER_H
#define URLCODEC_CONVERTER_H

#include "cells.h"
#include "fault.h"
#include "host.h"
#include "plan.h"
#include "query/names.h"

// A plan, with the names that a caller gives.
typedef struct {
    const Plan *plan;
    bool is_text;
    const Matcher *names; // to find or to remove
    const Matcher *keep;  // not to remove
    const void *owner;    // the host's own form of it
} Call;

typedef struct {
    Call call;
    Host *host;
    Output output;
    Fault fault;

    // Scratch for values.c.
    Run *run;
    Buffer gathered;
    unsigned wary_runs; // how many more runs are to be short, as a recent one had a fault

    // Scratch for query/.
    Rows scanned; // the rows that `fields` counts in, which may be copies
    Fields *fields;
    Buffer copied_rows, places, spans, matches;
    Buffer marks, rounds[2];
    Cells parts[2]; // names and values, decoded or written anew
    Cells cleaned;
} Converter;

// Readies a zeroed or used converter for `call`, with empty output.
bool converter_start(Converter *, Call call, Host *host);
void converter_free(Converter *);

// Adds a batch to the output. On a fault it has added the rows before that one, and the fault's row
// counts from the start of the batch.
bool convert_rows(Converter *, Rows rows);

// One column's worth of values, and what becomes of a bad one.
typedef struct {
    const Coding *coding;
    bool is_text;
    Part part;
    bool nulls_faults;
} ValueStep;

// Adds a cell for each of any number of values, or for those before the fault.
bool convert_values(Converter *, ValueStep step, Rows values, Cells *cells);

// Adds the cell that the host makes of a whole row.
bool convert_by_host(Converter *, Span row, Cells *cells);

// Copies spans end to end into room for them and KERNEL_SLACK more, and notes where each ends.
void gather_rows(const Kernel *, Rows rows, uint8_t *dst, size_t *ends);

// Whether cells that lie end to end in valid UTF-8 are each valid by themselves.
bool cells_are_whole(Span text, const size_t *ends, size_t count);

#endif
