/* Clocks, threads, and waiting on an address. WASI has no threads. */
#include "sys/host/host.h"
#include <time.h>

#define MICROSECOND 1000

HOST(int, usleep, (unsigned));

void __sys_sleep(i64 duration) {
    i64 end = __sys_monotonic_time() + duration;
    for (; duration > 0; duration = end - __sys_monotonic_time())
        __host_usleep(MIN(duration / MICROSECOND + 1, 999999));
}

bool __sys_local_offset(i64 seconds, int *offset, bool *is_summer) { return false; }

#ifdef __linux__

#ifdef HOST_HAS_SHORT_TIME
HOST_AS("__clock_gettime64", int, clock_gettime, (int, i64 *));
#else
HOST(int, clock_gettime, (int, i64 *));
#endif
HOST(int, getrusage, (int, void *));
HOST(int, sched_yield, (void));
HOST(int, pthread_attr_init, (void *));
HOST(int, pthread_attr_destroy, (void *));
HOST(int, pthread_attr_setstacksize, (void *, size_t));
HOST(int, pthread_create, (void **, void *, void *(*)(void *), void *));
HOST(int, pthread_detach, (void *));
HOST(int, pthread_mutex_init, (void *, void *));
HOST(int, pthread_mutex_lock, (void *));
HOST(int, pthread_mutex_unlock, (void *));
HOST(int, pthread_cond_init, (void *, void *));
HOST(int, pthread_cond_wait, (void *, void *));
HOST(int, pthread_cond_timedwait, (void *, void *, const struct host_time *));
HOST(int, pthread_cond_broadcast, (void *));

/* Room for any host's mutex, condition variable or attributes. */
typedef struct {
    _Alignas(8) char bytes[64];
} opaque;

/* The nanoseconds lie where the low half of a 64-bit number would. */
static i64 read_clock(int clock) {
    i64 time[2];
    __host_clock_gettime(clock, time);
    return time[0] * BILLION + (u32)time[1];
}

i64 __sys_real_time(void) { return read_clock(CLOCK_REALTIME); }
i64 __sys_monotonic_time(void) { return read_clock(CLOCK_MONOTONIC); }

int __sys_processor_time(i64 *user, i64 *system) {
    struct host_time usage[32];
    if (__host_getrusage(0, usage) < 0) return __host_failure();
    *user = (i64)usage[0].seconds * BILLION + (i64)(u32)usage[0].nanoseconds * MICROSECOND;
    *system = (i64)usage[1].seconds * BILLION + (i64)(u32)usage[1].nanoseconds * MICROSECOND;
    return 0;
}

struct start {
    void (*run)(void *);
    void *argument;
};

static void *run_thread(void *argument) {
    struct start start = *(struct start *)argument;
    __sys_free(argument);
    start.run(start.argument);
    return NULL;
}

int __sys_start_thread(void (*run)(void *), void *argument, size_t stack_size) {
    struct start *start = __sys_allocate(sizeof *start, false);
    if (!start) return -EAGAIN;
    *start = (struct start){run, argument};
    opaque attributes;
    void *thread;
    __host_pthread_attr_init(&attributes);
    __host_pthread_attr_setstacksize(&attributes, stack_size);
    int error = __host_pthread_create(&thread, &attributes, run_thread, start);
    __host_pthread_attr_destroy(&attributes);
    if (error)
        __sys_free(start);
    else
        __host_pthread_detach(thread);
    return error ? -EAGAIN : 0;
}

void __sys_yield(void) { __host_sched_yield(); }

struct monitor {
    opaque mutex, condition;
    int is_claimed, is_ready;
};

/* Addresses share a few monitors. */
static struct monitor *enter_monitor(int *address) {
    static struct monitor monitors[61];
    struct monitor *monitor = &monitors[(size_t)address / sizeof(int) % COUNT_OF(monitors)];
    if (try_lock(&monitor->is_claimed)) {
        __host_pthread_mutex_init(&monitor->mutex, NULL);
        __host_pthread_cond_init(&monitor->condition, NULL);
        __atomic_store_n(&monitor->is_ready, 1, __ATOMIC_SEQ_CST);
    }
    while (!__atomic_load_n(&monitor->is_ready, __ATOMIC_SEQ_CST)) __sys_yield();
    __host_pthread_mutex_lock(&monitor->mutex);
    return monitor;
}

void __sys_wait(int *address, int expected, i64 timeout) {
    i64 end = timeout == I64_MAX ? 0 : __sys_real_time() + MIN(timeout, 3600LL * BILLION);
    struct host_time deadline = {end / BILLION, end % BILLION};
    struct monitor *monitor = enter_monitor(address);
    if (__atomic_load_n(address, __ATOMIC_SEQ_CST) == expected) {
        if (end)
            __host_pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &deadline);
        else
            __host_pthread_cond_wait(&monitor->condition, &monitor->mutex);
    }
    __host_pthread_mutex_unlock(&monitor->mutex);
}

NOINLINE void __sys_wake(int *address) {
    struct monitor *monitor = enter_monitor(address);
    __host_pthread_cond_broadcast(&monitor->condition);
    __host_pthread_mutex_unlock(&monitor->mutex);
}

#else

HOST(int, __wasi_clock_time_get, (int, i64 precision, i64 *));

static i64 read_clock(int clock) {
    i64 time = 0;
    __host___wasi_clock_time_get(clock, 1, &time);
    return time;
}

i64 __sys_real_time(void) { return read_clock(CLOCK_REALTIME); }
i64 __sys_monotonic_time(void) { return read_clock(CLOCK_MONOTONIC); }

int __sys_processor_time(i64 *user, i64 *system) { return -ENOSYS; }
int __sys_start_thread(void (*run)(void *), void *argument, size_t stack_size) { return -EAGAIN; }
void __sys_yield(void) {}
void __sys_wait(int *address, int expected, i64 timeout) { __sys_sleep(MIN(timeout, BILLION)); }
void __sys_wake(int *address) {}

#endif
