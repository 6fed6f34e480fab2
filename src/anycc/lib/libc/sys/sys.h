/* The system layer: all that the library asks of the world. dotnet/ and host/ each implement it.
 *
 * Flags, structs and error numbers are those of this library's headers. A failure is a negated error number, and
 * errno is left alone. Times are in nanoseconds. */
#ifndef ANYCC_SYS_H
#define ANYCC_SYS_H

#include "internal.h"
#include <features.h>

struct dirent;
struct pollfd;
struct stat;
struct flock;
struct timespec;
struct utsname;

#define PAGE_SIZE 4096
#define PATH_LIMIT 4096
#define OPEN_LIMIT 4096
#define LEAST_STACK_SIZE (8 << 20)
#define CLOCK_TICKS_PER_SECOND 100

/* Memory, aligned to 8 bytes or more. NULL means that there is none. */
void *__sys_allocate(size_t size, bool zeroed);
void *__sys_reallocate(void *block, size_t size);
void __sys_free(void *block);
int __sys_map(size_t size, int protection, int flags, int fd, i64 offset, void **address);
int __sys_unmap(void *address, size_t size);
int __sys_sync_map(void *address, size_t size);

/* Descriptors. An offset of AT_POSITION uses and moves the descriptor's own. */
#define AT_POSITION (-1)
int __sys_open(const char *path, int flags, unsigned mode);
char *__sys_read_text(const char *path); /* a whole file, from malloc; or NULL */
int __sys_close(int fd);
i64 __sys_read(int fd, void *buffer, size_t size, i64 offset);
i64 __sys_write(int fd, const void *buffer, size_t size, i64 offset);
i64 __sys_seek(int fd, i64 offset, int whence);
int __sys_duplicate(int fd, int lowest);
int __sys_duplicate_to(int fd, int target);
int __sys_pipe(int fds[2]);
int __sys_open_flags(int fd);
int __sys_set_open_flags(int fd, int flags); /* O_APPEND and O_NONBLOCK */
int __sys_poll(struct pollfd *entries, size_t count, int milliseconds);
bool __sys_is_terminal(int fd);
int __sys_sync(int fd);
int __sys_truncate(int fd, i64 size);
int __sys_record_lock(int fd, int command, struct flock *range);

/* Attributes of the file at `path`, or if that is NULL of the open file `fd`. */
int __sys_stat(int fd, const char *path, bool follow, struct stat *status);
int __sys_set_mode(int fd, const char *path, unsigned mode);
int __sys_set_owner(int fd, const char *path, unsigned user, unsigned group);
int __sys_set_times(int fd, const char *path, const struct timespec *times); /* access, then modification */

/* Names */
int __sys_access(const char *path, int mode);
int __sys_unlink(const char *path);
int __sys_rename(const char *from, const char *to);
int __sys_make_directory(const char *path, unsigned mode);
int __sys_remove_directory(const char *path);
int __sys_make_link(const char *target, const char *path);
int __sys_read_link(const char *path, char *buffer, size_t size);
int __sys_change_directory(const char *path);
int __sys_current_directory(char buffer[PATH_LIMIT]);
int __sys_real_path(const char *path, char resolved[PATH_LIMIT]); /* ENOSYS: follow the links one by one */
int __sys_open_listing(const char *path, void **listing);
int __sys_next_name(void *listing, struct dirent *entry); /* 1, or 0 at the end */
void __sys_close_listing(void *listing);
unsigned __sys_set_umask(unsigned mask);
const char *__sys_temporary_directory(void);

/* This process */
enum identity { PROCESS_ID, USER_ID, EFFECTIVE_USER_ID, GROUP_ID, EFFECTIVE_GROUP_ID };
void __sys_start(char **argv);
void __sys_finish_at_unload(void);
__anycc_noreturn void __sys_exit(int status);
__anycc_noreturn void __sys_die_by_signal(int number);
enum signal_action { SIGNAL_DEFAULT, SIGNAL_DELIVER };
void __sys_route_signal(int number, enum signal_action action);
char *__sys_get_variable(const char *name); /* the text lasts for good */
char **__sys_variables(void);
void __sys_set_variable(const char *name, const char *value); /* NULL removes it */
int __sys_identity(enum identity which);
int __sys_system_names(struct utsname *names);
int __sys_send_signal(int process, int number);
int __sys_set_alarm(unsigned seconds); /* returns what was left of the last */
int __sys_niceness(void);
int __sys_set_niceness(int niceness);
int __sys_processors(void);
int __sys_page_size(void);
int __sys_random(void *buffer, size_t size);

/* Child processes. With a direction of 'r' or 'w', `*fd` becomes a pipe from or to the shell; with 0, nothing. */
int __sys_start_shell(const char *command, char direction, int *fd, void **child);
int __sys_wait_for_child(void *child); /* a status as <sys/wait.h> reads it */

/* Time */
i64 __sys_real_time(void);
i64 __sys_monotonic_time(void);
int __sys_processor_time(i64 *user, i64 *system);
void __sys_sleep(i64 duration);
bool __sys_local_offset(i64 seconds, int *offset, bool *is_summer); /* for a system without zone files */

/* Threads. __sys_wait returns at once unless `*address == expected`, and may return early; __sys_wake ends all
 * the waits on an address. A timeout of I64_MAX is none. */
int __sys_start_thread(void (*run)(void *), void *argument, size_t stack_size);
void __sys_wait(int *address, int expected, i64 timeout);
void __sys_yield(void);

#endif
