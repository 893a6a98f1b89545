// The marks that give a URL its shape, however often they are escaped.
#ifndef URLCODEC_MARKS_H
#define URLCODEC_MARKS_H

#include "../buffer.h"

enum { QUESTION = 1, HASH = 2, AMPERSAND = 4, SEMICOLON = 8, EQUALS = 16, SLASH = 32 };
enum { OPENERS = QUESTION | HASH, DEPTH_MAX = 3 };

typedef struct {
    size_t start, end; // an ampersand takes in each "amp;" after it
    uint8_t sign;
    uint8_t depth; // how many times it is escaped: "%253F" is a '?' of depth 2
} Mark;

// The mark that JSON's "\u0026" or "\/" at `at` stands for, also with its backslash escaped once
// more. Gives 0, or the character and in `size` how long it is.
uint8_t read_json_mark(const uint8_t *at, const uint8_t *end, size_t *size);

// Lists the marks of a padded text, between two that are empty and have no sign.
bool list_marks(Span text, bool reads_json, Buffer *marks);

#endif
