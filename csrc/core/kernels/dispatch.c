// Finds out which kernels this CPU and OS can run.
#include "../atomics.h"
#include "kernel.h"

extern const Kernel avx512_kernel, avx2_kernel, neon_kernel, scalar_kernel;

#ifdef HAVE_X86_KERNELS

typedef struct {
    unsigned eax, ebx, ecx, edx;
} Cpuid;

#ifdef _MSC_VER
#include <immintrin.h>
#include <intrin.h>

static Cpuid cpuid(int leaf) {
    int r[4];
    __cpuidex(r, leaf, 0);
    return (Cpuid){(unsigned)r[0], (unsigned)r[1], (unsigned)r[2], (unsigned)r[3]};
}

ISA("xsave") static unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#else
#include <cpuid.h>

static Cpuid cpuid(int leaf) {
    Cpuid r;
    __cpuid_count(leaf, 0, r.eax, r.ebx, r.ecx, r.edx);
    return r;
}

static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

#define LEAF1_POPCNT_OSXSAVE_AVX (1u << 23 | 1u << 27 | 1u << 28)
#define LEAF7_BMI_AVX2_BMI2 (1u << 3 | 1u << 5 | 1u << 8)
#define LEAF7_AVX512_F_BW_VL (1u << 16 | 1u << 30 | 1u << 31)
#define LEAF7_AVX512_VBMI_VBMI2 (1u << 1 | 1u << 6)
#define XCR0_YMM 0x06u
#define XCR0_ZMM 0xE6u

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

enum { KNOWN = 1, HAS_AVX2 = 2, HAS_AVX512 = 4 };

static long ask_cpu(void) {
    if (cpuid(0).eax < 7 || !has_all(cpuid(1).ecx, LEAF1_POPCNT_OSXSAVE_AVX)) return KNOWN;
    const Cpuid features = cpuid(7);
    const unsigned saved = saved_registers();
    if (!has_all(saved, XCR0_YMM) || !has_all(features.ebx, LEAF7_BMI_AVX2_BMI2)) return KNOWN;
    // macOS turns ZMM state on only after first use, so XCR0 cannot vouch for it there.
#ifndef __APPLE__
    if (has_all(saved, XCR0_ZMM) && has_all(features.ebx, LEAF7_AVX512_F_BW_VL) &&
        has_all(features.ecx, LEAF7_AVX512_VBMI_VBMI2))
        return KNOWN | HAS_AVX2 | HAS_AVX512;
#endif
    return KNOWN | HAS_AVX2;
}

static size_t vector_kernels(const Kernel **kernels) {
    static long answer; // in a virtual machine, asking takes many microseconds
    if (!counter_read(&answer)) counter_set(&answer, ask_cpu());
    const long features = counter_read(&answer);
    size_t count = 0;
    if (features & HAS_AVX512) kernels[count++] = &avx512_kernel;
    if (features & HAS_AVX2) kernels[count++] = &avx2_kernel;
    return count;
}

#endif

size_t usable_kernels(const Kernel *kernels[KERNEL_COUNT_MAX]) {
    size_t count = 0;
#if defined(HAVE_X86_KERNELS)
    count = vector_kernels(kernels);
#elif defined(HAVE_NEON_KERNEL)
    kernels[count++] = &neon_kernel; // every AArch64 CPU has it
#endif
    kernels[count++] = &scalar_kernel;
    return count;
}

const Kernel *kernel_named(Span name) {
    const Kernel *kernels[KERNEL_COUNT_MAX];
    size_t count = usable_kernels(kernels);
    for (size_t i = 0; i < count; i++)
        if (spells(name, kernels[i]->name)) return kernels[i];
    return NULL;
}
