// Counters and pointers that threads share. MSVC has no <stdatomic.h> by default.
#ifndef URLCODEC_ATOMICS_H
#define URLCODEC_ATOMICS_H

#include "compiler.h"

#if defined(__GNUC__) || defined(__clang__)
// Gives the sum.
ALWAYS_INLINE long counter_add(long *counter, long amount) {
    return __atomic_add_fetch(counter, amount, __ATOMIC_ACQ_REL);
}
ALWAYS_INLINE long counter_read(long *counter) {
    return __atomic_load_n(counter, __ATOMIC_ACQUIRE);
}
ALWAYS_INLINE void counter_set(long *counter, long value) {
    __atomic_store_n(counter, value, __ATOMIC_RELEASE);
}
// Gives the one before.
ALWAYS_INLINE void *pointer_swap(void **pointer, void *value) {
    return __atomic_exchange_n(pointer, value, __ATOMIC_ACQ_REL);
}
#else
ALWAYS_INLINE void *pointer_swap(void **pointer, void *value) {
    return _InterlockedExchangePointer(pointer, value);
}
ALWAYS_INLINE long counter_add(long *counter, long amount) {
    return _InterlockedExchangeAdd(counter, amount) + amount;
}
ALWAYS_INLINE long counter_read(long *counter) { return _InterlockedOr(counter, 0); }
ALWAYS_INLINE void counter_set(long *counter, long value) { _InterlockedExchange(counter, value); }
#endif

#endif
