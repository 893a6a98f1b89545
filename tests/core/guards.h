// Inputs and outputs that lie against pages that fault, as sanitizers cannot see masked loads and
// stores.
#ifndef URLCODEC_TEST_GUARDS_H
#define URLCODEC_TEST_GUARDS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../csrc/core/kernels/kernel.h"

enum { INPUT_MAX = 1024, ARENA_SIZE = 1 << 16 };

#define CHECK(condition)                                                                           \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s, line %d: %s\n", kernel->name, __LINE__, #condition), abort()))

static const Kernel *kernels[KERNEL_COUNT_MAX], *scalar;
static size_t kernel_count;
static uint8_t *input_arena, *output_arena;
static bool at_page_end; // which of an arena's two guards a buffer touches

static uint8_t *new_arena(void) {
    uint8_t *pages = mmap(NULL, 3 * ARENA_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + ARENA_SIZE, ARENA_SIZE, PROT_READ | PROT_WRITE))
        abort();
    return pages + ARENA_SIZE;
}

static void set_up(void) {
    kernel_count = usable_kernels(kernels);
    scalar = kernels[kernel_count - 1];
    input_arena = new_arena();
    output_arena = new_arena();
}

static uint8_t *place(uint8_t *arena, size_t size) {
    return at_page_end ? arena + ARENA_SIZE - size : arena;
}

static const uint8_t *guarded(const void *data, size_t size) {
    return memcpy(place(input_arena, size), data, size);
}

static uint8_t *room_for(size_t size) { return place(output_arena, size + KERNEL_SLACK); }

#endif
