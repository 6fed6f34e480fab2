/* Waiting for descriptors. */
#include "sys/sys.h"
#include <poll.h>
#include <sys/select.h>

int poll(struct pollfd *entries, nfds_t count, int milliseconds) {
    return posix_result(__sys_poll(entries, count, milliseconds));
}

int select(int limit, fd_set *readable, fd_set *writable, fd_set *urgent, struct timeval *timeout) {
    static const short asked[] = {POLLIN, POLLOUT, POLLPRI};
    static const short answered[] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
    fd_set *sets[] = {readable, writable, urgent};
    if ((unsigned)limit > FD_SETSIZE || (timeout && (timeout->tv_sec < 0 || timeout->tv_usec < 0))) return fail(EINVAL);
    struct pollfd entries[FD_SETSIZE];
    int count = 0, ready = 0;
    for (int fd = 0; fd < limit; fd++) {
        entries[count] = (struct pollfd){fd};
        for (size_t i = 0; i < COUNT_OF(sets); i++)
            if (sets[i] && FD_ISSET(fd, sets[i])) entries[count].events |= asked[i];
        count += entries[count].events != 0;
    }
    i64 milliseconds = timeout ? MIN(timeout->tv_sec, __INT_MAX__) * 1000 + (timeout->tv_usec + 999LL) / 1000 : -1;
    if (posix_result(__sys_poll(entries, count, (int)MIN(milliseconds, __INT_MAX__))) < 0) return -1;

    for (struct pollfd *entry = entries; entry < entries + count; entry++) {
        if (entry->revents & POLLNVAL) return fail(EBADF);
        for (size_t i = 0; i < COUNT_OF(sets); i++) {
            if (!(entry->events & asked[i])) continue;
            if (entry->revents & answered[i])
                ready++;
            else
                FD_CLR(entry->fd, sets[i]);
        }
    }
    return ready;
}
