/* Signals. There is one mask, for the whole process. */
#include "sys/sys.h"
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#define ALL_SIGNALS 0xfffffffeUL
#define UNCATCHABLE (1UL << SIGKILL | 1UL << SIGSTOP)
#define STOPPING (1UL << SIGSTOP | 1UL << SIGTSTP | 1UL << SIGTTIN | 1UL << SIGTTOU)
#define HARMLESS (1UL << SIGCHLD | 1UL << SIGCONT | 1UL << SIGURG | 1UL << SIGWINCH)

static struct sigaction actions[NSIG];
static volatile sigset_t blocked;
static sigset_t pending;

INLINE bool is_signal(int number) { return number > 0 && number < NSIG; }
INLINE sigset_t bit_of(int number) { return 1UL << number; }

static bool take_pending(sigset_t bit) { return __atomic_fetch_and(&pending, ~bit, __ATOMIC_SEQ_CST) & bit; }

static void deliver_pending(void) {
    for (int number = 1; number < NSIG; number++)
        if (pending & ~blocked & bit_of(number) && take_pending(bit_of(number))) __deliver_signal(number);
}

/* Nothing is blocked while a handler runs: it may leave by longjmp, or run beside the interrupted code. */
NOINLINE void __deliver_signal(int number) {
    struct sigaction action = actions[number];
    if (action.sa_handler == SIG_IGN || (action.sa_handler == SIG_DFL && bit_of(number) & HARMLESS)) return;
    if (blocked & bit_of(number)) {
        __atomic_fetch_or(&pending, bit_of(number), __ATOMIC_SEQ_CST);
        return;
    }
    if (action.sa_handler == SIG_DFL) __sys_die_by_signal(number);
    if (action.sa_flags & SA_RESETHAND) actions[number].sa_handler = SIG_DFL;
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, &(siginfo_t){.si_signo = number}, NULL);
    else
        action.sa_handler(number);
}

int raise(int number) {
    if (number == 0) return 0;
    if (!is_signal(number)) return fail(EINVAL);
    if (bit_of(number) & STOPPING && actions[number].sa_handler == SIG_DFL) return fail(ENOTSUP);
    __deliver_signal(number);
    return 0;
}

int kill(pid_t process, int number) {
    if (number && !is_signal(number)) return fail(EINVAL);
    if (process == __sys_identity(PROCESS_ID)) return raise(number);
    return posix_result(process > 0 ? __sys_send_signal(process, number) : -EPERM);
}

unsigned alarm(unsigned seconds) {
    int left = posix_result(__sys_set_alarm(seconds));
    return MAX(left, 0);
}

static void route(int number) {
    bool is_default = actions[number].sa_handler == SIG_DFL && !(blocked & bit_of(number));
    __sys_route_signal(number, is_default ? SIGNAL_DEFAULT : SIGNAL_DELIVER);
}

static int exchange_action(int number, const struct sigaction *action, struct sigaction *old) {
    if (!is_signal(number) || (action && bit_of(number) & UNCATCHABLE)) return fail(EINVAL);
    struct sigaction previous = actions[number];
    if (action) {
        actions[number] = *action;
        route(number);
    }
    if (old) *old = previous;
    return 0;
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    return exchange_action(number, action, old);
}

void (*signal(int number, void (*handler)(int)))(int) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    return exchange_action(number, &action, &action) < 0 ? SIG_ERR : action.sa_handler;
}

/* Masks */

static void set_mask(sigset_t mask) {
    mask &= ALL_SIGNALS & ~UNCATCHABLE;
    sigset_t changed = blocked ^ mask;
    blocked = mask;
    for (int number = 1; number < NSIG; number++)
        if (changed & bit_of(number)) route(number);
    deliver_pending();
}

static int change_mask(int how, const sigset_t *set, sigset_t *old) {
    sigset_t previous = blocked;
    if (set && (unsigned)how > SIG_SETMASK) return EINVAL;
    if (set) set_mask(how == SIG_BLOCK ? previous | *set : how == SIG_UNBLOCK ? previous & ~*set : *set);
    if (old) *old = previous;
    return 0;
}

int pthread_sigmask(int how, const sigset_t *set, sigset_t *old) { return change_mask(how, set, old); }
int sigprocmask(int how, const sigset_t *set, sigset_t *old) { return posix_result(-change_mask(how, set, old)); }

static int store_set(sigset_t *set, sigset_t value) {
    *set = value;
    return 0;
}

int sigpending(sigset_t *set) { return store_set(set, pending); }
int sigemptyset(sigset_t *set) { return store_set(set, 0); }
int sigfillset(sigset_t *set) { return store_set(set, ALL_SIGNALS); }
int sigaddset(sigset_t *set, int n) { return is_signal(n) ? store_set(set, *set | bit_of(n)) : fail(EINVAL); }
int sigdelset(sigset_t *set, int n) { return is_signal(n) ? store_set(set, *set & ~bit_of(n)) : fail(EINVAL); }
int sigismember(const sigset_t *set, int n) { return is_signal(n) ? (*set & bit_of(n)) != 0 : fail(EINVAL); }

void **__anycc_save_signal_mask(sigjmp_buf target, int save) {
    target[2] = save ? target : NULL;
    target[3] = (void *)(size_t)blocked;
    return target;
}

void siglongjmp(sigjmp_buf target, int value) {
    if (target[2]) set_mask((size_t)target[3]);
    longjmp(target, value);
}
