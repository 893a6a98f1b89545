#define _DEFAULT_SOURCE 1 // for nanosleep
#include "threads.h"

#include <stdlib.h>

// The slow path runs Python on these threads, for which some systems' default is too small.
enum { STACK_SIZE = 4 << 20 };

// Most waits are over in microseconds, far sooner than a sleeping thread wakes. A longer one means
// that the other thread has no CPU, and may need this one.
enum { SPINS = 256, YIELDS = SPINS + 64 };

#ifdef _WIN32
#include <process.h>
#include <windows.h>
typedef HANDLE Handle;
#else
#include <pthread.h>
#include <sched.h>
#include <time.h>
typedef pthread_t Handle;
#endif

struct Thread {
    Handle handle;
    void (*work)(void *);
    void *argument;
};

#ifdef _WIN32
static unsigned __stdcall run(void *self) {
    const Thread *thread = self;
    thread->work(thread->argument);
    return 0;
}

static bool launch(Thread *thread) {
    const unsigned flags = STACK_SIZE_PARAM_IS_A_RESERVATION;
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_SIZE, run, thread, flags, NULL);
    return thread->handle != NULL;
}

static void wait_for(Handle handle) {
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

// Its shortest sleep is a millisecond or more, so it yields for longer.
void back_off(unsigned attempts) {
    if (attempts >= SPINS) Sleep(attempts < 8 * YIELDS ? 0 : 1);
}
#else
static void *run(void *self) {
    const Thread *thread = self;
    thread->work(thread->argument);
    return NULL;
}

static bool launch(Thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    const int status = pthread_create(&thread->handle, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return status == 0;
}

static void wait_for(Handle handle) { pthread_join(handle, NULL); }

void back_off(unsigned attempts) {
    if (attempts >= YIELDS)
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    else if (attempts >= SPINS)
        sched_yield();
}
#endif

Thread *thread_start(void (*work)(void *), void *argument) {
    Thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    thread->work = work;
    thread->argument = argument;
    if (launch(thread)) return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    wait_for(thread->handle);
    free(thread);
}
