#define _DEFAULT_SOURCE 1 // for nanosleep
#include "atomics.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <time.h>
#endif

// Most waits are over in microseconds, far sooner than a sleeping thread wakes.
enum { SPINS = 256, YIELDS = 2048 };

void back_off(unsigned attempts) {
    if (attempts < SPINS) return;
#ifdef _WIN32
    Sleep(attempts < YIELDS ? 0 : 1);
#else
    if (attempts < YIELDS)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
#endif
}
