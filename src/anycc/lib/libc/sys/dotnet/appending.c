/* O_APPEND. .NET can only seek to the end and then write, so those who append to one file take turns.
 *
 * A turn is a record lock on one byte of the null device, chosen by the file's inode number. Every process may lock
 * that device, and the program's own locks on the file are left alone. */
#include "sys/dotnet/streams.h"
#include <fcntl.h>

#define LONGEST_WAIT (5LL * BILLION)
#define PAUSE (BILLION / 1000)

static handle null_device;
static int turn_lock; /* Record locks do not keep a process's own threads apart. */

static int try_turn(i64 byte) {
    handle error = NULL;
    if (!null_device) null_device = __open_stream("/dev/null", O_WRONLY, &error);
    if (!error) __net_lock(null_device, byte, 1, &error);
    return __error_of(error);
}

static bool take_turn(i64 byte) {
    static int last_result;
    if (last_result == -ENOTSUP || !is_modern_unix()) return false;
    /* A holder that is stuck, as when it is suspended, is waited for only once. */
    i64 patience = last_result == -EAGAIN ? 0 : LONGEST_WAIT;
    for (; (last_result = try_turn(byte)) == -EAGAIN && patience > 0; patience -= PAUSE) __sys_sleep(PAUSE);
    return last_result == 0;
}

i64 __append_in_turn(struct file *file, void *bytes, int size, i64 offset) {
    i64 byte = __inode_of_file(file) >> 1;
    handle error = NULL;
    lock(&turn_lock);
    bool has_turn = take_turn(byte);
    i64 result = __transfer_locked(file, bytes, size, offset, true);
    if (has_turn) __net_unlock(null_device, byte, 1, &error);
    unlock(&turn_lock);
    release(error);
    return result;
}
