/* Memory, this process and its children. */
#include "sys/host/host.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

HOST(void *, malloc, (size_t));
HOST(void *, calloc, (size_t, size_t));
HOST(void *, realloc, (void *, size_t));
HOST(void, free, (void *));
HOST(void, _Exit, (int));
HOST(void, abort, (void));
HOST(char *, getenv, (const char *));
HOST(int, setenv, (const char *, const char *, int));
HOST(int, unsetenv, (const char *));
HOST(int, getentropy, (void *, size_t));
HOST(int, raise, (int));
HOST(int, kill, (int, int));
HOST(void *, signal, (int, void (*)(int)));
HOST(int, system, (const char *));
HOST(void *, popen, (const char *, const char *));
HOST(int, pclose, (void *));
HOST(int, fileno, (void *));
HOST(int, getpid, (void));
HOST(int, getuid, (void));
HOST(int, geteuid, (void));
HOST(int, getgid, (void));
HOST(int, getegid, (void));
HOST(int, getpagesize, (void));
HOST(long, sysconf, (int));
HOST(int, uname, (char *));
HOST(unsigned, alarm, (unsigned));
HOST(int, getpriority, (int, unsigned));
HOST(int, setpriority, (int, unsigned, int));

void *__sys_allocate(size_t size, bool zeroed) { return zeroed ? __host_calloc(size, 1) : __host_malloc(size); }
void *__sys_reallocate(void *block, size_t size) { return __host_realloc(block, size); }
void __sys_free(void *block) { __host_free(block); }

/* Native output is always a program, never a library. */
void __sys_finish_at_unload(void) {}

void __sys_exit(int status) {
    __host__Exit(status);
    __builtin_trap();
}

char *__sys_get_variable(const char *name) { return __host_getenv(name); }

/* The host's table belongs to the host, so this is a copy. */
static char **copy_table(char **entries) {
    size_t count = 0;
    while (entries[count]) count++;
    char **table = calloc(count + 1, sizeof *table);
    for (size_t i = 0; table && i < count; i++) table[i] = __duplicate(entries[i], strlen(entries[i]));
    return table;
}

#ifdef __linux__

static char **first_environment;

/* The environment follows the arguments. */
void __sys_start(char **argv) {
    while (*argv) argv++;
    first_environment = argv + 1;
}

char **__sys_variables(void) { return copy_table(first_environment); }

#else

HOST(char **, __wasilibc_get_environ, (void));

void __sys_start(char **argv) {}

char **__sys_variables(void) { return copy_table(__host___wasilibc_get_environ()); }

#endif

void __sys_set_variable(const char *name, const char *value) {
    if (value)
        __host_setenv(name, value, 1);
    else
        __host_unsetenv(name);
}

int __sys_random(void *buffer, size_t size) { return checked(__host_getentropy(buffer, size)); }

#ifdef __linux__

/* The signals that have the host's numbers. */
#ifdef __mips__
#define SHARED_SIGNALS (0x37f | 1 << SIGSEGV | 1 << SIGPIPE | 1 << SIGALRM | 1 << SIGTERM)
#else
#define SHARED_SIGNALS (~0u)
#endif

void __sys_route_signal(int number, enum signal_action action) {
    if (SHARED_SIGNALS >> number & 1) __host_signal(number, action == SIGNAL_DELIVER ? __deliver_signal : SIG_DFL);
}

void __sys_die_by_signal(int number) {
    if (number == SIGABRT) __host_abort();
    __sys_route_signal(number, SIGNAL_DEFAULT);
    if (SHARED_SIGNALS >> number & 1) __host_raise(number);
    __sys_exit(128 + number);
}

int __sys_send_signal(int process, int number) {
    return SHARED_SIGNALS >> number & 1 ? checked(__host_kill(process, number)) : -EINVAL;
}

int __sys_identity(enum identity which) {
    switch (which) {
    case PROCESS_ID: return __host_getpid();
    case USER_ID: return __host_getuid();
    case EFFECTIVE_USER_ID: return __host_geteuid();
    case GROUP_ID: return __host_getgid();
    default: return __host_getegid();
    }
}

int __sys_system_names(struct utsname *names) {
    char host[6][65];
    if (__host_uname(host[0]) < 0) return __host_failure();
    char *fields[] = {names->sysname, names->nodename, names->release, names->version, names->machine};
    for (size_t i = 0; i < COUNT_OF(fields); i++) strncpy(fields[i], host[i], 64)[64] = 0;
    return 0;
}

int __sys_set_alarm(unsigned seconds) { return __host_alarm(seconds); }
int __sys_niceness(void) { return __host_getpriority(PRIO_PROCESS, 0); }
int __sys_set_niceness(int niceness) { return checked(__host_setpriority(PRIO_PROCESS, 0, niceness)); }
int __sys_processors(void) { return __host_sysconf(_SC_NPROCESSORS_ONLN); }
int __sys_page_size(void) { return __host_getpagesize(); }

/* A child is the host's stream for it, or for one that has ended, twice its status plus one. */
int __sys_start_shell(const char *command, char direction, int *fd, void **child) {
    if (!direction) {
        int status = checked(__host_system(command));
        *child = (void *)(2 * (size_t)status + 1);
        return MIN(status, 0);
    }
    if (!(*child = __host_popen(command, direction == 'r' ? "r" : "w"))) return __host_failure();
    if ((*fd = __sys_duplicate(__host_fileno(*child), 3)) < 0) __host_pclose(*child);
    return MIN(*fd, 0);
}

int __sys_wait_for_child(void *child) {
    return (size_t)child % 2 ? (int)((size_t)child / 2) : checked(__host_pclose(child));
}

#else

void __sys_route_signal(int number, enum signal_action action) {}
void __sys_die_by_signal(int number) { __sys_exit(128 + number); }
int __sys_send_signal(int process, int number) { return -ESRCH; }
int __sys_identity(enum identity which) { return 1; }
int __sys_system_names(struct utsname *names) { return -ENOSYS; }
int __sys_set_alarm(unsigned seconds) { return -ENOSYS; }
int __sys_niceness(void) { return 0; }
int __sys_set_niceness(int niceness) { return -ENOSYS; }
int __sys_processors(void) { return 1; }
int __sys_page_size(void) { return PAGE_SIZE; }
int __sys_start_shell(const char *command, char direction, int *fd, void **child) { return -ENOSYS; }
int __sys_wait_for_child(void *child) { return -ECHILD; }

#endif
