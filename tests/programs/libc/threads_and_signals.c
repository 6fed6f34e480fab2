// Threads that share the heap, streams and locks; atomics; signals; and the ways out.
#define _GNU_SOURCE
#include "digest.h"
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>

#define THREADS 4
#define ROUNDS 5000

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_barrier_t barrier;
static pthread_key_t key;
static sem_t finished;
static int guarded, written, initialised;
static atomic_int counted, destroyed, faults, last_arrivals;
static _Atomic(int *) exchanged[16];
static FILE *log_file;

static void initialise(void) { initialised++; }
static void destroy(void *value) { destroyed += (int)(intptr_t)value; }

static void *work(void *argument) {
    int me = (int)(intptr_t)argument;
    pthread_once(&once, initialise);
    pthread_setspecific(key, argument);
    last_arrivals += pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD;
    for (int i = 0; i < ROUNDS; i++) {
        int size = 1 + i * 37 % 600, *block = calloc(size + 1, sizeof *block);
        block[0] = block[size] = size;
        block = atomic_exchange(&exchanged[i % 16], block);
        faults += block && block[block[0]] != block[0];
        free(block);
        errno = me;
        pthread_mutex_lock(&mutex);
        guarded++;
        pthread_mutex_unlock(&mutex);
        (i % 8 ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&rwlock);
        if (i % 8 == 0) written++;
        pthread_rwlock_unlock(&rwlock);
        atomic_fetch_add(&counted, 1);
        faults += errno != me || pthread_getspecific(key) != argument;
        fprintf(log_file, "%d %d\n", me, -me);
    }
    sem_post(&finished);
    pthread_cleanup_push(destroy, (void *)100);
    if (me % 2) pthread_exit(argument);
    pthread_cleanup_pop(me == 2);
    return argument;
}

static void posix_threads(void) {
    pthread_t threads[THREADS];
    log_file = tmpfile();
    pthread_key_create(&key, destroy);
    pthread_barrier_init(&barrier, NULL, THREADS);
    sem_init(&finished, 0, 0);
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, (void *)(intptr_t)(i + 1));
    for (int i = 0; i < THREADS; i++) sem_wait(&finished);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        SHOW((intptr_t)result);
    }
    int lines = 0;
    rewind(log_file);
    for (int a, b; fscanf(log_file, "%d %d", &a, &b) == 2;) lines += a == -b;
    printf("%d %d %d %d %d %d %d %d\n", guarded, written, initialised, counted, destroyed, faults, last_arrivals,
           lines);
    FAILS(sem_trywait(&finished) == 0);

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutex_init(&mutex, &attributes);
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_lock(&mutex));
}

static mtx_t turn_lock;
static cnd_t turn_changed;
static int turn;

static int take_turns(void *side) {
    for (int i = 0; i < 200; i++) {
        mtx_lock(&turn_lock);
        while (turn % 2 != (side != NULL)) cnd_wait(&turn_changed, &turn_lock);
        turn++;
        cnd_signal(&turn_changed);
        mtx_unlock(&turn_lock);
    }
    return -5;
}

static void iso_threads(void) {
    thrd_t other;
    int result, expected = 1;
    mtx_init(&turn_lock, mtx_recursive);
    cnd_init(&turn_changed);
    thrd_create(&other, take_turns, &turn);
    take_turns(NULL);
    thrd_join(other, &result);
    printf("%d %d\n", turn, result);
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    mtx_lock(&turn_lock);
    SHOW(cnd_timedwait(&turn_changed, &turn_lock, &now) == thrd_timedout);
    SHOW(mtx_trylock(&turn_lock) == thrd_success);
    atomic_flag flag = ATOMIC_FLAG_INIT;
    SHOW(atomic_flag_test_and_set(&flag));
    SHOW(atomic_flag_test_and_set(&flag));
    SHOW(atomic_compare_exchange_strong(&counted, &expected, 0));
    SHOW(expected);
}

static sigjmp_buf escape;

static void announce(int number) { printf("caught %s\n", strsignal(number)); }
static void jump_out(int number, siginfo_t *information, void *context) { siglongjmp(escape, information->si_signo); }

static void signals(void) {
    sigset_t set;
    SHOW(signal(SIGUSR1, announce) == SIG_DFL);
    FAILS(signal(SIGKILL, announce) != SIG_ERR);
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1);
    puts("blocked");
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    FAILS(kill(0x7ffffff0, 0) == 0);
    signal(SIGTERM, SIG_IGN);
    raise(SIGTERM);
    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = jump_out, .sa_flags = SA_SIGINFO}, NULL);
    int number = sigsetjmp(escape, 1);
    if (!number) raise(SIGFPE);
    SHOW(number);
}

static void late(void) { printf("late, with no newline"); }
static void first(void) { puts("first registered"); }

static void second(void) {
    puts("second registered");
    atexit(late);
}

int main(void) {
    posix_threads();
    iso_threads();
    signals();
    atexit(first);
    atexit(second);
    exit(42);
}
