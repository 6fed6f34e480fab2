/* Clocks and sleeping. A signal does not cut a sleep short. */
#include "sys/sys.h"
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define MICROSECOND 1000
#define MILLION 1000000

static i64 processor_time(void) {
    i64 user, system;
    int result = __sys_processor_time(&user, &system);
    return result < 0 ? result : user + system;
}

INLINE i64 read_clock(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME: return __sys_real_time();
    case CLOCK_MONOTONIC: return __sys_monotonic_time();
    case CLOCK_PROCESS_CPUTIME_ID: return processor_time();
    default: return -EINVAL;
    }
}

INLINE int store_time(struct timespec *result, i64 time) {
    if (time < 0) return posix_result(time);
    if (result) *result = (struct timespec){time / BILLION, time % BILLION};
    return 0;
}

static i64 resolution_of(clockid_t clock) { return (unsigned)clock > CLOCK_PROCESS_CPUTIME_ID ? -EINVAL : MICROSECOND; }
static struct timeval timeval_of(i64 time) { return (struct timeval){time / BILLION, time % BILLION / MICROSECOND}; }

int clock_gettime(clockid_t clock, struct timespec *result) { return store_time(result, read_clock(clock)); }
int clock_getres(clockid_t clock, struct timespec *result) { return store_time(result, resolution_of(clock)); }

/* Each of C's time bases is one more than the clock. */
int timespec_get(struct timespec *result, int base) { return store_time(result, read_clock(base - 1)) ? 0 : base; }
int timespec_getres(struct timespec *result, int base) {
    return store_time(result, resolution_of(base - 1)) ? 0 : base;
}

time_t time(time_t *result) {
    time_t now = __sys_real_time() / BILLION;
    if (result) *result = now;
    return now;
}

clock_t clock(void) {
    i64 used = processor_time();
    return used < 0 ? -1 : used / MICROSECOND;
}

int gettimeofday(struct timeval *result, void *zone) {
    if (result) *result = timeval_of(__sys_real_time());
    if (zone) *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

void __anycc_add_timevals(const struct timeval *a, const struct timeval *b, int sign, struct timeval *result) {
    long microseconds = a->tv_usec + sign * b->tv_usec;
    int carry = (microseconds >= MILLION) - (microseconds < 0);
    *result = (struct timeval){a->tv_sec + sign * b->tv_sec + carry, microseconds - carry * MILLION};
}

int getrusage(int who, struct rusage *usage) {
    i64 user, system;
    if (posix_result(who == RUSAGE_SELF ? __sys_processor_time(&user, &system) : -EINVAL) < 0) return -1;
    *usage = (struct rusage){timeval_of(user), timeval_of(system)};
    return 0;
}

clock_t times(struct tms *used) {
    i64 user, system, tick = BILLION / CLOCK_TICKS_PER_SECOND;
    if (posix_result(__sys_processor_time(&user, &system)) < 0) return -1;
    if (used) *used = (struct tms){user / tick, system / tick};
    return __sys_monotonic_time() / tick;
}

static int sleep_for(const struct timespec *time, i64 already_passed) {
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= BILLION) return EINVAL;
    i64 duration = MIN(time->tv_sec, I64_MAX / BILLION / 2) * BILLION + time->tv_nsec - already_passed;
    if (duration > 0) __sys_sleep(duration);
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *left) { return posix_result(-sleep_for(time, 0)); }
unsigned sleep(unsigned seconds) { return sleep_for(&(struct timespec){seconds}, 0); }
int usleep(useconds_t time) { return sleep_for(&(struct timespec){time / MILLION, time % MILLION * MICROSECOND}, 0); }

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
    if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) return EINVAL;
    return sleep_for(time, flags & TIMER_ABSTIME ? read_clock(clock) : 0);
}
