// Bitmaps of the bytes that matter in lines, so that no search goes a byte at a time.
#ifndef URLCODEC_CLASSES_H
#define URLCODEC_CLASSES_H

#include "../buffer.h"
#include "../kernels/kernel.h"

typedef enum {
    BREAKS,      // what no word holds
    ANCHORS,     // what each URL or query that has a field holds
    STOPS,       // the breaks, and what else may start or end a word
    METHOD_ENDS, // a stop that follows three capitals
    CLASS_COUNT
} Class;

typedef struct {
    const uint8_t *text;
    const uint64_t *bits; // CLASS_COUNT words for each 64 bytes
} Classes;

// For a padded text. The result points into `room`.
bool classify(const Kernel *, Span text, Buffer *room, Classes *);

// The first member from `from` on, or `end`.
ALWAYS_INLINE const uint8_t *next_in(const Classes *classes, Class class, const uint8_t *from,
                                     const uint8_t *end) {
    for (size_t at = (size_t)(from - classes->text); classes->text + at < end; at = (at | 63) + 1) {
        const uint64_t found = classes->bits[at / 64 * CLASS_COUNT + class] >> at % 64;
        if (found)
            return classes->text + smaller(at + lowest_one(found), (size_t)(end - classes->text));
    }
    return end;
}

// Where the stretch starts that ends at `end` and has no member, but not before `floor`.
ALWAYS_INLINE const uint8_t *after_last_in(const Classes *classes, Class class,
                                           const uint8_t *floor, const uint8_t *end) {
    for (size_t at = (size_t)(end - classes->text); classes->text + at > floor;
         at = (at - 1) & ~(size_t)63) {
        const uint64_t found = classes->bits[(at - 1) / 64 * CLASS_COUNT + class]
                               << (63 - (at - 1) % 64);
        if (found)
            return classes->text +
                   larger(at - leading_zeros(found), (size_t)(floor - classes->text));
    }
    return floor;
}

#endif
