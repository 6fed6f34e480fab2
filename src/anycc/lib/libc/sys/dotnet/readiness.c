/* poll and O_NONBLOCK. .NET cannot ask whether input is waiting, so a read is started in the background, and the
 * descriptor is ready once that has ended. Output is always taken to be ready, and a write waits if it must. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <poll.h>

#define TASK "System.Threading.Tasks.Task"

__cli_import("instance class " TASK "`1<int32> System.IO.Stream::ReadAsync(uint8[], int32, int32)")
handle __net_start_reading(handle, handle, int, int);
__cli_import("try instance bool " TASK "::Wait(int32)") bool __net_await(handle, int milliseconds, handle *);
__cli_import("try instance !0 " TASK "`1<int32>::get_Result()") int __net_bytes_read(handle, handle *);

/* How long a new read gets to find the bytes that were already there. */
#define GRACE_MILLISECONDS 20
#define MILLISECOND 1000000

static i64 read_early(struct file *file, void *bytes, int size);

static bool has_input(struct file *file) {
    int patience = 0;
    if (!file->early_read) {
        if (!file->stream) __connect_standard(file);
        if (!file->transfer) file->transfer = __net_new_bytes(TRANSFER_SIZE);
        file->early_read = __net_start_reading(file->stream, file->transfer, 0, TRANSFER_SIZE);
        file->early_taken = 0;
        __read_early = read_early;
        patience = GRACE_MILLISECONDS;
    }
    handle error;
    bool has_ended = __net_await(file->early_read, patience, &error);
    release(error);
    return has_ended || error;
}

static i64 read_early(struct file *file, void *bytes, int size) {
    if (!has_input(file) && file->flags & O_NONBLOCK) return -EAGAIN;
    handle error;
    int total = __net_bytes_read(file->early_read, &error);
    size = MIN(size, total - file->early_taken);
    __net_copy_from_array(file->transfer, file->early_taken, bytes, size);
    if ((file->early_taken += size) == total) {
        release(file->early_read);
        file->early_read = NULL;
    }
    release(error);
    return error ? -EIO : size;
}

/* A file on a disk never keeps a reader waiting. */
static bool may_block(int fd) { return __sys_seek(fd, 0, SEEK_CUR) == -ESPIPE; }

int __sys_set_open_flags(int fd, int flags) {
    int changed = O_APPEND | (may_block(fd) ? O_NONBLOCK : 0);
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    file->flags = (file->flags & ~changed) | (flags & changed);
    __read_early = read_early;
    __put_file(file);
    return 0;
}

static int ready_events(int fd, int events) {
    struct file *file = __get_file(fd);
    if (!file) return POLLNVAL;
    int access = file->flags & O_ACCMODE, ready = access == O_RDONLY ? 0 : POLLOUT;
    if (events & POLLIN && access != O_WRONLY) {
        bool must_ask = file->early_read || may_block(fd);
        lock(&file->lock);
        if (!must_ask || has_input(file)) ready |= POLLIN;
        unlock(&file->lock);
    }
    __put_file(file);
    return ready & events;
}

int __sys_poll(struct pollfd *entries, size_t count, int milliseconds) {
    i64 deadline = milliseconds < 0 ? I64_MAX : __sys_monotonic_time() + (i64)milliseconds * MILLISECOND;
    for (;; __sys_sleep(MILLISECOND)) {
        int ready = 0;
        for (struct pollfd *entry = entries; entry < entries + count; entry++) {
            entry->revents = entry->fd < 0 ? 0 : ready_events(entry->fd, entry->events);
            ready += entry->revents != 0;
        }
        if (ready || __sys_monotonic_time() >= deadline) return ready;
    }
}
