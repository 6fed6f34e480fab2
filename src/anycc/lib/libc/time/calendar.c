/* Between seconds and dates. */
#include "time/calendar.h"
#include <limits.h>
#include <stdio.h>

/* Counting years from March puts the leap day last. */
#define DAYS_PER_ERA 146097
#define DAYS_FROM_MARCH_OF_YEAR_0 719468
#define FARTHEST_SECOND (1LL << 56)

const char *const __day_names[7] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
const char *const __month_names[12] = {"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December"};

static const struct local_type greenwich = {0, false, "GMT"};
static struct tm shared_date;

i64 __days_before(i64 year, int month) {
    year += floor_divide((i64)month - 2, 12);
    int from_march = floor_modulo((i64)month - 2, 12);
    i64 leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return year * 365 + leap_days + (153 * from_march + 2) / 5 - DAYS_FROM_MARCH_OF_YEAR_0;
}

bool __break_down(i64 seconds, struct local_type type, struct tm *result) {
    if (seconds < -FARTHEST_SECOND || seconds > FARTHEST_SECOND) return !fail(EOVERFLOW);
    i64 days = floor_divide(seconds + type.offset, DAY);
    int time = floor_modulo(seconds + type.offset, DAY);
    i64 year = 1970 + floor_divide(days * 400, DAYS_PER_ERA) + 1;
    while (__days_before(year, 0) > days) year--;
    if (year - TM_YEAR_BASE < INT_MIN || year - TM_YEAR_BASE > INT_MAX) return !fail(EOVERFLOW);
    int day_of_year = (int)(days - __days_before(year, 0)), month = day_of_year / 31;
    month += __days_before(year, month + 1) <= days;
    *result = (struct tm){
        .tm_sec = time % MINUTE, .tm_min = time % HOUR / MINUTE, .tm_hour = time / HOUR,
        .tm_mday = (int)(days - __days_before(year, month)) + 1, .tm_mon = month, .tm_year = (int)(year - TM_YEAR_BASE),
        .tm_wday = weekday_of(days), .tm_yday = day_of_year,
        .tm_isdst = type.is_summer, .tm_gmtoff = type.offset, .tm_zone = type.name,
    };
    return true;
}

static struct tm *local_date(i64 seconds, struct tm *result) {
    __load_zone();
    return __break_down(seconds, __local_type_at(seconds), result) ? result : NULL;
}

struct tm *gmtime_r(const time_t *time, struct tm *date) { return __break_down(*time, greenwich, date) ? date : NULL; }
struct tm *gmtime(const time_t *time) { return __break_down(*time, greenwich, &shared_date) ? &shared_date : NULL; }
struct tm *localtime_r(const time_t *time, struct tm *date) { return local_date(*time, date); }
struct tm *localtime(const time_t *time) { return local_date(*time, &shared_date); }

static i64 seconds_on_clock(const struct tm *date) {
    i64 days = __days_before((i64)date->tm_year + TM_YEAR_BASE, date->tm_mon) + date->tm_mday - 1;
    return days * DAY + (i64)date->tm_hour * HOUR + (i64)date->tm_min * MINUTE + date->tm_sec;
}

time_t timegm(struct tm *date) {
    i64 seconds = seconds_on_clock(date);
    return __break_down(seconds, greenwich, date) ? seconds : -1;
}

/* Where the clocks go back or forward, the offset from before the change counts, unless tm_isdst says otherwise. */
static struct local_type type_for_clock(i64 shown, int is_summer) {
    struct local_type before = __local_type_at(shown - DAY), after = __local_type_at(shown + DAY);
    bool fits_before = __local_type_at(shown - before.offset).offset == before.offset;
    bool fits_after = __local_type_at(shown - after.offset).offset == after.offset;
    struct local_type type = fits_before || !fits_after ? before : after;
    if (is_summer < 0 || type.is_summer == (is_summer > 0)) return type;
    for (int months = 0; months <= 12; months++) {
        for (int side = -1; side <= 1; side += 2) {
            struct local_type near = __local_type_at(shown + side * (1 + 30LL * months) * DAY);
            if (near.is_summer == (is_summer > 0)) return near;
        }
    }
    type.offset += is_summer ? HOUR : -HOUR;
    return type;
}

time_t mktime(struct tm *date) {
    __load_zone();
    i64 shown = seconds_on_clock(date), seconds = shown - type_for_clock(shown, date->tm_isdst).offset;
    return __break_down(seconds, __local_type_at(seconds), date) ? seconds : -1;
}

#define DATE_TEXT_SIZE 26

static char *describe(const struct tm *date, char *text) {
    if (!date || (unsigned)date->tm_wday > 6 || (unsigned)date->tm_mon > 11) return fail_null(EINVAL);
    int length = snprintf(text, DATE_TEXT_SIZE, "%.3s %.3s%3d %.2d:%.2d:%.2d %lld\n", __day_names[date->tm_wday],
                          __month_names[date->tm_mon], date->tm_mday, date->tm_hour, date->tm_min, date->tm_sec,
                          (long long)date->tm_year + TM_YEAR_BASE);
    return length < DATE_TEXT_SIZE ? text : fail_null(EOVERFLOW);
}

char *asctime(const struct tm *date) {
    static char text[DATE_TEXT_SIZE];
    return describe(date, text);
}

char *asctime_r(const struct tm *date, char *text) { return describe(date, text); }
char *ctime(const time_t *time) { return asctime(localtime(time)); }
char *ctime_r(const time_t *time, char *text) { return describe(local_date(*time, &(struct tm){0}), text); }
double difftime(time_t end, time_t start) { return end < start ? -(double)((u64)start - end) : (u64)end - start; }
