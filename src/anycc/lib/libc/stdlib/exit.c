/* The ways a program ends, errno, and longjmp. */
#include "sys/sys.h"
#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void __anycc_run_destructors(void);

bool __is_program;
const char *__program_name;
void (*__flush_at_exit)(void);
_Thread_local char __this_thread;
_Thread_local void *__anycc_jump[3];

static _Thread_local int error_number;

int *__anycc_errno(void) { return &error_number; }
int *__errno_location(void) { return &error_number; }

struct handler {
    void (*run)(void);
    struct handler *next;
};

static struct handler *exit_handlers, *quick_exit_handlers;
static int handlers_lock;

static int add_handler(struct handler **list, void (*run)(void)) {
    struct handler *handler = __sys_allocate(sizeof *handler, false);
    if (!handler) return -1;
    lock(&handlers_lock);
    *handler = (struct handler){run, *list};
    *list = handler;
    unlock(&handlers_lock);
    return 0;
}

/* A handler may add others, so take them one at a time. */
static NOINLINE void run_handlers(struct handler **list) {
    for (;;) {
        lock(&handlers_lock);
        struct handler *handler = *list;
        if (handler) *list = handler->next;
        unlock(&handlers_lock);
        if (!handler) return;
        handler->run();
    }
}

void __finish(void) {
    static bool destructors_ran;
    if (exit_handlers) run_handlers(&exit_handlers);
    if (!destructors_ran) {
        destructors_ran = true;
        __anycc_run_destructors();
    }
    if (__flush_at_exit) __flush_at_exit();
}

/* A library has no main to return from, so it asks to hear when its process ends. */
void __finish_at_unload(void) {
    static int asked;
    if (__builtin_anycc_threaded() && !__is_program && try_lock(&asked)) __sys_finish_at_unload();
}

int atexit(void (*run)(void)) {
    __finish_at_unload();
    return add_handler(&exit_handlers, run);
}

int at_quick_exit(void (*run)(void)) { return add_handler(&quick_exit_handlers, run); }

void exit(int status) {
    __finish();
    __sys_exit(status);
}

void _Exit(int status) {
    exit_handlers = NULL;
    __flush_at_exit = NULL;
    __sys_exit(status);
}

void _exit(int status) { _Exit(status); }

void quick_exit(int status) {
    run_handlers(&quick_exit_handlers);
    _Exit(status);
}

/* These two stay out of line, so that a stack trace names the caller's line. */
NOINLINE void abort(void) {
    raise(SIGABRT);
    __sys_die_by_signal(SIGABRT);
}

NOINLINE void __assert_fail(const char *test, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
    abort();
}

void longjmp(jmp_buf target, int value) {
    __anycc_jump[0] = target[0];
    __anycc_jump[1] = target[1];
    __anycc_jump[2] = (void *)(ptrdiff_t)(value ? value : 1);
    __builtin_anycc_unwind();
}

void _longjmp(jmp_buf target, int value) { longjmp(target, value); }
