// Compilers fold a broadcast and a blend into one masked VPBROADCASTB from memory, which Bochs 2.7
// runs as if its mask were zero. Holding the blended vector in a register keeps the two apart.
#include <immintrin.h>

__attribute__((target("avx512bw"))) static inline __m512i in_a_register(__m512i vector) {
    __asm__("" : "+v"(vector));
    return vector;
}

#define _mm512_mask_blend_epi8(mask, no, yes) _mm512_mask_blend_epi8(mask, no, in_a_register(yes))
