#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H

#include <sys/time.h>

#define FD_SETSIZE 1024

typedef struct {
    unsigned char __bits[FD_SETSIZE / 8];
} fd_set;

#define FD_ZERO(set) ((void)__builtin_memset(set, 0, sizeof(fd_set)))
#define FD_SET(fd, set) ((void)((set)->__bits[(fd) / 8] |= 1 << (fd) % 8))
#define FD_CLR(fd, set) ((void)((set)->__bits[(fd) / 8] &= ~(1 << (fd) % 8)))
#define FD_ISSET(fd, set) ((set)->__bits[(fd) / 8] >> (fd) % 8 & 1)

int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);

#endif
