/* The Gregorian calendar, and the local time zone. */
#ifndef ANYCC_CALENDAR_H
#define ANYCC_CALENDAR_H

#include "sys/sys.h"
#include <time.h>

#define MINUTE 60
#define HOUR 3600
#define DAY 86400
#define TM_YEAR_BASE 1900

/* What the clocks of a zone show at some moment. The name lasts for good. */
struct local_type {
    int offset; /* seconds east of Greenwich */
    bool is_summer;
    const char *name;
};

extern const char *const __day_names[7], *const __month_names[12];

INLINE i64 floor_divide(i64 a, int b) { return a / b - (a % b < 0); }
INLINE int floor_modulo(i64 a, int b) { return (int)(a - floor_divide(a, b) * b); }
INLINE bool is_leap(i64 year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
INLINE int weekday_of(i64 days) { return floor_modulo(days + 4, 7); }

/* Days since 1970 at the start of a month, which counts from 0 and may lie outside the year. */
i64 __days_before(i64 year, int month);
bool __break_down(i64 seconds, struct local_type type, struct tm *result);
struct local_type __local_type_at(i64 seconds);
void __load_zone(void);

#endif
