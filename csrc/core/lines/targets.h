// The parts of some lines that are to be converted.
#ifndef URLCODEC_TARGETS_H
#define URLCODEC_TARGETS_H

#include "classes.h"
#include "lines.h"

enum { BY_CALL, BY_OTHER, BY_COUNT };

typedef struct {
    Span text;
    uint8_t by;
    bool is_word;  // which must not be left empty
    Span line_end; // on the last target of a line of values, or else null
} Target;

typedef struct {
    const LineJob *job;
    Converter converters[BY_COUNT];
    bool is_quoted; // the line has had a double quote
    Classes classes;
    Buffer class_bits;
    Buffer targets;
    Fault fault;
    const uint8_t *faulty; // what the fault's position counts from
} Editor;

ALWAYS_INLINE bool prints_values(const LineJob *job) {
    return job->call.plan->operation == FIND_PARAMS;
}

// Lists the targets of whole lines that are padded.
bool find_targets(Editor *, Span lines);

#endif
