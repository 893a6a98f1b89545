// The system's threads. Python's own cannot be had everywhere, and one that dies as it starts would
// never be heard of.
#ifndef URLCODEC_THREADS_H
#define URLCODEC_THREADS_H

#include "compiler.h"

typedef struct Thread Thread;

// Gives NULL if no thread can be had.
Thread *thread_start(void (*work)(void *), void *argument);
// Waits until the thread is gone, and frees it.
void thread_join(Thread *);

// Lets other threads run for a moment, and sleeps after many `attempts`.
void back_off(unsigned attempts);

#endif
