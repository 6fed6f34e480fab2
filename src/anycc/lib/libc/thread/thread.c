/* Starting and ending threads, and their keyed data. */
#include "thread/thread.h"
#include <limits.h>
#include <setjmp.h>
#include <stdlib.h>

enum { JOINABLE, DETACHED, FINISHED };

struct key {
    void (*destroy)(void *);
    unsigned generation; /* odd while the key is in use */
};

struct slot {
    void *value;
    unsigned generation;
};

struct __anycc_thread {
    void *(*run)(void *);
    int (*run_for_int)(void *);
    void *argument, *result;
    int state;
    jmp_buf way_out;
};

static struct key keys[PTHREAD_KEYS_MAX];
static int keys_lock, running_count;

/* A thread that this library did not start has no record, and its thread-local address stands for it. */
static _Thread_local pthread_t this_record;
static _Thread_local struct slot *slots;
static _Thread_local struct __anycc_cleanup *cleanups;

/* Keys */

int pthread_key_create(pthread_key_t *key, void (*destroy)(void *)) {
    lock(&keys_lock);
    unsigned index = 0;
    while (index < PTHREAD_KEYS_MAX && keys[index].generation % 2) index++;
    if (index < PTHREAD_KEYS_MAX) keys[*key = index] = (struct key){destroy, keys[index].generation + 1};
    unlock(&keys_lock);
    return index < PTHREAD_KEYS_MAX ? 0 : EAGAIN;
}

static bool is_key(pthread_key_t key) { return key < PTHREAD_KEYS_MAX && keys[key].generation % 2; }

int pthread_key_delete(pthread_key_t key) {
    if (!is_key(key)) return EINVAL;
    add(&keys[key].generation, 1);
    return 0;
}

void *pthread_getspecific(pthread_key_t key) {
    return slots && key < PTHREAD_KEYS_MAX && slots[key].generation == keys[key].generation ? slots[key].value : NULL;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    if (!is_key(key)) return EINVAL;
    if (!slots && !(slots = calloc(PTHREAD_KEYS_MAX, sizeof *slots))) return ENOMEM;
    slots[key] = (struct slot){(void *)value, keys[key].generation};
    return 0;
}

static void destroy_keyed_data(void) {
    for (int round = 0; slots && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        for (pthread_key_t key = 0; key < PTHREAD_KEYS_MAX; key++) {
            void *value = pthread_getspecific(key);
            if (!value || !keys[key].destroy) continue;
            slots[key].value = NULL;
            keys[key].destroy(value);
        }
    }
    free(slots);
    slots = NULL;
}

/* Threads */

static void run_thread(void *argument) {
    pthread_t thread = this_record = argument;
    if (setjmp(thread->way_out) == 0)
        thread->result = thread->run ? thread->run(thread->argument)
                                     : (void *)(ptrdiff_t)thread->run_for_int(thread->argument);
    destroy_keyed_data();
    if (replace(&thread->state, JOINABLE, FINISHED))
        __sys_wake(&thread->state);
    else
        free(thread);
    __release_thread_cache();
    if (add(&running_count, -1) == 0) __sys_wake(&running_count);
}

NOINLINE int __anycc_start_thread(pthread_t *result, const pthread_attr_t *attributes, void *(*run)(void *),
                                  int (*run_for_int)(void *), void *argument) {
    pthread_t thread = *result = malloc(sizeof *thread);
    if (!thread) return EAGAIN;
    *thread = (struct __anycc_thread){run, run_for_int, argument};
    if (attributes && attributes->__detach_state == PTHREAD_CREATE_DETACHED) thread->state = DETACHED;
    add(&running_count, 1);
    int error =
        -__sys_start_thread(run_thread, thread, MAX(attributes ? attributes->__stack_size : 0, LEAST_STACK_SIZE));
    if (error) {
        add(&running_count, -1);
        free(thread);
    }
    return error;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
    return __anycc_start_thread(thread, attributes, run, NULL, argument);
}

pthread_t pthread_self(void) {
    static _Thread_local struct __anycc_thread stand_in;
    if (this_record) return this_record;
    stand_in.state = DETACHED;
    return &stand_in;
}

int pthread_equal(pthread_t a, pthread_t b) { return a == b; }

int pthread_join(pthread_t thread, void **result) {
    if (thread == pthread_self()) return EDEADLK;
    if (load(&thread->state) == DETACHED) return EINVAL;
    while (load(&thread->state) != FINISHED) __wait_until(&thread->state, JOINABLE, I64_MAX);
    if (result) *result = thread->result;
    free(thread);
    return 0;
}

int pthread_detach(pthread_t thread) {
    return replace(&thread->state, JOINABLE, DETACHED) ? 0 : pthread_join(thread, NULL) ? EINVAL : 0;
}

void __anycc_push_cleanup(struct __anycc_cleanup *cleanup) {
    cleanup->__outer = cleanups;
    cleanups = cleanup;
}

void __anycc_pop_cleanup(int execute) {
    struct __anycc_cleanup *cleanup = cleanups;
    cleanups = cleanup->__outer;
    if (execute) cleanup->__run(cleanup->__argument);
}

/* In the main thread, it waits for the others and then ends the program. */
void pthread_exit(void *result) {
    while (cleanups) __anycc_pop_cleanup(true);
    if (this_record) {
        this_record->result = result;
        longjmp(this_record->way_out, 1);
    }
    destroy_keyed_data();
    for (int count; (count = load(&running_count));) __wait_until(&running_count, count, I64_MAX);
    exit(0);
}

int sched_yield(void) {
    __sys_yield();
    return 0;
}

/* Attributes */

int pthread_attr_init(pthread_attr_t *attributes) {
    *attributes = (pthread_attr_t){LEAST_STACK_SIZE, PTHREAD_CREATE_JOINABLE};
    return 0;
}

int pthread_attr_destroy(pthread_attr_t *attributes) { return 0; }

int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state) {
    *state = attributes->__detach_state;
    return 0;
}

int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state) {
    if (state != PTHREAD_CREATE_JOINABLE && state != PTHREAD_CREATE_DETACHED) return EINVAL;
    attributes->__detach_state = state;
    return 0;
}

int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size) {
    *size = attributes->__stack_size;
    return 0;
}

int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size) {
    if (size < PTHREAD_STACK_MIN) return EINVAL;
    attributes->__stack_size = size;
    return 0;
}
