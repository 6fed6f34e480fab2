/* POSIX's calls on descriptors and paths, and ISO C's remove and rename. */
#include "sys/sys.h"
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>
#include <utime.h>

#define NO_DESCRIPTOR (-1)

/* Descriptors */

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    unsigned mode = flags & O_CREAT ? va_arg(rest, unsigned) : 0;
    va_end(rest);
    return posix_result(__sys_open(path, flags, mode));
}

int creat(const char *path, mode_t mode) { return posix_result(__sys_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode)); }
int close(int fd) { return posix_result(__sys_close(fd)); }
ssize_t read(int fd, void *to, size_t size) { return posix_result(__sys_read(fd, to, size, AT_POSITION)); }
ssize_t write(int fd, const void *from, size_t size) { return posix_result(__sys_write(fd, from, size, AT_POSITION)); }

ssize_t pread(int fd, void *to, size_t size, off_t offset) {
    return offset < 0 ? fail(EINVAL) : posix_result(__sys_read(fd, to, size, offset));
}

ssize_t pwrite(int fd, const void *from, size_t size, off_t offset) {
    return offset < 0 ? fail(EINVAL) : posix_result(__sys_write(fd, from, size, offset));
}

static ssize_t transfer_parts(int fd, const struct iovec *parts, int count, bool writes) {
    ssize_t total = 0;
    for (const struct iovec *part = parts; part < parts + count; part++) {
        i64 moved = writes ? __sys_write(fd, part->iov_base, part->iov_len, AT_POSITION)
                           : __sys_read(fd, part->iov_base, part->iov_len, AT_POSITION);
        if (moved < 0) return total ? total : posix_result(moved);
        total += moved;
        if ((size_t)moved < part->iov_len) break;
    }
    return total;
}

ssize_t readv(int fd, const struct iovec *parts, int count) { return transfer_parts(fd, parts, count, false); }
ssize_t writev(int fd, const struct iovec *parts, int count) { return transfer_parts(fd, parts, count, true); }
off_t lseek(int fd, off_t offset, int whence) { return posix_result(__sys_seek(fd, offset, whence)); }
int dup(int fd) { return posix_result(__sys_duplicate(fd, 0)); }
int dup2(int fd, int target) { return posix_result(__sys_duplicate_to(fd, target)); }
int pipe(int fds[2]) { return posix_result(__sys_pipe(fds)); }
int fsync(int fd) { return posix_result(__sys_sync(fd)); }
int fdatasync(int fd) { return posix_result(__sys_sync(fd)); }
int ftruncate(int fd, off_t size) { return posix_result(__sys_truncate(fd, size)); }

static int refuse_as_no_terminal(int fd) { return fail(__sys_open_flags(fd) < 0 ? EBADF : ENOTTY); }

int isatty(int fd) { return __sys_is_terminal(fd) || !refuse_as_no_terminal(fd); }
int ioctl(int fd, unsigned long request, ...) { return refuse_as_no_terminal(fd); }

/* There is no exec, and children get only the standard streams, so FD_CLOEXEC holds for all the rest. */
int fcntl(int fd, int command, ...) {
    int result = __sys_open_flags(fd);
    if (result < 0) return posix_result(result);
    va_list rest;
    va_start(rest, command);
    switch (command) {
    case F_GETFL: break;
    case F_SETFL: result = __sys_set_open_flags(fd, va_arg(rest, int)); break;
    case F_GETFD: result = fd > STDERR_FILENO ? FD_CLOEXEC : 0; break;
    case F_SETFD: result = (va_arg(rest, int) & FD_CLOEXEC) == (fd > STDERR_FILENO) ? 0 : -ENOTSUP; break;
    case F_DUPFD: result = __sys_duplicate(fd, va_arg(rest, int)); break;
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW: result = __sys_record_lock(fd, command, va_arg(rest, struct flock *)); break;
    default: result = -EINVAL;
    }
    va_end(rest);
    return posix_result(result);
}

int lockf(int fd, int command, off_t length) {
    static const int requests[] = {[F_ULOCK] = F_SETLK, [F_LOCK] = F_SETLKW, [F_TLOCK] = F_SETLK, [F_TEST] = F_GETLK};
    if ((unsigned)command >= COUNT_OF(requests)) return posix_result(-EINVAL);
    struct flock range = {.l_type = command == F_ULOCK ? F_UNLCK : F_WRLCK, .l_whence = SEEK_CUR, .l_len = length};
    int result = __sys_record_lock(fd, requests[command], &range);
    return posix_result(result == 0 && command == F_TEST && range.l_type != F_UNLCK ? -EACCES : result);
}

/* Mappings */

void *mmap(void *hint, size_t size, int protection, int flags, int fd, off_t offset) {
    int sharing = flags & ~MAP_ANONYMOUS;
    bool is_valid = size && offset >= 0 && offset % PAGE_SIZE == 0 && (sharing == MAP_SHARED || sharing == MAP_PRIVATE);
    void *address;
    int result = is_valid ? __sys_map(size, protection, flags, fd, offset, &address) : -EINVAL;
    return posix_result(result) < 0 ? MAP_FAILED : address;
}

int munmap(void *address, size_t size) { return posix_result(__sys_unmap(address, size)); }
int msync(void *address, size_t size, int flags) { return posix_result(__sys_sync_map(address, size)); }

/* Attributes */

int stat(const char *path, struct stat *status) { return posix_result(__sys_stat(NO_DESCRIPTOR, path, true, status)); }
int lstat(const char *path, struct stat *status) {
    return posix_result(__sys_stat(NO_DESCRIPTOR, path, false, status));
}
int fstat(int fd, struct stat *status) { return posix_result(__sys_stat(fd, NULL, true, status)); }
int access(const char *path, int mode) { return posix_result(__sys_access(path, mode)); }
int chmod(const char *path, mode_t mode) { return posix_result(__sys_set_mode(NO_DESCRIPTOR, path, mode)); }
int fchmod(int fd, mode_t mode) { return posix_result(__sys_set_mode(fd, NULL, mode)); }
int fchown(int fd, uid_t user, gid_t group) { return posix_result(__sys_set_owner(fd, NULL, user, group)); }
mode_t umask(mode_t mask) { return __sys_set_umask(mask); }

int chown(const char *path, uid_t user, gid_t group) {
    return posix_result(__sys_set_owner(NO_DESCRIPTOR, path, user, group));
}

static int set_times(int fd, const char *path, const struct timespec *times) {
    static const struct timespec now[] = {{0, UTIME_NOW}, {0, UTIME_NOW}};
    return posix_result(__sys_set_times(fd, path, times ? times : now));
}

int futimens(int fd, const struct timespec times[2]) { return set_times(fd, NULL, times); }

int utimensat(int directory, const char *path, const struct timespec times[2], int flags) {
    if (flags || (directory != AT_FDCWD && *path != '/')) return fail(ENOTSUP);
    return set_times(NO_DESCRIPTOR, path, times);
}

int utimes(const char *path, const struct timeval times[2]) {
    struct timespec exact[2];
    for (int i = 0; times && i < 2; i++) exact[i] = (struct timespec){times[i].tv_sec, times[i].tv_usec * 1000};
    return set_times(NO_DESCRIPTOR, path, times ? exact : NULL);
}

int utime(const char *path, const struct utimbuf *times) {
    return set_times(NO_DESCRIPTOR, path, times ? (struct timespec[]){{times->actime}, {times->modtime}} : NULL);
}

int truncate(const char *path, off_t size) {
    int fd = __sys_open(path, O_WRONLY, 0);
    if (fd < 0) return posix_result(fd);
    int result = __sys_truncate(fd, size);
    __sys_close(fd);
    return posix_result(result);
}

/* Names */

int unlink(const char *path) { return posix_result(__sys_unlink(path)); }
int rename(const char *from, const char *to) { return posix_result(__sys_rename(from, to)); }
int mkdir(const char *path, mode_t mode) { return posix_result(__sys_make_directory(path, mode)); }
int rmdir(const char *path) { return posix_result(__sys_remove_directory(path)); }
int chdir(const char *path) { return posix_result(__sys_change_directory(path)); }
int symlink(const char *target, const char *path) { return posix_result(__sys_make_link(target, path)); }
ssize_t readlink(const char *path, char *to, size_t size) { return posix_result(__sys_read_link(path, to, size)); }

int remove(const char *path) {
    int result = __sys_unlink(path);
    if (result != -EISDIR && result != -EPERM) return posix_result(result);
    int second = __sys_remove_directory(path);
    return posix_result(second == -ENOTDIR ? result : second);
}
