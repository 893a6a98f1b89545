// Lines of text as rows, for the command: a block of bytes in, bytes out.
#ifndef URLCODEC_LINES_H
#define URLCODEC_LINES_H

#include "../converter.h"

// The twin of LineJob in src/urlcodec/_base/lines.py, which describes the members.
typedef struct {
    Call call;
    Call other; // it has no plan if there is none
    const uint32_t *fields;
    size_t field_count;
    uint8_t delimiter;
    bool is_whole;
    bool starts_quoted;
} LineJob;

// Appends the result for each line, of which the last may lack its line end. A fault's position
// counts from the start of the block.
bool convert_lines(const LineJob *, Host *, Span block, Buffer *out, bool *has_matched, Fault *);

#endif
