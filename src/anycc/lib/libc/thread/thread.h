/* What the files on threads share. A deadline is a time of the monotonic clock, or I64_MAX for none. */
#ifndef ANYCC_THREAD_H
#define ANYCC_THREAD_H

#include "sys/sys.h"
#include <pthread.h>

#define load(address) __atomic_load_n(address, __ATOMIC_SEQ_CST)
#define store(address, value) __atomic_store_n(address, value, __ATOMIC_SEQ_CST)
#define add(address, amount) __atomic_add_fetch(address, amount, __ATOMIC_SEQ_CST)

INLINE bool replace(int *address, int expected, int value) {
    return __atomic_compare_exchange_n(address, &expected, value, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Waits, perhaps not for long, while `*address == expected`. False means that the deadline has passed. */
bool __wait_until(int *address, int expected, i64 deadline);

/* The link sees from this function that a program has threads. One of the two routines is NULL. */
int __anycc_start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                         int (*run_for_int)(void *), void *argument);

#endif
