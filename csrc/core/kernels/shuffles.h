// For CPUs that cannot compress bytes: a shuffle for each way to mark a group of eight lanes.
#ifndef URLCODEC_SHUFFLES_H
#define URLCODEC_SHUFFLES_H

#include "kernel.h"

enum { GROUP = 8, NO_LANE = 0x80 };

ALWAYS_INLINE size_t group_bits(size_t bits, int group) { return (bits >> GROUP * group) & 0xFF; }

// Calls `row` with the bits of 0 to 255 in turn, lowest bit first.
// clang-format off
#define BIT0(row, b, c, d, e, f, g, h) row(0, b, c, d, e, f, g, h), row(1, b, c, d, e, f, g, h)
#define BIT1(row, c, d, e, f, g, h) BIT0(row, 0, c, d, e, f, g, h), BIT0(row, 1, c, d, e, f, g, h)
#define BIT2(row, d, e, f, g, h) BIT1(row, 0, d, e, f, g, h), BIT1(row, 1, d, e, f, g, h)
#define BIT3(row, e, f, g, h) BIT2(row, 0, e, f, g, h), BIT2(row, 1, e, f, g, h)
#define BIT4(row, f, g, h) BIT3(row, 0, f, g, h), BIT3(row, 1, f, g, h)
#define BIT5(row, g, h) BIT4(row, 0, g, h), BIT4(row, 1, g, h)
#define BIT6(row, h) BIT5(row, 0, h), BIT5(row, 1, h)
#define EACH_MARKING(row) BIT6(row, 0), BIT6(row, 1)
#define EACH_LANE(m, a, b, c, d, e, f, g, h) \
    m##a(0) m##b(1) m##c(2) m##d(3) m##e(4) m##f(5) m##g(6) m##h(7)

// The marked lanes, then the rest: bits 0 and 2 give {0, 2, 1, 3, ...}.
#define MARKED0(lane)
#define MARKED1(lane) lane,
#define UNMARKED0(lane) lane,
#define UNMARKED1(lane)
#define PACK_ROW(a, b, c, d, e, f, g, h) \
    {EACH_LANE(MARKED, a, b, c, d, e, f, g, h) EACH_LANE(UNMARKED, a, b, c, d, e, f, g, h)}
static const uint8_t PACK[256][GROUP] = {EACH_MARKING(PACK_ROW)};

#define ONES_ROW(a, b, c, d, e, f, g, h) a + b + c + d + e + f + g + h
static const uint8_t ONES[256] = {EACH_MARKING(ONES_ROW)};

// From eight (first, second) pairs: a gap for '%' and the pair where marked, else its first byte.
// Bit 1 gives {0, NO_LANE, 2, 3, 4, 6, ...}.
#define SPREAD0(lane) 2 * lane,
#define SPREAD1(lane) NO_LANE, 2 * lane, 2 * lane + 1,
#define SPREAD_ROW(a, b, c, d, e, f, g, h) {EACH_LANE(SPREAD, a, b, c, d, e, f, g, h)}
static const _Alignas(32) uint8_t SPREAD[256][32] = {EACH_MARKING(SPREAD_ROW)};

// Sixteen bytes from SLIDE + n move lanes down by n and bring in zeros.
#define NO_LANES NO_LANE, NO_LANE, NO_LANE, NO_LANE, NO_LANE, NO_LANE, NO_LANE, NO_LANE
static const uint8_t SLIDE[48] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
                                  NO_LANES, NO_LANES, NO_LANES, NO_LANES};
// clang-format on

// Up to 15 bytes as two zero-padded words, from loads that overlap so as to stay inside `src`.
ALWAYS_INLINE void load_words(const uint8_t *src, size_t size, uint64_t *low, uint64_t *high) {
    *low = 0;
    *high = 0;
    if (size >= 8) {
        memcpy(low, src, 8);
        memcpy(high, src + size - 8, 8);
        *high = *high >> 8 >> 8 * (15 - size);
    } else if (size >= 4) {
        uint32_t head, tail;
        memcpy(&head, src, 4);
        memcpy(&tail, src + size - 4, 4);
        *low = head | (uint64_t)tail << 8 * (size - 4);
    } else if (size) {
        *low = src[0] | (uint64_t)src[size / 2] << 8 * (size / 2) |
               (uint64_t)src[size - 1] << 8 * (size - 1);
    }
}

#endif
