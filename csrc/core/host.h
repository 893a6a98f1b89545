// What the core asks of the program around it. With no host, such a value is FAULT_NEEDS_HOST.
#ifndef URLCODEC_HOST_H
#define URLCODEC_HOST_H

#include "buffer.h"

// What a piece of text is: a whole row, the value of a field, or a name that is to be compared.
typedef enum { PART_ROW, PART_VALUE, PART_NAME } Part;

typedef enum { HOST_DONE, HOST_NULL, HOST_REFUSED, HOST_FAILED } HostAnswer;

typedef struct Host {
    // Converts what the core cannot, and appends the result to `out`. `owner` is that of the call.
    HostAnswer (*convert)(struct Host *, const void *owner, Part, Span src, bool is_text,
                          Buffer *out);
    // Called between batches. False stops the work, as HOST_FAILED does.
    bool (*carry_on)(struct Host *);
} Host;

#endif
