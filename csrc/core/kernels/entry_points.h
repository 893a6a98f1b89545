// What every kernel defines, once it has defined TARGET as the attribute that names its instruction
// set. A vector kernel gets the entry points from generic/vector_kernel.h.
#ifndef URLCODEC_ENTRY_POINTS_H
#define URLCODEC_ENTRY_POINTS_H

#include "kernel.h"

#define INLINE ALWAYS_INLINE TARGET
#define ENTRY_POINT TARGET static

// What generic/fields.h and generic/blocks.h stand on. A block is 64 bytes.
enum { BLOCK_SIZE = 64 };
// A bit for each byte of the block that is `byte`, the first byte's lowest.
INLINE uint64_t block_equal(const uint8_t *block, uint8_t byte);
INLINE uint64_t block_either(const uint8_t *block, uint8_t one, uint8_t other);
// Those of the bits of `among` whose bytes are not in the set.
INLINE uint64_t block_outside(const uint8_t *block, const AsciiSet *set, uint64_t among);
// Each '?' and '#', and the '%' of "%23", "%25" and "%3F". It reads two bytes past the block.
INLINE uint64_t block_openers(const uint8_t *block);
INLINE void copy_block(uint8_t *dst, const uint8_t *block);
// Writes `base` plus the place of each set bit, and up to 16 other items after. Most blocks have no
// more than `usual_count`, which is a constant.
INLINE void write_places(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count);

// write_places for CPUs that cannot compress.
INLINE void write_places_in_turn(uint32_t *dst, uint64_t bits, uint32_t base, int usual_count) {
    const uint64_t sentinel = (uint64_t)1 << 63;
    do {
        for (int i = 0; i < usual_count; i++) {
            *dst++ = base + lowest_one(bits | sentinel);
            bits &= bits - 1;
        }
    } while (bits);
}

// The kernel's table, from entry points that have the names of its members.
#define KERNEL_TABLE(kernel_name)                                                                  \
    {.name = kernel_name,                                                                          \
     .escape = escape,                                                                             \
     .unescape = unescape,                                                                         \
     .normalize = normalize,                                                                       \
     .to_utf8 = to_utf8,                                                                           \
     .is_ascii = is_ascii,                                                                         \
     .measure_utf8 = measure_utf8,                                                                 \
     .from_utf8 = from_utf8,                                                                       \
     .forecast_escape = forecast_escape,                                                           \
     .forecast_unescape = forecast_unescape,                                                       \
     .count_byte = count_byte,                                                                     \
     .find_members = find_members,                                                                 \
     .gather = gather,                                                                             \
     .escape_run = escape_run,                                                                     \
     .unescape_run = unescape_run,                                                                 \
     .scan_fields = scan_fields,                                                                   \
     .find_first_values = find_first_values}

#endif
