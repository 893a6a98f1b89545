// Lines of text as rows, for the command: a block of bytes in, bytes out.
#ifndef URLCODEC_LINES_H
#define URLCODEC_LINES_H

#include "../converter.h"

typedef struct {
    uint8_t delimiter;
    const uint32_t *fields; // those to convert, counted from 0 and in order; none for whole lines
    size_t field_count;
} LineFormat;

// Appends to `out` the result for each line, of which the last may lack its line end. It stops
// before a line that it cannot settle, for the caller to deal with, and gives how far it got.
size_t convert_lines(Converter *, const LineFormat *, Span block, Buffer *out);

#endif
