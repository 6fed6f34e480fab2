/* What stat and its kin can learn and change. .NET gives no inode number, owner or device type. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INFO "System.IO.FileSystemInfo"
#define NEW_INFO "[System.Runtime]System.IO.FileSystemInfo"
#define NEW_FILE "[System.Runtime]System.IO.File"
#define SAFE_HANDLE "class Microsoft.Win32.SafeHandles.SafeFileHandle"
#define UNIX_MODE "enum [System.Runtime]System.IO.UnixFileMode"
#define ATTRIBUTES "enum System.IO.FileAttributes"
#define DATE "bits System.DateTime"

__cli_import("try new System.IO.FileInfo(utf8)") handle __net_file_info(const char *, handle *);
__cli_import("try new System.IO.DirectoryInfo(utf8)") handle __net_directory_info(const char *, handle *);
__cli_import("try instance " ATTRIBUTES " " INFO "::get_Attributes()") int __net_attributes(handle, handle *);
__cli_import("try instance void " INFO "::set_Attributes(" ATTRIBUTES ")")
void __net_set_attributes(handle, int, handle *);
__cli_import("try instance int64 System.IO.FileInfo::get_Length()") i64 __net_size(handle, handle *);
__cli_import("try instance " DATE " " INFO "::get_LastWriteTimeUtc()") i64 __net_written(handle, handle *);
__cli_import("try instance " DATE " " INFO "::get_LastAccessTimeUtc()") i64 __net_accessed(handle, handle *);
__cli_import("try instance void " INFO "::set_LastWriteTimeUtc(" DATE ")")
void __net_set_written(handle, i64, handle *);
__cli_import("try instance void " INFO "::set_LastAccessTimeUtc(" DATE ")")
void __net_set_accessed(handle, i64, handle *);
__cli_import("try instance " UNIX_MODE " " NEW_INFO "::get_UnixFileMode()") int __net_mode(handle, handle *);
__cli_import("try void " NEW_FILE "::SetUnixFileMode(utf8, " UNIX_MODE ")")
void __net_set_mode(const char *, int, handle *);
__cli_import("instance " SAFE_HANDLE " System.IO.FileStream::get_SafeFileHandle()") handle __net_descriptor(handle);
__cli_import("try " UNIX_MODE " " NEW_FILE "::GetUnixFileMode(" SAFE_HANDLE ")") int __net_open_mode(handle, handle *);
__cli_import("try void " NEW_FILE "::SetUnixFileMode(" SAFE_HANDLE ", " UNIX_MODE ")")
void __net_set_open_mode(handle, int, handle *);
__cli_import("try " DATE " " NEW_FILE "::GetLastWriteTimeUtc(" SAFE_HANDLE ")")
i64 __net_open_written(handle, handle *);
__cli_import("instance bool System.IO.Stream::get_CanSeek()") bool __net_can_seek(handle);
__cli_import("try instance int64 System.IO.Stream::get_Length()") i64 __net_length(handle, handle *);
__cli_import("try string System.IO.Path::GetFullPath(utf8)") handle __net_full_path(const char *, handle *);

#define BLOCK_SIZE 4096
#define MONO_EXECUTABLE ((int)0x80000000)

char *__absolute_path(const char *path) {
    if (*path == '/' && !is_windows()) return __duplicate(path, strlen(path));
    handle error, full = __net_full_path(path, &error);
    release(error);
    return __take_text(full);
}

/* Attributes of -1 stand for a file that is not there. */
static int open_info(const char *path, handle *info) {
    *info = NULL;
    if (!*path) return -ENOENT;
    handle error;
    *info = __net_file_info(path, &error);
    int attributes = error ? 0 : __net_attributes(*info, &error);
    if (error) return __error_of(error);
    if (attributes == -1) return -ENOENT;
    return path[strlen(path) - 1] == '/' && !(attributes & IS_DIRECTORY) ? -ENOTDIR : attributes;
}

int __attributes(const char *path) {
    handle info;
    int attributes = open_info(path, &info);
    release(info);
    return attributes;
}

/* Windows' paths have drives and backslashes, and Mono cannot read a link. */
int __sys_real_path(const char *path, char resolved[PATH_LIMIT]) {
    if (is_modern_unix()) return -ENOSYS;
    int result = __attributes(path);
    if (result < 0) return result;
    handle error, full = __net_full_path(path, &error);
    result = error ? __error_of(error) : __take_text_into(full, resolved, PATH_LIMIT);
    return MIN(result, 0);
}

/* Turns the results of open_info into those for what a link leads to. */
static int follow_link(const char *path, int attributes, handle *info) {
    if (attributes < 0 || !(attributes & IS_LINK) || !is_modern_unix()) return attributes;
    release(*info);
    *info = NULL;
    char target[PATH_LIMIT];
    int result = __resolve_path(path, target);
    return result < 0 ? result : open_info(target, info);
}

static int open_target_info(const char *path, handle *info) { return follow_link(path, open_info(path, info), info); }

/* Inode numbers are hashes (FNV-1a) of real paths. */
static u64 hash_path(const char *path) {
    u64 hash = 0xcbf29ce484222325;
    for (; *path; path++) hash = (hash ^ (u8)*path) * 0x100000001b3;
    return hash >> 1 | 1;
}

/* The last directory that was its own real path. A database asks again and again about the same few files. */
static char plain_directory[PATH_LIMIT];
static int plain_directory_lock;

static size_t directory_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && slash[1] && slash[1] != '.' ? slash - path + 1 : 0;
}

u64 __inode_of_path(const char *path, bool may_be_link) {
    size_t length = directory_length(path);
    lock(&plain_directory_lock);
    bool is_real = !may_be_link && length && strncmp(path, plain_directory, length) == 0 && !plain_directory[length];
    unlock(&plain_directory_lock);
    if (is_real) return hash_path(path);

    char real[PATH_LIMIT];
    if (__resolve_path(path, real) < 0) return hash_path(path);
    if (strcmp(path, real) == 0) {
        lock(&plain_directory_lock);
        ((char *)memcpy(plain_directory, path, length))[length] = 0;
        unlock(&plain_directory_lock);
    }
    return hash_path(real);
}

u64 __inode_of_file(struct file *file) {
    if (!file->inode) file->inode = file->path ? __inode_of_path(file->path, file->path_is_link) : (size_t)file;
    return file->inode;
}

static struct timespec time_of(i64 date) {
    i64 ticks = date & TICKS_MASK;
    return (struct timespec){ticks / TICKS_PER_SECOND - UNIX_EPOCH_TICKS / TICKS_PER_SECOND,
                             ticks % TICKS_PER_SECOND * 100};
}

static bool is_device(const char *path) {
    return path && strncmp(path, "/dev/", 5) == 0 && strncmp(path, "/dev/shm/", 9) != 0;
}

static int describe_info(handle info, int attributes, struct stat *status) {
    handle error = NULL;
    bool is_directory = attributes & IS_DIRECTORY;
    status->st_mode = is_modern_unix() ? __net_mode(info, &error)
                                       : (attributes & IS_READ_ONLY ? 0444 : 0644) | (is_directory ? 0111 : 0);
    if (!error) status->st_size = is_directory ? BLOCK_SIZE : __net_size(info, &error);
    if (!error) status->st_mtim = time_of(__net_written(info, &error));
    if (!error) status->st_atim = time_of(__net_accessed(info, &error));
    return error ? __error_of(error) : 0;
}

static int describe_path(const char *path, bool follow, struct stat *status) {
    handle info;
    int own = open_info(path, &info), attributes = follow ? follow_link(path, own, &info) : own;
    int result = attributes < 0 ? attributes : describe_info(info, attributes, status);
    release(info);
    if (result < 0) return result;
    bool is_link = !follow && attributes & IS_LINK;
    status->st_mode |= is_link ? S_IFLNK : attributes & IS_DIRECTORY ? S_IFDIR : is_device(path) ? S_IFCHR : S_IFREG;
    status->st_ino = is_link ? hash_path(path) : __inode_of_path(path, own & IS_LINK);
    return 0;
}

static int describe_stream(struct file *file, handle stream, struct stat *status) {
    handle error = NULL;
    if (is_modern_unix()) {
        handle descriptor = __net_descriptor(stream);
        status->st_mode = __net_open_mode(descriptor, &error);
        if (!error) status->st_atim = status->st_mtim = time_of(__net_open_written(descriptor, &error));
        release(descriptor);
    } else if (!file->path || describe_path(file->path, true, status) < 0) {
        status->st_mode = 0644;
    }
    status->st_mode = (status->st_mode & ~S_IFMT) | (is_device(file->path) ? S_IFCHR : S_IFREG);
    if (!error) status->st_size = __net_length(stream, &error);
    return error ? __error_of(error) : 0;
}

static int describe_descriptor(int fd, struct stat *status) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int result = 0;
    handle stream = __file_stream(file);
    if (stream && __net_can_seek(stream)) {
        lock(&file->lock);
        result = describe_stream(file, stream, status);
        unlock(&file->lock);
    } else {
        status->st_mode = (__sys_is_terminal(fd) ? S_IFCHR : S_IFIFO) | 0600;
    }
    status->st_ino = __inode_of_file(file);
    release(stream);
    __put_file(file);
    return result;
}

int __sys_stat(int fd, const char *path, bool follow, struct stat *status) {
    /* These are links whose targets, for pipes, have no name. */
    static const char *const standard_paths[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t i = 0; path && follow && i < COUNT_OF(standard_paths); i++)
        if (strcmp(path, standard_paths[i]) == 0) return __sys_stat(i, NULL, true, status);

    *status = (struct stat){.st_dev = 1, .st_nlink = 1, .st_blksize = BLOCK_SIZE};
    int result = path ? describe_path(path, follow, status) : describe_descriptor(fd, status);
    status->st_uid = __sys_identity(EFFECTIVE_USER_ID);
    status->st_gid = __sys_identity(EFFECTIVE_GROUP_ID);
    status->st_ctim = status->st_mtim;
    status->st_blocks = (status->st_size + BLOCK_SIZE - 1) / BLOCK_SIZE * (BLOCK_SIZE / 512);
    return result;
}

/* Opening the file would be the true test, but closing it again would drop its record locks. */
int __sys_access(const char *path, int wanted) {
    handle info, error = NULL;
    int attributes = open_target_info(path, &info), mode = 0777;
    if (attributes >= 0 && wanted & (R_OK | X_OK) && is_modern_unix()) mode = __net_mode(info, &error);
    release(info);
    if (error || attributes < 0) return error ? __error_of(error) : attributes;
    if (wanted & X_OK && !(mode & 0111)) return -EACCES;
    bool is_refused = (wanted & R_OK && !(mode & 0444)) || (wanted & W_OK && attributes & IS_READ_ONLY);
    return is_refused && __sys_identity(EFFECTIVE_USER_ID) != 0 ? -EACCES : 0;
}

/* Without Unix modes there is the owner's right to write, and on Mono a bit of its own that grants execution. */
static int attributes_for(unsigned mode) {
    return (mode & S_IWUSR ? 0 : IS_READ_ONLY) | (mode & S_IXUSR && !is_modern() ? MONO_EXECUTABLE : 0);
}

static int set_mode_of_path(const char *path, unsigned mode) {
    handle info, error = NULL;
    int attributes = open_info(path, &info);
    if (attributes >= 0 && is_modern_unix())
        __net_set_mode(path, mode & 07777, &error);
    else if (attributes >= 0)
        __net_set_attributes(info, (attributes & ~IS_READ_ONLY) | attributes_for(mode), &error);
    release(info);
    return attributes < 0 ? attributes : __error_of(error);
}

int __sys_set_mode(int fd, const char *path, unsigned mode) {
    if (path) return set_mode_of_path(path, mode);
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int result = -EINVAL;
    handle error, stream = is_modern_unix() ? __file_stream(file) : NULL;
    if (stream) {
        handle descriptor = __net_descriptor(stream);
        __net_set_open_mode(descriptor, mode & 07777, &error);
        release(descriptor);
        release(stream);
        result = __error_of(error);
    } else if (file->path) {
        result = set_mode_of_path(file->path, mode);
    }
    __put_file(file);
    return result;
}

int __sys_set_owner(int fd, const char *path, unsigned user, unsigned group) { return -EPERM; }

static i64 date_of(struct timespec time) {
    i64 ticks =
        time.tv_nsec == UTIME_NOW ? __sys_real_time() / 100 : time.tv_sec * TICKS_PER_SECOND + time.tv_nsec / 100;
    return (ticks + UNIX_EPOCH_TICKS) | KIND_UTC;
}

static int set_times_of_path(const char *path, const struct timespec *times) {
    handle info, error = NULL;
    int attributes = open_target_info(path, &info);
    if (attributes >= 0 && attributes & IS_DIRECTORY) {
        release(info);
        info = __net_directory_info(path, &error);
    }
    if (attributes >= 0 && !error && times[0].tv_nsec != UTIME_OMIT)
        __net_set_accessed(info, date_of(times[0]), &error);
    if (attributes >= 0 && !error && times[1].tv_nsec != UTIME_OMIT) __net_set_written(info, date_of(times[1]), &error);
    release(info);
    return attributes < 0 ? attributes : __error_of(error);
}

int __sys_set_times(int fd, const char *path, const struct timespec *times) {
    if (path) return set_times_of_path(path, times);
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int result = file->path ? set_times_of_path(file->path, times) : -EINVAL;
    __put_file(file);
    return result;
}
