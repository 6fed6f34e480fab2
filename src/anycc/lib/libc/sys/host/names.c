/* Paths, attributes and directories. */
#include "sys/host/host.h"
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

HOST(int, access, (const char *, int));
HOST(int, unlink, (const char *));
HOST(int, rename, (const char *, const char *));
HOST(int, rmdir, (const char *));
HOST(int, chdir, (const char *));
HOST(char *, getcwd, (char *, size_t));
HOST(int, mkdir, (const char *, unsigned));
HOST(int, symlink, (const char *, const char *));
HOST(ptrdiff_t, readlink, (const char *, char *, size_t));
HOST(int, chmod, (const char *, unsigned));
HOST(int, fchmod, (int, unsigned));
HOST(int, chown, (const char *, unsigned, unsigned));
HOST(int, fchown, (int, unsigned, unsigned));
HOST(unsigned, umask, (unsigned));
HOST(int, utimensat, (int, const char *, const struct host_time *, int));
HOST(int, futimens, (int, const struct host_time *));
HOST(int, closedir, (void *));
HOST_AS("readdir" LARGE, char *, readdir, (void *));
HOST(void *, opendir, (const char *));

int __sys_access(const char *path, int mode) { return checked(__host_access(path, mode)); }
int __sys_unlink(const char *path) { return checked(__host_unlink(path)); }
int __sys_rename(const char *from, const char *to) { return checked(__host_rename(from, to)); }
int __sys_make_directory(const char *path, unsigned mode) { return checked(__host_mkdir(path, mode)); }
int __sys_remove_directory(const char *path) { return checked(__host_rmdir(path)); }
int __sys_change_directory(const char *path) { return checked(__host_chdir(path)); }
int __sys_current_directory(char buffer[PATH_LIMIT]) {
    return __host_getcwd(buffer, PATH_LIMIT) ? 0 : __host_failure();
}
int __sys_real_path(const char *path, char resolved[PATH_LIMIT]) { return -ENOSYS; }

char *__sys_read_text(const char *path) {
    int fd = __sys_open(path, O_RDONLY, 0);
    i64 size = fd < 0 ? -1 : __sys_seek(fd, 0, SEEK_END);
    char *text = size < 0 ? NULL : calloc(size + 1, 1);
    if (text) __sys_read(fd, text, size, 0);
    if (fd >= 0) __sys_close(fd);
    return text;
}

const char *__sys_temporary_directory(void) {
    const char *path = getenv("TMPDIR");
    return path && *path ? path : "/tmp";
}

int __sys_open_listing(const char *path, void **listing) {
    return (*listing = __host_opendir(path)) ? 0 : __host_failure();
}

/* The host's entry starts with the inode number, and has the type just before the name. */
int __sys_next_name(void *listing, struct dirent *entry) {
    __clear_host_errno();
    const char *host = __host_readdir(listing);
    if (!host) return __host_failure();
    if (strlen(host + NAME_OFFSET) >= sizeof entry->d_name) return -ENAMETOOLONG;
    memcpy(&entry->d_ino, host, sizeof entry->d_ino);
    strcpy(entry->d_name, host + NAME_OFFSET);
    entry->d_type = host[NAME_OFFSET - 1];
#ifdef __wasi__
    static const u8 types[] = {DT_UNKNOWN, DT_BLK, DT_CHR, DT_DIR, DT_REG, DT_SOCK, DT_SOCK, DT_LNK};
    entry->d_type = entry->d_type < COUNT_OF(types) ? types[entry->d_type] : DT_UNKNOWN;
#endif
    return 1;
}

void __sys_close_listing(void *listing) { __host_closedir(listing); }

int __sys_make_link(const char *target, const char *path) { return checked(__host_symlink(target, path)); }
int __sys_read_link(const char *path, char *to, size_t size) { return checked(__host_readlink(path, to, size)); }

int __sys_set_times(int fd, const char *path, const struct timespec *times) {
    struct host_time host[2];
    for (int i = 0; i < 2; i++) {
        host[i] = (struct host_time){times[i].tv_sec, times[i].tv_nsec};
#ifdef __wasi__
        if (times[i].tv_nsec >= UTIME_OMIT) host[i].nanoseconds -= 1 << 30;
#endif
    }
    return checked(path ? __host_utimensat(H_AT_FDCWD, path, host, 0) : __host_futimens(fd, host));
}

#ifdef __linux__

unsigned __sys_set_umask(unsigned mask) { return __host_umask(mask) & 0777; }

int __sys_set_mode(int fd, const char *path, unsigned mode) {
    return checked(path ? __host_chmod(path, mode) : __host_fchmod(fd, mode));
}

int __sys_set_owner(int fd, const char *path, unsigned user, unsigned group) {
    return checked(path ? __host_chown(path, user, group) : __host_fchown(fd, user, group));
}

#else

unsigned __sys_set_umask(unsigned mask) { return 0; }
int __sys_set_mode(int fd, const char *path, unsigned mode) { return -ENOSYS; }
int __sys_set_owner(int fd, const char *path, unsigned user, unsigned group) { return -ENOSYS; }

#endif

#ifdef __linux__

/* Unlike struct stat, this has one layout on every processor. */
struct host_status {
    u32 mask, block_size;
    u64 attributes;
    u32 links, user, group;
    u16 mode, unused;
    u64 inode, size, blocks, attributes_mask;
    struct {
        i64 seconds;
        u32 nanoseconds, unused;
    } accessed, born, changed, modified;
    u32 special_major, special_minor, device_major, device_minor;
    u64 spare[14];
};

enum { NO_FOLLOW = 0x100, EMPTY_PATH = 0x1000, BASIC_FIELDS = 0x7ff };

HOST(int, statx, (int, const char *, int, unsigned, struct host_status *));

#define DEVICE(host) ((u64)host.device_major << 32 | host.device_minor)

static int get_status(int fd, const char *path, bool follow, struct host_status *host) {
    if (!path) return __host_statx(MAX(fd, -1), "", EMPTY_PATH, BASIC_FIELDS, host);
    return __host_statx(H_AT_FDCWD, path, follow ? 0 : NO_FOLLOW, BASIC_FIELDS, host);
}

#else

struct host_status {
    u64 device, inode, links;
    u32 mode, user, group;
    u64 special, size, block_size, blocks;
    struct {
        i64 seconds;
        long nanoseconds;
    } accessed, modified, changed;
    i64 spare[3];
};

HOST_AS("stat" LARGE, int, stat, (const char *, struct host_status *));
HOST_AS("lstat" LARGE, int, lstat, (const char *, struct host_status *));
HOST_AS("fstat" LARGE, int, fstat, (int, struct host_status *));

#define DEVICE(host) host.device

static int get_status(int fd, const char *path, bool follow, struct host_status *host) {
    return !path ? __host_fstat(fd, host) : follow ? __host_stat(path, host) : __host_lstat(path, host);
}

#endif

#define TIME(time) {time.seconds, time.nanoseconds}

int __sys_stat(int fd, const char *path, bool follow, struct stat *status) {
    struct host_status host;
    if (get_status(fd, path, follow, &host) < 0) return __host_failure();
    *status = (struct stat){
        .st_dev = DEVICE(host), .st_ino = host.inode, .st_nlink = host.links, .st_mode = host.mode,
        .st_uid = host.user, .st_gid = host.group,
        .st_size = host.size, .st_blksize = PAGE_SIZE, .st_blocks = (host.size + 511) / 512,
        .st_atim = TIME(host.accessed), .st_mtim = TIME(host.modified), .st_ctim = TIME(host.changed),
    };
    return 0;
}
