// Why a conversion failed, and where.
#ifndef URLCODEC_FAULT_H
#define URLCODEC_FAULT_H

#include "syntax.h"

typedef enum {
    FAULT_NONE,
    FAULT_STRAY_PERCENT, // a '%' without two hex digits
    FAULT_INVALID_TEXT,  // escapes that are no character
    FAULT_NEEDS_HOST,    // not for the core to judge: see Host
    FAULT_HOST_REFUSED,  // the host found the value bad, and knows why
    FAULT_HOST_FAILED,   // the host met some other error, and knows which
    FAULT_TOO_LARGE,
    FAULT_AMBIGUOUS, // a line that can be read in two ways
    FAULT_MALFORMED, // an Arrow array that contradicts itself
    FAULT_NO_MEMORY,
    FAULT_STOPPED, // an earlier row failed, or the caller gave up
} FaultKind;

typedef struct {
    FaultKind kind;
    size_t position;                           // in the row: in code points of text, or in bytes
    size_t length;                             // of `written`
    char written[ESCAPE_SIZE * UTF8_SIZE_MAX]; // the invalid escapes
    uint64_t row;
} Fault;

// Notes the fault, and gives false for the caller to return.
ALWAYS_INLINE bool fail(Fault *fault, FaultKind kind) {
    *fault = (Fault){.kind = kind};
    return false;
}

// Whether the value is to blame, so that a null may stand for it.
ALWAYS_INLINE bool is_bad_value(FaultKind kind) {
    return kind == FAULT_STRAY_PERCENT || kind == FAULT_INVALID_TEXT || kind == FAULT_HOST_REFUSED;
}

// The name by which src/urlcodec/_base/errors.py words a fault.
ALWAYS_INLINE const char *fault_name(FaultKind kind) {
    switch (kind) {
    case FAULT_STRAY_PERCENT:
        return "stray percent";
    case FAULT_INVALID_TEXT:
        return "invalid text";
    case FAULT_TOO_LARGE:
        return "too large";
    case FAULT_AMBIGUOUS:
        return "ambiguous";
    default:
        return "malformed";
    }
}

#endif
