// What differs between GCC, Clang and MSVC, and which kernels this target can hold.
#ifndef URLCODEC_COMPILER_H
#define URLCODEC_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define HAVE_X86_KERNELS
#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#define HAVE_NEON_KERNEL
#endif

// clang-cl defines _MSC_VER too, yet needs the attributes.
#if defined(__GNUC__) || defined(__clang__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define ISA(features) __attribute__((target(features)))
#define count_ones(bits) ((unsigned)__builtin_popcountll(bits))
#define lowest_one(bits) ((unsigned)__builtin_ctzll(bits))
#define leading_zeros(bits) ((unsigned)__builtin_clzll(bits))
#define rarely(condition) __builtin_expect(!!(condition), 0)
#define stay_a_branch() __asm__ volatile("") // a conditional move would wait for its condition
#define prefetch(address) __builtin_prefetch((const void *)(address))
#else
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE __declspec(noinline)
#define ISA(features)
#define rarely(condition) (condition)
#define stay_a_branch() ((void)0)
#define prefetch(address) ((void)(address))
#ifdef _M_ARM64
#define count_ones(bits) ((unsigned)_CountOneBits64(bits))
#else
#define count_ones(bits) ((unsigned)__popcnt64(bits))
#endif
ALWAYS_INLINE unsigned lowest_one(uint64_t bits) {
    unsigned long index;
    if (_BitScanForward(&index, (unsigned long)bits)) return index;
    _BitScanForward(&index, (unsigned long)(bits >> 32));
    return index + 32;
}
ALWAYS_INLINE unsigned leading_zeros(uint64_t bits) {
    unsigned long index;
    if (_BitScanReverse(&index, (unsigned long)(bits >> 32))) return 31 - index;
    _BitScanReverse(&index, (unsigned long)bits);
    return 63 - index;
}
#endif

ALWAYS_INLINE size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
ALWAYS_INLINE size_t larger(size_t a, size_t b) { return a > b ? a : b; }

// Eight bytes, of which the first is the lowest on every CPU.
ALWAYS_INLINE uint64_t load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

#define EACH_BYTE(byte) (0x0101010101010101u * (uint64_t)(byte))

// Sets the top bit of the first byte that is `byte`, and of none before it.
ALWAYS_INLINE uint64_t first_equal(uint64_t word, uint8_t byte) {
    word ^= EACH_BYTE(byte);
    return (word - EACH_BYTE(1)) & ~word & EACH_BYTE(0x80);
}

// Eight bytes that are each 0 or 1, as eight bits.
ALWAYS_INLINE uint8_t pack_flags(uint64_t word) {
    return (uint8_t)(word * 0x0102040810204080u >> 56);
}

// Rows mostly lie in order, and the CPU's own prefetcher loses their track between batches. This
// is a hint, not a read.
ALWAYS_INLINE void fetch_ahead(const void *at) { prefetch((uintptr_t)at + 2048); }

// For constant tables: f(i), f(i + 1), ...
#define EACH4(f, i) f((i)), f((i + 1)), f((i + 2)), f((i + 3))
#define EACH16(f, i) EACH4(f, i), EACH4(f, i + 4), EACH4(f, i + 8), EACH4(f, i + 12)
#define EACH64(f, i) EACH16(f, i), EACH16(f, i + 16), EACH16(f, i + 32), EACH16(f, i + 48)
#define EACH256(f) EACH64(f, 0), EACH64(f, 64), EACH64(f, 128), EACH64(f, 192)

#endif
