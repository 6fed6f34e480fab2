/* The process, its user and its children. */
#include "stdio/stream.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

pid_t getpid(void) { return __sys_identity(PROCESS_ID); }
uid_t getuid(void) { return __sys_identity(USER_ID); }
uid_t geteuid(void) { return __sys_identity(EFFECTIVE_USER_ID); }
gid_t getgid(void) { return __sys_identity(GROUP_ID); }
gid_t getegid(void) { return __sys_identity(EFFECTIVE_GROUP_ID); }
int getpagesize(void) { return __sys_page_size(); }
int uname(struct utsname *names) { return posix_result(__sys_system_names(names)); }
int getentropy(void *buffer, size_t size) { return size > 256 ? fail(EIO) : posix_result(__sys_random(buffer, size)); }

int gethostname(char *buffer, size_t size) {
    struct utsname names;
    if (posix_result(__sys_system_names(&names)) < 0) return -1;
    strncpy(buffer, names.nodename, size);
    return strlen(names.nodename) < size ? 0 : fail(ENAMETOOLONG);
}

long sysconf(int name) {
    switch (name) {
    case _SC_CLK_TCK: return CLOCK_TICKS_PER_SECOND;
    case _SC_OPEN_MAX: return OPEN_LIMIT;
    case _SC_PAGESIZE: return __sys_page_size();
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN: return __sys_processors();
    default: return fail(EINVAL);
    }
}

/* Limits: those that this library promises. They cannot be changed. */

static rlim_t limit_of(int resource) {
    return resource == RLIMIT_NOFILE ? OPEN_LIMIT : resource == RLIMIT_STACK ? LEAST_STACK_SIZE : RLIM_INFINITY;
}

int getrlimit(int resource, struct rlimit *limit) {
    if ((unsigned)resource > RLIMIT_AS) return fail(EINVAL);
    limit->rlim_cur = limit->rlim_max = limit_of(resource);
    return 0;
}

int setrlimit(int resource, const struct rlimit *limit) {
    if ((unsigned)resource > RLIMIT_AS || limit->rlim_cur > limit->rlim_max) return fail(EINVAL);
    return limit->rlim_cur == limit_of(resource) && limit->rlim_max == limit_of(resource) ? 0 : fail(EPERM);
}

static bool is_this_process(int kind, id_t id) {
    return kind == PRIO_PROCESS && (id == 0 || id == (id_t)__sys_identity(PROCESS_ID));
}

int getpriority(int kind, id_t id) { return is_this_process(kind, id) ? __sys_niceness() : fail(EINVAL); }

int setpriority(int kind, id_t id, int niceness) {
    return is_this_process(kind, id) ? posix_result(__sys_set_niceness(niceness)) : fail(EINVAL);
}

/* Users, from /etc/passwd */

static struct passwd *find_user(const char *name, uid_t id) {
    static char *text;
    static struct passwd user;
    free(text);
    for (char *at = text = __sys_read_text("/etc/passwd"); at && *at;) {
        char *fields[7];
        bool is_line_over = false;
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            fields[i] = is_line_over ? "" : at;
            if (is_line_over) continue;
            while (*at && *at != '\n' && (*at != ':' || i + 1 == COUNT_OF(fields))) at++;
            is_line_over = *at != ':';
            if (*at) *at++ = 0;
        }
        uid_t uid = atoll(fields[2]);
        user = (struct passwd){fields[0], fields[1], uid, atoll(fields[3]), fields[4], fields[5], fields[6]};
        if (is_digit(*fields[2]) && (name ? strcmp(user.pw_name, name) == 0 : uid == id)) return &user;
    }
    return NULL;
}

struct passwd *getpwuid(uid_t id) { return find_user(NULL, id); }
struct passwd *getpwnam(const char *name) { return find_user(name, 0); }

/* Children */

int system(const char *command) {
    void *child;
    int result = __sys_start_shell(command ? command : "exit 0", 0, NULL, &child);
    if (result == 0) result = __sys_wait_for_child(child);
    return command ? posix_result(result) : result == 0;
}

FILE *popen(const char *command, const char *mode) {
    if (*mode != 'r' && *mode != 'w') return fail_null(EINVAL);
    int fd;
    void *child;
    if (posix_result(__sys_start_shell(command, *mode, &fd, &child)) < 0) return NULL;
    FILE *stream = __new_stream(fd, *mode == 'r' ? O_RDONLY : O_WRONLY, NULL, child);
    if (stream) return stream;
    __sys_close(fd);
    __sys_wait_for_child(child);
    return NULL;
}

int pclose(FILE *stream) {
    void *child = stream->device ? NULL : stream->cookie;
    fclose(stream);
    return child ? posix_result(__sys_wait_for_child(child)) : fail(ECHILD);
}

/* Loading code */

static _Thread_local bool has_loader_error;

static void *refuse_to_load(void) {
    has_loader_error = true;
    return NULL;
}

void *dlopen(const char *path, int flags) { return refuse_to_load(); }
void *dlsym(void *library, const char *name) { return refuse_to_load(); }
int dlclose(void *library) { return !refuse_to_load(); }

char *dlerror(void) {
    bool had_error = has_loader_error;
    has_loader_error = false;
    return had_error ? "dynamic loading is not supported" : NULL;
}
