// One Arrow array of strings, bytes or list offsets, built from cells. Adding cells has two steps:
// threads claim their places in turn, and then fill them in side by side.
#ifndef URLCODEC_ARROW_BUILDER_H
#define URLCODEC_ARROW_BUILDER_H

#include "../cells.h"
#include "../fault.h"
#include "abi.h"

typedef struct {
    Layout layout;
    bool is_list; // its offsets count the cells of other arrays, and it has no data
    size_t length;
    size_t null_count;
    size_t end;      // of the last cell
    Buffer validity; // empty while there is no null
    Buffer slots;    // offsets or views
    Buffer data;
    // A view has only 31 bits for its offset, so `data` is exported as windows that lie end to end.
    Buffer window_sizes; // of int64_t
    Buffer pointers;     // the array's buffers, once it is finished
} Builder;

// Where some cells go.
typedef struct {
    Layout layout;
    uint8_t *slots;
    uint8_t *data; // NULL if none is needed
    size_t start;  // the offset of the first
    int32_t window;
} Place;

// Whether claiming a place for `cells` would move nothing that others may be filling.
bool builder_has_room(const Builder *, const Cells *cells);
// `share` is the part of the array's rows that will then be done, from which the rest is foreseen.
bool builder_make_room(Builder *, const Cells *cells, double share);
bool builder_claim(Builder *, const Cells *cells, Place *, Fault *);
void fill_place(const Place *, const Cells *cells);

// Changes 32-bit offsets to 64-bit ones.
bool builder_widen(Builder *);
// Gives back spare room and lists the buffers. Nothing changes after this.
bool builder_finish(Builder *);
void builder_free(Builder *);

#endif
