// Where the URLs and bare queries of a line are. docs/command.md gives the rule.
#ifndef URLCODEC_WORDS_H
#define URLCODEC_WORDS_H

#include "../converter.h"
#include "classes.h"

enum { BRACKET_KINDS = 4 };

// Reads one line, less its line end, from left to right.
typedef struct {
    const Classes *classes;
    const uint8_t *start, *end;
    Converter *for_bare; // which knows the names that go from a bare query, or NULL to list none

    const uint8_t *at;          // no later word starts before this
    uint8_t lead;               // what came before the label that ends at `at`, or 0
    const uint8_t *label;       // where that label's word starts, or NULL
    const uint8_t *searched_to; // no request starts before this
    const uint8_t *first_quote; // or NULL while it is not known
    const uint8_t *counted_to;  // the next two are as of here
    size_t open[BRACKET_KINDS];
    bool in_apostrophes;
} Words;

ALWAYS_INLINE Words words_of(const Classes *classes, Span line, Converter *for_bare) {
    const uint8_t *start = line.data;
    return (Words){classes,
                   start,
                   end_of(line),
                   for_bare,
                   .at = start,
                   .searched_to = start,
                   .counted_to = start};
}

typedef struct {
    Span text; // null after the last
    bool is_bare;
} Word;

Word next_word(Words *);

// The URL whose parameters are the line's own, or a null.
Span main_url(Words *, bool reads_fragments);

#endif
