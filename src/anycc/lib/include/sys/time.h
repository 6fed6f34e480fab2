#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <sys/types.h>

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

struct timezone {
    int tz_minuteswest, tz_dsttime;
};

int gettimeofday(struct timeval *, void *);
int utimes(const char *, const struct timeval[2]);

void __anycc_add_timevals(const struct timeval *, const struct timeval *, int sign, struct timeval *);
#define timeradd(a, b, result) __anycc_add_timevals(a, b, 1, result)
#define timersub(a, b, result) __anycc_add_timevals(a, b, -1, result)
#define timerclear(t) ((t)->tv_sec = (t)->tv_usec = 0)
#define timerisset(t) ((t)->tv_sec || (t)->tv_usec)
#define timercmp(a, b, op) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec op (b)->tv_usec : (a)->tv_sec op (b)->tv_sec)

#include <sys/select.h>

#endif
