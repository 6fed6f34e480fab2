/* POSIX record locks. On Linux and FreeBSD, FileStream.Lock is fcntl's F_SETLK: for reading if the stream cannot
 * write. Elsewhere its locks cannot change type or be split, so there every request fails with ENOLCK.
 *
 * Nothing answers F_GETLK. Trying the lock does, but others can see the attempt. That misleads those who already
 * share the file, as when SQLite asks whether a journal's writer is alive; so a process that holds a lock on the file
 * reads the system's list instead. */
#include "sys/dotnet/streams.h"
#include <fcntl.h>
#include <stdlib.h>

#define SAFE_HANDLE "class Microsoft.Win32.SafeHandles.SafeFileHandle"

__cli_import("instance " SAFE_HANDLE " System.IO.FileStream::get_SafeFileHandle()") handle __net_descriptor(handle);
__cli_import("try new System.IO.FileStream(" SAFE_HANDLE ", enum System.IO.FileAccess, int32)")
handle __net_stream_over(handle, int access, int buffer_size, handle *);
__cli_import("instance nint System.Runtime.InteropServices.SafeHandle::DangerousGetHandle()")
int __net_descriptor_number(handle);

#define LONGEST_PAUSE (20 * 1000 * 1000)

/* The bytes from `start` up to `end`; an end of I64_MAX is open. */
struct held {
    struct file *file;
    i64 start, end;
    struct held *next;
};

static struct held *held_ranges;
static int ranges_lock;

static int set_lock(struct file *file, int type, i64 start, i64 end) {
    handle error = NULL, stream = file->stream;
    if (type == F_RDLCK && (file->flags & O_ACCMODE) != O_RDONLY && is_modern()) {
        if (!file->read_view) {
            handle descriptor = __net_descriptor(stream);
            file->read_view = __net_stream_over(descriptor, READ, 1, &error);
            release(descriptor);
            if (error) return __error_of(error);
        }
        stream = file->read_view;
    }
    i64 length = end == I64_MAX ? 0 : end - start;
    if (type == F_UNLCK)
        __net_unlock(stream, start, length, &error);
    else
        __net_lock(stream, start, length, &error);
    int result = error ? __error_of(error) : 0;
    return result == -EACCES ? -EAGAIN : result == -ENOTSUP ? -ENOLCK : result;
}

/* Takes a range out of the list. `*spare` is used, and cleared, if that splits an entry. */
static void remove_range(u64 inode, i64 start, i64 end, struct held **spare) {
    for (struct held **link = &held_ranges, *range; (range = *link);) {
        if (range->file->inode == inode && range->start >= start && range->end <= end) {
            *link = range->next;
            free(range);
            continue;
        }
        link = &range->next;
        if (range->file->inode != inode || range->end <= start || range->start >= end) continue;
        if (range->start < start && range->end > end) {
            **spare = (struct held){range->file, end, range->end, range->next};
            range->next = *spare;
            *spare = NULL;
        }
        if (range->start < start)
            range->end = start;
        else
            range->start = end;
    }
}

static void forget_locks(struct file *file) {
    if (!held_ranges || !file->path) return;
    u64 inode = __inode_of_file(file);
    lock(&ranges_lock);
    remove_range(inode, 0, I64_MAX, NULL);
    unlock(&ranges_lock);
}

static int change_lock(struct file *file, int type, i64 start, i64 end) {
    struct held *added = malloc(sizeof *added), *spare = malloc(sizeof *spare);
    int result = added && spare ? set_lock(file, type, start, end) : -ENOLCK;
    if (result == 0) remove_range(file->inode, start, end, &spare);
    if (result == 0 && type != F_UNLCK) {
        *added = (struct held){file, start, end, held_ranges};
        held_ranges = added;
        added = NULL;
        __forget_record_locks = forget_locks;
    }
    free(added);
    free(spare);
    return result;
}

static int probe(struct file *file, int type, i64 start, i64 end) {
    int result = set_lock(file, type, start, end);
    return result < 0 ? result : set_lock(file, F_UNLCK, start, end);
}

/* A file that is open only for reading cannot try a write lock, so it misses other readers. */
static int find_conflict_by_trying(struct file *file, struct flock *range, i64 start, i64 end) {
    int wanted = (file->flags & O_ACCMODE) == O_RDONLY ? F_RDLCK : range->l_type;
    int result = probe(file, wanted, start, end);
    if (result == 0) range->l_type = F_UNLCK;
    if (result != -EAGAIN) return result;
    bool is_shared = wanted == F_WRLCK && probe(file, F_RDLCK, start, end) == 0;
    *range = (struct flock){is_shared ? F_RDLCK : F_WRLCK, SEEK_SET, start, end == I64_MAX ? 0 : end - start, -1};
    return 0;
}

static int find_conflict(struct file *file, struct flock *range, i64 start, i64 end) {
    bool holds_lock = false;
    for (struct held *own = held_ranges; own; own = own->next) {
        if (own->file->inode != file->inode) continue;
        holds_lock = true;
        handle descriptor = __net_descriptor(own->file->stream);
        int result = __find_listed_conflict(__net_descriptor_number(descriptor), range, start, end);
        release(descriptor);
        if (result == 0) return 0;
    }
    return holds_lock ? -ENOLCK : find_conflict_by_trying(file, range, start, end);
}

static int try_command(struct file *file, int command, struct flock *range, i64 start, i64 end) {
    int access = file->flags & O_ACCMODE;
    if (!file->path || !file->can_seek || is_windows()) return -ENOLCK;
    if (command != F_GETLK && range->l_type != F_UNLCK && access == (range->l_type == F_WRLCK ? O_RDONLY : O_WRONLY))
        return -EBADF;
    __inode_of_file(file);
    lock(&ranges_lock);
    int result =
        command == F_GETLK ? find_conflict(file, range, start, end) : change_lock(file, range->l_type, start, end);
    unlock(&ranges_lock);
    return result;
}

int __sys_record_lock(int fd, int command, struct flock *range) {
    i64 start = range->l_start, end = I64_MAX;
    if (range->l_whence == SEEK_CUR) start += __sys_seek(fd, 0, SEEK_CUR);
    struct stat status;
    if (range->l_whence == SEEK_END && __sys_stat(fd, NULL, true, &status) == 0) start += status.st_size;
    if (range->l_len != 0 && __builtin_add_overflow(start, range->l_len, &end)) return -EOVERFLOW;
    if (MIN(start, end) < 0 || (unsigned)range->l_type > (command == F_GETLK ? F_WRLCK : F_UNLCK)) return -EINVAL;

    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int result;
    for (i64 pause = 1000 * 1000;; pause = MIN(2 * pause, LONGEST_PAUSE)) {
        result = try_command(file, command, range, MIN(start, end), MAX(start, end));
        if (command != F_SETLKW || result != -EAGAIN) break;
        __sys_sleep(pause);
    }
    __put_file(file);
    return result;
}
