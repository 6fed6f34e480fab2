/* File descriptors are the host's own. */
#include "sys/host/host.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#define LARGEST_TRANSFER (1 << 30)

/* open and fcntl are variadic. WebAssembly passes such an argument by address; PowerPC64 wants stack room for it,
 * which a caller gives only to a function of nine arguments or more. */
#ifdef __wasi__
#define VARIADIC const size_t *
#define PASS(value) &(size_t){value}
#else
#define VARIADIC size_t, size_t, size_t, size_t, size_t, size_t, size_t
#define PASS(value) (size_t)(value), 0, 0, 0, 0, 0, 0
#endif

HOST_AS("open" LARGE, int, open, (const char *, int, VARIADIC));
HOST_AS("fcntl" LARGE, int, fcntl, (int, int, VARIADIC));
HOST(int, close, (int));
HOST(int, isatty, (int));
HOST(int, dup2, (int, int));

HOST(ptrdiff_t, read, (int, void *, size_t));
HOST(ptrdiff_t, write, (int, const void *, size_t));
HOST_AS("pread" LARGE, ptrdiff_t, pread, (int, void *, size_t, i64));
HOST_AS("pwrite" LARGE, ptrdiff_t, pwrite, (int, const void *, size_t, i64));
HOST_AS("lseek" LARGE, i64, lseek, (int, i64, int));
HOST_AS("ftruncate" LARGE, int, ftruncate, (int, i64));
HOST(int, fsync, (int));
HOST(int, poll, (struct pollfd *, unsigned long, int));
HOST(int, pipe, (int *));
HOST_AS("mmap" LARGE, void *, mmap, (void *, size_t, int, int, int, i64));
HOST(int, munmap, (void *, size_t));
HOST(int, msync, (void *, size_t, int));

static const struct {
    int ours, theirs;
} open_flags[] = {
    {O_APPEND, H_APPEND}, {O_CREAT, H_CREAT},       {O_TRUNC, H_TRUNC},       {O_EXCL, H_EXCL},
    {O_SYNC, H_SYNC},     {O_NONBLOCK, H_NONBLOCK}, {O_NOFOLLOW, H_NOFOLLOW}, {O_DIRECTORY, H_DIRECTORY},
};

int __sys_open(const char *path, int flags, unsigned mode) {
    int access = flags & O_ACCMODE;
#ifdef __wasi__
    access = (access != O_WRONLY ? H_READ : 0) | (access != O_RDONLY ? H_WRITE : 0);
#endif
    int host_flags = access | H_ALWAYS;
    for (size_t i = 0; i < COUNT_OF(open_flags); i++)
        if (flags & open_flags[i].ours) host_flags |= open_flags[i].theirs;
    return checked(__host_open(path, host_flags, PASS(mode)));
}

int __sys_close(int fd) { return checked(__host_close(fd)); }
i64 __sys_seek(int fd, i64 offset, int whence) { return checked(__host_lseek(fd, offset, whence)); }
bool __sys_is_terminal(int fd) { return __host_isatty(fd) != 0; }
int __sys_sync(int fd) { return checked(__host_fsync(fd)); }
int __sys_truncate(int fd, i64 size) { return checked(__host_ftruncate(fd, size)); }

i64 __sys_read(int fd, void *buffer, size_t size, i64 offset) {
    size = MIN(size, LARGEST_TRANSFER);
    return checked(offset == AT_POSITION ? __host_read(fd, buffer, size) : __host_pread(fd, buffer, size, offset));
}

i64 __sys_write(int fd, const void *buffer, size_t size, i64 offset) {
    size = MIN(size, LARGEST_TRANSFER);
    return checked(offset == AT_POSITION ? __host_write(fd, buffer, size) : __host_pwrite(fd, buffer, size, offset));
}

int __sys_open_flags(int fd) {
    int flags = __host_fcntl(fd, F_GETFL, PASS(0)), access = flags & O_ACCMODE;
#ifdef __wasi__
    access = !(flags & H_WRITE) ? O_RDONLY : flags & H_READ ? O_RDWR : O_WRONLY;
#endif
    if (flags < 0) return __host_failure();
    return access | (flags & H_APPEND ? O_APPEND : 0) | (flags & H_NONBLOCK ? O_NONBLOCK : 0);
}

int __sys_set_open_flags(int fd, int flags) {
    int host_flags = (flags & O_APPEND ? H_APPEND : 0) | (flags & O_NONBLOCK ? H_NONBLOCK : 0);
    return checked(__host_fcntl(fd, F_SETFL, PASS(host_flags)));
}

#ifdef __linux__

/* Children inherit the standard descriptors and no others. */
static int keep_private(int fd) {
    if (fd > 2) __host_fcntl(fd, F_SETFD, PASS(FD_CLOEXEC));
    return fd;
}

int __sys_duplicate(int fd, int lowest) { return keep_private(checked(__host_fcntl(fd, F_DUPFD, PASS(lowest)))); }
int __sys_duplicate_to(int fd, int target) { return keep_private(checked(__host_dup2(fd, target))); }

int __sys_pipe(int fds[2]) {
    if (__host_pipe(fds) < 0) return __host_failure();
    keep_private(fds[0]);
    keep_private(fds[1]);
    return 0;
}

int __sys_poll(struct pollfd *entries, size_t count, int timeout) {
    return checked(__host_poll(entries, count, timeout));
}

int __sys_record_lock(int fd, int command, struct flock *range) {
    command = command == F_GETLK ? H_GETLK : command == F_SETLK ? H_SETLK : H_SETLKW;
    return checked(__host_fcntl(fd, command, PASS(range)));
}

int __sys_map(size_t size, int protection, int flags, int fd, i64 offset, void **address) {
    if (flags & MAP_ANONYMOUS) flags = (flags & ~MAP_ANONYMOUS) | H_MAP_ANONYMOUS;
    *address = __host_mmap(NULL, size, protection, flags, fd, offset);
    return *address == MAP_FAILED ? __host_failure() : 0;
}

int __sys_unmap(void *address, size_t size) { return checked(__host_munmap(address, size)); }
int __sys_sync_map(void *address, size_t size) { return checked(__host_msync(address, size, MS_SYNC)); }

#else

int __sys_duplicate(int fd, int lowest) { return -ENOSYS; }
int __sys_duplicate_to(int fd, int target) { return -ENOSYS; }
int __sys_pipe(int fds[2]) { return -ENOSYS; }
int __sys_poll(struct pollfd *entries, size_t count, int timeout) { return -ENOSYS; }
int __sys_record_lock(int fd, int command, struct flock *range) { return -ENOLCK; }
int __sys_map(size_t size, int protection, int flags, int fd, i64 offset, void **address) { return -ENODEV; }
int __sys_unmap(void *address, size_t size) { return -EINVAL; }
int __sys_sync_map(void *address, size_t size) { return -ENOMEM; }

#endif
