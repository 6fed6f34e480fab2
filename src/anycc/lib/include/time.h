#ifndef _TIME_H
#define _TIME_H

#include <bits/size.h>
#include <bits/timespec.h>

typedef long clock_t;

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

#define CLOCKS_PER_SEC ((clock_t)1000000)
#define TIME_UTC 1
#define TIME_MONOTONIC 2
#define TIME_ACTIVE 3

clock_t clock(void);
time_t time(time_t *);
double difftime(time_t, time_t);
int timespec_get(struct timespec *, int);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#ifdef __ANYCC_C23
int timespec_getres(struct timespec *, int);
#endif

#if defined __ANYCC_POSIX || defined __ANYCC_C23
struct tm *gmtime_r(const time_t *, struct tm *);
struct tm *localtime_r(const time_t *, struct tm *);
time_t timegm(struct tm *);
#endif

/* Visible even under -std=cNN: portable code asks for these only on Linux, as the BSDs show them unasked. */
typedef int clockid_t;

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2

int clock_gettime(clockid_t, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);

#ifdef __ANYCC_POSIX
#define TIMER_ABSTIME 1

extern char *tzname[2];
extern long timezone;
extern int daylight;

void tzset(void);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
char *asctime_r(const struct tm *, char *);
char *ctime_r(const time_t *, char *);
char *strptime(const char *, const char *, struct tm *);
#endif

#endif
