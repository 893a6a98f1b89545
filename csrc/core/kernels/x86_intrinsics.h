// <immintrin.h>, whole. Under clang-cl it leaves out whatever no /arch flag has asked for.
#include <immintrin.h>

#if defined(_MSC_VER) && defined(__clang__)
// clang-format off
#include <smmintrin.h>
#include <bmiintrin.h>
#include <bmi2intrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512bwintrin.h>
#include <avx512vbmiintrin.h>
#include <avx512vbmi2intrin.h>
// clang-format on
#endif
