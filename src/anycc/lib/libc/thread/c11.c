/* <threads.h>, in terms of pthreads. */
#include "thread/thread.h"
#include <threads.h>

static int outcome(int error) {
    switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ENOMEM: return thrd_nomem;
    case ETIMEDOUT: return thrd_timedout;
    default: return thrd_error;
    }
}

void call_once(once_flag *once, void (*run)(void)) { pthread_once(once, run); }

int thrd_create(thrd_t *thread, thrd_start_t run, void *argument) {
    return outcome(__anycc_start_thread(thread, NULL, NULL, run, argument));
}

int thrd_join(thrd_t thread, int *result) {
    void *value;
    int error = pthread_join(thread, &value);
    if (!error && result) *result = (int)(ptrdiff_t)value;
    return outcome(error);
}

thrd_t thrd_current(void) { return pthread_self(); }
int thrd_detach(thrd_t thread) { return outcome(pthread_detach(thread)); }
int thrd_equal(thrd_t a, thrd_t b) { return a == b; }
void thrd_exit(int result) { pthread_exit((void *)(ptrdiff_t)result); }
void thrd_yield(void) { __sys_yield(); }
int thrd_sleep(const struct timespec *duration, struct timespec *left) { return nanosleep(duration, left) ? -2 : 0; }

int mtx_init(mtx_t *mutex, int type) {
    *mutex = (mtx_t){.__type = type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
    return thrd_success;
}

void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(mtx_t *mutex) { return outcome(pthread_mutex_lock(mutex)); }
int mtx_trylock(mtx_t *mutex) { return outcome(pthread_mutex_trylock(mutex)); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *time) { return outcome(pthread_mutex_timedlock(mutex, time)); }
int mtx_unlock(mtx_t *mutex) { return outcome(pthread_mutex_unlock(mutex)); }

int cnd_init(cnd_t *condition) { return outcome(pthread_cond_init(condition, NULL)); }
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy(condition); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return outcome(pthread_cond_wait(condition, mutex)); }
int cnd_signal(cnd_t *condition) { return outcome(pthread_cond_signal(condition)); }
int cnd_broadcast(cnd_t *condition) { return outcome(pthread_cond_broadcast(condition)); }

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *time) {
    return outcome(pthread_cond_timedwait(condition, mutex, time));
}

int tss_create(tss_t *key, tss_dtor_t destroy) { return outcome(pthread_key_create(key, destroy)); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return outcome(pthread_setspecific(key, value)); }
