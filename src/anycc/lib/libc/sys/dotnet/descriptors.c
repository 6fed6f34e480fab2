/* File descriptors over System.IO.Stream. */
#include "sys/dotnet/streams.h"
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

#define OPTIONS "[System.Runtime]System.IO.FileStreamOptions"
#define PIPES "[System.Core]System.IO.Pipes."
#define SAFE_PIPE "class [System.Core]Microsoft.Win32.SafeHandles.SafePipeHandle"

__cli_import("try new " FILE_STREAM "(utf8, enum System.IO.FileMode, " ACCESS ", enum System.IO.FileShare, int32, "
             "enum System.IO.FileOptions)")
handle __net_open(const char *path, int mode, int access, int share, int buffer_size, int options, handle *);
__cli_import("try new " FILE_STREAM "(utf8, class " OPTIONS ")") handle __net_open_with(const char *, handle, handle *);
__cli_import("new " OPTIONS "()") handle __net_new_options(void);
__cli_import("instance void " OPTIONS "::set_Mode(enum System.IO.FileMode)") void __net_choose_mode(handle, int);
__cli_import("instance void " OPTIONS "::set_Access(" ACCESS ")") void __net_choose_access(handle, int);
__cli_import("instance void " OPTIONS "::set_Share(enum System.IO.FileShare)") void __net_choose_share(handle, int);
__cli_import("instance void " OPTIONS "::set_Options(enum System.IO.FileOptions)") void __net_choose_more(handle, int);
__cli_import("instance void " OPTIONS "::set_BufferSize(int32)") void __net_choose_buffer(handle, int);
__cli_import("instance void " OPTIONS "::set_UnixCreateMode(bits System.Nullable`1<enum "
             "[System.Runtime]System.IO.UnixFileMode>)")
void __net_choose_permissions(handle, u64);
__cli_import("try instance void " STREAM "::Write(readonlyspan<uint8>)")
void __net_write_span(handle, const void *, int, handle *);
__cli_import("try instance int32 " STREAM "::Read(uint8[], int32, int32)")
int __net_read_array(handle, handle, int, int, handle *);
__cli_import("try instance void " STREAM "::Write(uint8[], int32, int32)")
void __net_write_array(handle, handle, int, int, handle *);
__cli_import("try instance void " STREAM "::Flush()") void __net_flush(handle, handle *);
__cli_import("try instance void " FILE_STREAM "::Flush(bool)") void __net_flush_to_disk(handle, bool, handle *);
__cli_import("try instance void " STREAM "::SetLength(int64)") void __net_set_length(handle, i64, handle *);
__cli_import("void System.Runtime.InteropServices.Marshal::Copy(nint, uint8[], int32, int32)")
void __net_copy_to_array(const void *, handle, int, int);
__cli_import("try new " PIPES "AnonymousPipeServerStream(enum " PIPES "PipeDirection)")
handle __net_new_pipe(int direction, handle *);
__cli_import("instance " SAFE_PIPE " " PIPES "AnonymousPipeServerStream::get_ClientSafePipeHandle()")
handle __net_other_end(handle);
__cli_import("new " PIPES "AnonymousPipeClientStream(enum " PIPES "PipeDirection, " SAFE_PIPE ")")
handle __net_open_pipe_end(int direction, handle);

enum { CREATE_NEW = 1, CREATE, OPEN, OPEN_OR_CREATE, TRUNCATE };
#define SHARE_ALL 7
#define WRITE_THROUGH ((int)0x80000000)
#define LARGEST_TRANSFER (1 << 30)
#define TEXT_STEP 4096

void (*__forget_record_locks)(struct file *);
i64 (*__read_early)(struct file *, void *, int);
typeof(__append_in_turn) *__append;

static struct file standard_files[] = {
    {.references = 1, .flags = O_RDONLY, .standard = 0},
    {.references = 1, .flags = O_WRONLY, .standard = 1},
    {.references = 1, .flags = O_WRONLY, .standard = 2},
};

/* The first three slots stand for the standard files until they are closed, which keeps the table all zeros. */
static struct file *files[OPEN_LIMIT];
static bool standard_is_closed[COUNT_OF(standard_files)];
static int table_lock;

/* The table */

INLINE struct file *file_at(int fd) {
    if ((unsigned)fd < COUNT_OF(standard_files) && !standard_is_closed[fd]) return &standard_files[fd];
    return (unsigned)fd < OPEN_LIMIT ? files[fd] : NULL;
}

static struct file *replace_file(int fd, struct file *file) {
    struct file *old = file_at(fd);
    if ((unsigned)fd < COUNT_OF(standard_files)) standard_is_closed[fd] = true;
    files[fd] = file;
    return old;
}

struct file *__get_file(int fd) {
    lock(&table_lock);
    struct file *file = file_at(fd);
    if (file) file->references++;
    unlock(&table_lock);
    return file;
}

int __close_stream(handle stream) {
    handle error = NULL;
    if (stream) __net_close(stream, &error);
    release(stream);
    return error ? __error_of(error) : 0;
}

/* The process's own standard streams stay open, as .NET code may still use them. */
static NOINLINE int destroy_file(struct file *file) {
    if (file->standard != NOT_STANDARD) return 0;
    if (__forget_record_locks) __forget_record_locks(file);
    int result = __close_stream(file->stream);
    __close_stream(file->read_view);
    release(file->transfer);
    release(file->early_read);
    free(file->path);
    free(file);
    return result;
}

int __put_file(struct file *file) {
    lock(&table_lock);
    bool is_last = --file->references == 0;
    unlock(&table_lock);
    return is_last ? destroy_file(file) : 0;
}

/* Hands the caller's reference to the first free descriptor from `fd` on. */
static int install(struct file *file, int fd) {
    lock(&table_lock);
    while (file_at(fd)) fd++;
    if (fd < OPEN_LIMIT) replace_file(fd, file);
    unlock(&table_lock);
    if (fd < OPEN_LIMIT) return fd;
    __put_file(file);
    return -EMFILE;
}

int __add_file(handle stream, int flags, char *path, bool path_is_link) {
    struct file *file = malloc(sizeof *file);
    if (!file) {
        __close_stream(stream);
        free(path);
        return -ENOMEM;
    }
    *file = (struct file){.references = 1, .flags = flags, .standard = NOT_STANDARD, .stream = stream, .path = path};
    file->path_is_link = path_is_link;
    file->can_seek = __net_can_seek(stream);
    return install(file, 0);
}

int __sys_close(int fd) {
    lock(&table_lock);
    struct file *file = file_at(fd) ? replace_file(fd, NULL) : NULL;
    unlock(&table_lock);
    return file ? __put_file(file) : -EBADF;
}

int __sys_duplicate(int fd, int lowest) {
    if ((unsigned)lowest >= OPEN_LIMIT) return -EINVAL;
    struct file *file = __get_file(fd);
    return file ? install(file, lowest) : -EBADF;
}

int __sys_duplicate_to(int fd, int target) {
    struct file *file = (unsigned)target < OPEN_LIMIT ? __get_file(fd) : NULL;
    if (!file) return -EBADF;
    lock(&table_lock);
    struct file *old = replace_file(target, file);
    unlock(&table_lock);
    if (old) __put_file(old);
    return target;
}

/* Opening */

static int access_of(int flags) { return (flags & O_ACCMODE) + 1; }

handle __open_stream(const char *path, int flags, handle *error) {
    return __net_open(path, OPEN, access_of(flags), SHARE_ALL, 1, 0, error);
}

static handle open_with_permissions(const char *path, int mode, int access, int more, unsigned bits, handle *error) {
    handle options = __net_new_options();
    __net_choose_mode(options, mode);
    __net_choose_access(options, access);
    __net_choose_share(options, SHARE_ALL);
    __net_choose_more(options, more);
    __net_choose_buffer(options, 0);
    union {
        struct {
            bool has_value;
            u32 value;
        };
        u64 bits;
    } nullable = {{true, bits}};
    __net_choose_permissions(options, nullable.bits);
    handle stream = __net_open_with(path, options, error);
    release(options);
    return stream;
}

/* The first exception costs milliseconds, so the everyday failures are found by looking first. */
static int foresee_failure(const char *path, int flags, int attributes) {
    if (attributes == -ENOENT) {
        int parent = __check_parent(path);
        return parent || flags & O_CREAT ? parent : -ENOENT;
    }
    if (attributes < 0) return attributes;
    if (flags & O_CREAT && flags & O_EXCL) return -EEXIST;
    if (attributes & IS_LINK && flags & O_NOFOLLOW) return -ELOOP;
    if (attributes & IS_DIRECTORY) return -EISDIR;
    return flags & O_DIRECTORY ? -ENOTDIR : 0;
}

int __sys_open(const char *path, int flags, unsigned permissions) {
    if ((flags & O_ACCMODE) == O_ACCMODE) return -EINVAL;
    int attributes = __attributes(path), failure = foresee_failure(path, flags, attributes);
    if (failure) return failure;

    int mode = !(flags & O_CREAT) ? (flags & O_TRUNC ? TRUNCATE : OPEN)
               : flags & O_EXCL   ? CREATE_NEW
               : flags & O_TRUNC  ? CREATE
                                  : OPEN_OR_CREATE;
    int access = access_of(flags) | (mode == OPEN || mode == OPEN_OR_CREATE ? 0 : WRITE);
    int more = (flags & O_SYNC) == O_SYNC ? WRITE_THROUGH : 0;
    permissions = flags & O_CREAT ? __mode_to_create(permissions) : 0666;
    handle error, stream = permissions != 0666 && is_modern_unix()
                               ? open_with_permissions(path, mode, access, more, permissions, &error)
                               : __net_open(path, mode, access, SHARE_ALL, 1, more, &error);
    if (error) return __error_of(error);
    __append = __append_in_turn;
    bool is_link = attributes >= 0 && attributes & IS_LINK;
    return __add_file(stream, flags & (O_ACCMODE | O_APPEND | O_SYNC), __absolute_path(path), is_link);
}

int __sys_pipe(int fds[2]) {
    handle error, writer = __net_new_pipe(WRITE, &error);
    if (error) return __error_of(error);
    handle end = __net_other_end(writer), reader = __net_open_pipe_end(READ, end);
    release(end);
    fds[0] = __add_file(reader, O_RDONLY, NULL, false);
    fds[1] = __add_file(writer, O_WRONLY, NULL, false);
    int result = MIN(fds[0], fds[1]);
    if (result >= 0) return 0;
    __sys_close(MAX(fds[0], fds[1]));
    return result;
}

/* Reading and writing */

static NOINLINE int transfer_by_array(struct file *file, void *bytes, int size, bool writes, handle *error) {
    if (!file->transfer) file->transfer = __net_new_bytes(TRANSFER_SIZE);
    for (int done = 0;;) {
        int wanted = MIN(size - done, TRANSFER_SIZE), count = wanted;
        if (writes) {
            __net_copy_to_array((char *)bytes + done, file->transfer, 0, count);
            __net_write_array(file->stream, file->transfer, 0, count, error);
            if (!*error) __net_flush(file->stream, error);
        } else {
            count = __net_read_array(file->stream, file->transfer, 0, wanted, error);
            __net_copy_from_array(file->transfer, 0, (char *)bytes + done, count);
        }
        done += count;
        if (*error || done == size || (!writes && (count < wanted || !file->can_seek))) return done;
    }
}

i64 __transfer_locked(struct file *file, void *bytes, int size, i64 offset, bool writes) {
    if ((file->flags & O_ACCMODE) == (writes ? O_RDONLY : O_WRONLY)) return -EBADF;
    if (!file->can_seek && offset != AT_POSITION) return -ESPIPE;
    if (size == 0) return 0;
    if (!file->stream) __connect_standard(file);
    if (!writes && __read_early && !file->can_seek && (file->early_read || file->flags & O_NONBLOCK))
        return __read_early(file, bytes, size);

    handle error = NULL;
    i64 start = offset == AT_POSITION ? file->position : offset;
    if (file->can_seek) {
        bool appends = writes && file->flags & O_APPEND;
        start = __net_seek(file->stream, appends ? 0 : start, appends ? SEEK_END : SEEK_SET, &error);
        if (error) return __error_of(error);
    }
    if (!is_modern())
        size = transfer_by_array(file, bytes, size, writes, &error);
    else if (writes)
        __net_write_span(file->stream, bytes, size, &error);
    else
        size = __net_read_span(file->stream, bytes, size, &error);
    if (error) return __error_of(error);
    if (offset == AT_POSITION) file->position = start + size;
    return size;
}

static i64 transfer(int fd, void *bytes, size_t size, i64 offset, bool writes) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    lock(&file->lock);
    size = MIN(size, LARGEST_TRANSFER);
    i64 result = writes && file->can_seek && file->flags & O_APPEND
                     ? __append(file, bytes, size, offset)
                     : __transfer_locked(file, bytes, size, offset, writes);
    unlock(&file->lock);
    __put_file(file);
    /* .NET ignores the signal that would end a C program here. */
    if (result == -EPIPE && __is_program) raise(SIGPIPE);
    return result;
}

i64 __sys_read(int fd, void *buffer, size_t size, i64 offset) { return transfer(fd, buffer, size, offset, false); }

i64 __sys_write(int fd, const void *buffer, size_t size, i64 offset) {
    return transfer(fd, (void *)buffer, size, offset, true);
}

/* Without a descriptor, as the record locks call this while they hold a file. Files under /proc state no length. */
char *__sys_read_text(const char *path) {
    if (__attributes(path) < 0) return NULL;
    handle error;
    struct file file = {.flags = O_RDONLY, .stream = __open_stream(path, O_RDONLY, &error)};
    char *text = NULL;
    i64 length = 0, count = error ? __error_of(error) : 1;
    while (count > 0) {
        char *longer = realloc(text, length + TEXT_STEP);
        if (longer) text = longer;
        count = longer ? __transfer_locked(&file, text + length, TEXT_STEP, AT_POSITION, false) : -ENOMEM;
        length += count;
    }
    __close_stream(file.stream);
    release(file.transfer);
    if (count < 0) {
        free(text);
        return NULL;
    }
    text[length] = 0;
    return text;
}

static i64 seek_locked(struct file *file, i64 offset, int whence) {
    if (whence < SEEK_SET || whence > SEEK_END) return -EINVAL;
    if (file->standard != NOT_STANDARD) return __seek_standard(file, offset, whence);
    if (!file->can_seek) return -ESPIPE;
    handle error = NULL;
    i64 base = whence == SEEK_END ? __net_seek(file->stream, 0, SEEK_END, &error) : whence ? file->position : 0;
    if (error) return __error_of(error);
    if (__builtin_add_overflow(base, offset, &offset) || offset < 0) return -EINVAL;
    return file->position = offset;
}

i64 __sys_seek(int fd, i64 offset, int whence) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    lock(&file->lock);
    i64 result = seek_locked(file, offset, whence);
    unlock(&file->lock);
    __put_file(file);
    return result;
}

int __sys_open_flags(int fd) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int flags = file->flags;
    __put_file(file);
    return flags;
}

/* Sets the length, or with a negative one flushes to the disk. */
static int change_storage(int fd, i64 length) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    lock(&file->lock);
    handle error = NULL, stream = __file_stream(file);
    bool is_possible = stream && __net_can_seek(stream) && (length < 0 || (file->flags & O_ACCMODE) != O_RDONLY);
    if (is_possible && length < 0) __net_flush_to_disk(stream, true, &error);
    if (is_possible && length >= 0) __net_set_length(stream, length, &error);
    release(stream);
    unlock(&file->lock);
    __put_file(file);
    return !is_possible ? -EINVAL : error ? __error_of(error) : 0;
}

int __sys_sync(int fd) { return change_storage(fd, -1); }
int __sys_truncate(int fd, i64 size) { return size < 0 ? -EINVAL : change_storage(fd, size); }
