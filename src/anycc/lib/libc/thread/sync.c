/* Mutexes, condition variables and their kin, over the system layer's wait on an address. */
#include "thread/thread.h"
#include <limits.h>
#include <semaphore.h>

#define SPINS 100
#define INVALID_DEADLINE (-1)

bool __wait_until(int *address, int expected, i64 deadline) {
    i64 timeout = deadline == I64_MAX ? I64_MAX : deadline - __sys_monotonic_time();
    if (timeout <= 0) return false;
    __sys_wait(address, expected, timeout);
    return true;
}

NOINLINE bool __wait_for_lock(int *state, i64 deadline) {
    for (int i = 0; i < SPINS; i++)
        if (load(state) == UNLOCKED && try_lock(state)) return true;
    while (__atomic_exchange_n(state, CONTENDED, __ATOMIC_SEQ_CST) != UNLOCKED)
        if (!__wait_until(state, CONTENDED, deadline)) return false;
    return true;
}

static i64 deadline_of(const struct timespec *time, clockid_t clock) {
    if (time->tv_nsec < 0 || time->tv_nsec >= BILLION) return INVALID_DEADLINE;
    if (time->tv_sec >= I64_MAX / BILLION / 2) return I64_MAX;
    i64 deadline = MAX(time->tv_sec, 0) * BILLION + time->tv_nsec;
    if (clock == CLOCK_REALTIME) {
        deadline -= __sys_real_time();
        deadline += __sys_monotonic_time();
    }
    return MAX(deadline, 0);
}

/* Mutexes */

#define NO_WAIT (-2)

INLINE bool owns(const pthread_mutex_t *mutex) { return mutex->__owner == &__this_thread; }

/* Without a second thread, a plain test will do. */
INLINE bool take(int *state) {
    if (__builtin_anycc_threaded()) return try_lock(state);
    return *state == UNLOCKED && (*state = LOCKED);
}

INLINE int lock_mutex(pthread_mutex_t *mutex, i64 deadline) {
    if (mutex->__type != PTHREAD_MUTEX_NORMAL && owns(mutex)) {
        if (mutex->__type == PTHREAD_MUTEX_ERRORCHECK) return deadline == NO_WAIT ? EBUSY : EDEADLK;
        mutex->__depth++;
        return 0;
    }
    if (unlikely(!take(&mutex->__state))) {
        if (deadline < 0) return deadline == NO_WAIT ? EBUSY : EINVAL;
        if (!__wait_for_lock(&mutex->__state, deadline)) return ETIMEDOUT;
    }
    if (mutex->__type != PTHREAD_MUTEX_NORMAL) mutex->__owner = &__this_thread;
    return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) { return lock_mutex(mutex, I64_MAX); }
int pthread_mutex_trylock(pthread_mutex_t *mutex) { return lock_mutex(mutex, NO_WAIT); }

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *time) {
    return lock_mutex(mutex, deadline_of(time, CLOCK_REALTIME));
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
    if (mutex->__type != PTHREAD_MUTEX_NORMAL) {
        if (!owns(mutex)) return EPERM;
        if (mutex->__depth) {
            mutex->__depth--;
            return 0;
        }
        mutex->__owner = NULL;
    }
    if (__builtin_anycc_threaded())
        unlock(&mutex->__state);
    else
        mutex->__state = UNLOCKED;
    return 0;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
    *mutex = (pthread_mutex_t){.__type = attributes ? attributes->__value : PTHREAD_MUTEX_NORMAL};
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) { return mutex->__state == UNLOCKED ? 0 : EBUSY; }

static int set(int *target, int value) {
    *target = value;
    return 0;
}

int pthread_mutexattr_init(pthread_mutexattr_t *attributes) { return set(&attributes->__value, PTHREAD_MUTEX_NORMAL); }
int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes) { return 0; }
int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *type) {
    return set(type, attributes->__value);
}

int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type) {
    return (unsigned)type > PTHREAD_MUTEX_ERRORCHECK ? EINVAL : set(&attributes->__value, type);
}

/* Condition variables. A signal wakes every waiter, which POSIX allows. */

static int wait_for_signal(pthread_cond_t *condition, pthread_mutex_t *mutex, i64 deadline) {
    if (deadline == INVALID_DEADLINE) return EINVAL;
    if (mutex->__type != PTHREAD_MUTEX_NORMAL && !owns(mutex)) return EPERM;
    add(&condition->__waiters, 1);
    int sequence = load(&condition->__sequence), depth = mutex->__depth;
    mutex->__depth = 0;
    pthread_mutex_unlock(mutex);
    bool in_time = true;
    while (in_time && load(&condition->__sequence) == sequence)
        in_time = __wait_until(&condition->__sequence, sequence, deadline);
    add(&condition->__waiters, -1);
    pthread_mutex_lock(mutex);
    mutex->__depth = depth;
    return in_time ? 0 : ETIMEDOUT;
}

int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return wait_for_signal(condition, mutex, I64_MAX);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *time) {
    return wait_for_signal(condition, mutex, deadline_of(time, condition->__clock));
}

int pthread_cond_broadcast(pthread_cond_t *condition) {
    if (load(&condition->__waiters) == 0) return 0;
    add(&condition->__sequence, 1);
    __sys_wake(&condition->__sequence);
    return 0;
}

int pthread_cond_signal(pthread_cond_t *condition) { return pthread_cond_broadcast(condition); }

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes) {
    *condition = (pthread_cond_t){.__clock = attributes ? attributes->__value : CLOCK_REALTIME};
    return 0;
}

/* It may be destroyed right after a broadcast, while the woken threads are still on their way out. */
int pthread_cond_destroy(pthread_cond_t *condition) {
    while (load(&condition->__waiters)) __sys_yield();
    return 0;
}

int pthread_condattr_init(pthread_condattr_t *attributes) { return set(&attributes->__value, CLOCK_REALTIME); }
int pthread_condattr_destroy(pthread_condattr_t *attributes) { return 0; }

int pthread_condattr_setclock(pthread_condattr_t *attributes, clockid_t clock) {
    return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC ? set(&attributes->__value, clock) : EINVAL;
}

/* Read-write locks. `__holders` counts readers, or is WRITER. */

#define WRITER (-1)

static int lock_for(pthread_rwlock_t *rwlock, bool writes, bool waits) {
    pthread_mutex_lock(&rwlock->__mutex);
    bool is_busy;
    while ((is_busy = writes ? rwlock->__holders != 0 : rwlock->__holders == WRITER) && waits)
        pthread_cond_wait(&rwlock->__released, &rwlock->__mutex);
    if (!is_busy) rwlock->__holders = writes ? WRITER : rwlock->__holders + 1;
    pthread_mutex_unlock(&rwlock->__mutex);
    return is_busy ? EBUSY : 0;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *rwlock) { return lock_for(rwlock, false, true); }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *rwlock) { return lock_for(rwlock, false, false); }
int pthread_rwlock_wrlock(pthread_rwlock_t *rwlock) { return lock_for(rwlock, true, true); }
int pthread_rwlock_trywrlock(pthread_rwlock_t *rwlock) { return lock_for(rwlock, true, false); }

int pthread_rwlock_unlock(pthread_rwlock_t *rwlock) {
    pthread_mutex_lock(&rwlock->__mutex);
    rwlock->__holders = MAX(rwlock->__holders - 1, 0);
    if (rwlock->__holders == 0) pthread_cond_broadcast(&rwlock->__released);
    return pthread_mutex_unlock(&rwlock->__mutex);
}

int pthread_rwlock_init(pthread_rwlock_t *rwlock, const pthread_rwlockattr_t *attributes) {
    *rwlock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *rwlock) { return rwlock->__holders ? EBUSY : 0; }

/* Barriers */

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned count) {
    *barrier = (pthread_barrier_t){.__count = count};
    return count ? 0 : EINVAL;
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
    add(&barrier->__inside, 1);
    pthread_mutex_lock(&barrier->__mutex);
    unsigned round = barrier->__round;
    bool is_last = ++barrier->__arrived == barrier->__count;
    if (is_last) {
        barrier->__arrived = 0;
        barrier->__round++;
        pthread_cond_broadcast(&barrier->__passed);
    }
    while (barrier->__round == round) pthread_cond_wait(&barrier->__passed, &barrier->__mutex);
    pthread_mutex_unlock(&barrier->__mutex);
    add(&barrier->__inside, -1);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) {
    while (load(&barrier->__inside)) __sys_yield();
    return 0;
}

/* Spin locks */

int pthread_spin_init(pthread_spinlock_t *spin, int is_shared) { return set(spin, UNLOCKED); }
int pthread_spin_destroy(pthread_spinlock_t *spin) { return 0; }
int pthread_spin_trylock(pthread_spinlock_t *spin) { return try_lock(spin) ? 0 : EBUSY; }

int pthread_spin_lock(pthread_spinlock_t *spin) {
    while (!try_lock(spin)) __sys_yield();
    return 0;
}

int pthread_spin_unlock(pthread_spinlock_t *spin) {
    store(spin, UNLOCKED);
    return 0;
}

/* Once */

enum { NOT_RUN, RUNNING, DONE };

int pthread_once(pthread_once_t *once, void (*run)(void)) {
    if (load(once) == NOT_RUN && replace(once, NOT_RUN, RUNNING)) {
        run();
        store(once, DONE);
        if (__builtin_anycc_threaded()) __sys_wake(once);
    }
    while (load(once) != DONE) __wait_until(once, RUNNING, I64_MAX);
    return 0;
}

/* Semaphores */

static int take_semaphore(sem_t *semaphore, i64 deadline) {
    for (;;) {
        int value = load(&semaphore->__value);
        if (value > 0 && replace(&semaphore->__value, value, value - 1)) return 0;
        if (value > 0) continue;
        if (deadline < 0) return fail(deadline == NO_WAIT ? EAGAIN : EINVAL);
        if (!__wait_until(&semaphore->__value, 0, deadline)) return fail(ETIMEDOUT);
    }
}

int sem_wait(sem_t *semaphore) { return take_semaphore(semaphore, I64_MAX); }
int sem_trywait(sem_t *semaphore) { return take_semaphore(semaphore, NO_WAIT); }

int sem_timedwait(sem_t *semaphore, const struct timespec *time) {
    return take_semaphore(semaphore, deadline_of(time, CLOCK_REALTIME));
}

int sem_post(sem_t *semaphore) {
    if (load(&semaphore->__value) == SEM_VALUE_MAX) return fail(EOVERFLOW);
    if (add(&semaphore->__value, 1) == 1) __sys_wake(&semaphore->__value);
    return 0;
}

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
    if (is_shared || value > SEM_VALUE_MAX) return fail(is_shared ? ENOSYS : EINVAL);
    return set(&semaphore->__value, value);
}

int sem_destroy(sem_t *semaphore) { return 0; }
int sem_getvalue(sem_t *semaphore, int *value) { return set(value, load(&semaphore->__value)); }
