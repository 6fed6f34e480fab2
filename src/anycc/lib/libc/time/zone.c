/* The local time zone: a TZif file [RFC 8536], a POSIX rule such as CET-1CEST,M3.5.0,M10.5.0/3, or both. */
#include "time/calendar.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#define ZONE_DIRECTORY "/usr/share/zoneinfo/"
#define DEFAULT_ZONE "/etc/localtime"
#define LARGEST_FILE (64 * 1024)
#define HEADER_SIZE 44
#define TYPE_SIZE 6
#define NAME_SIZE 16

/* A program may have variables of its own with POSIX's three names, which must not be written to. */
char *__tzname[2] = {"UTC", "UTC"};
long __timezone;
int __daylight;
extern char *tzname[2] __attribute__((alias("__tzname")));
extern long timezone __attribute__((alias("__timezone")));
extern int daylight __attribute__((alias("__daylight")));

/* When summer time starts or ends. */
struct change {
    char form; /* 'M' for month.week.day, 'J' for a day from 1 that skips February 29, else a day from 0 */
    int month, week, day, time;
};

/* Zones are never freed, as a struct tm may point to their names. */
struct zone {
    struct zone *next;
    char *setting;
    bool is_unknown, has_rule, has_summer;
    struct local_type winter, summer;
    struct change start, end;
    char names[2][NAME_SIZE];
    u32 transition_count, type_count, names_size;
    const u8 *times, *type_numbers, *types, *type_names;
};

static struct zone universal = {.winter = {0, false, "UTC"}, .has_rule = true};
static struct zone *current = &universal, *loaded;
static int zones_lock;

/* Rules */

static bool parse_name(const char **cursor, char *name) {
    const char *start = *cursor + (**cursor == '<'), *end = start;
    while (**cursor == '<' ? *end && *end != '>' : is_letter(*end)) end++;
    if (end - start < 3) return false;
    memcpy(name, start, MIN(end - start, NAME_SIZE - 1));
    *cursor = end + (*end == '>');
    return true;
}

static int parse_number(const char **cursor) {
    int value = 0;
    for (; is_digit(**cursor); ++*cursor) value = MIN(value * 10 + (**cursor - '0'), 9999);
    return value;
}

static bool accept(const char **cursor, char expected) { return **cursor == expected && ++*cursor; }

static int parse_time(const char **cursor) {
    int sign = !accept(cursor, '+') && accept(cursor, '-') ? -1 : 1, seconds = parse_number(cursor) * HOUR;
    if (accept(cursor, ':')) seconds += parse_number(cursor) * MINUTE;
    if (accept(cursor, ':')) seconds += parse_number(cursor);
    return sign * seconds;
}

static void parse_change(const char **cursor, struct change *change) {
    change->form = accept(cursor, 'M') ? 'M' : accept(cursor, 'J') ? 'J' : 0;
    if (change->form == 'M') {
        change->month = parse_number(cursor);
        change->week = accept(cursor, '.') ? parse_number(cursor) : 1;
        accept(cursor, '.');
    }
    change->day = parse_number(cursor);
    change->time = accept(cursor, '/') ? parse_time(cursor) : 2 * HOUR;
}

static void parse_rule(struct zone *zone, const char *at) {
    if (!parse_name(&at, zone->names[0])) return;
    zone->has_rule = true;
    zone->winter = (struct local_type){-parse_time(&at), false, zone->names[0]};
    if (!(zone->has_summer = parse_name(&at, zone->names[1]))) return;
    int offset = *at && *at != ',' && *at != '\n' ? -parse_time(&at) : zone->winter.offset + HOUR;
    zone->summer = (struct local_type){offset, true, zone->names[1]};
    if (!accept(&at, ',')) at = "M3.2.0,M11.1.0";
    parse_change(&at, &zone->start);
    accept(&at, ',');
    parse_change(&at, &zone->end);
}

static i64 clock_at_change(const struct change *change, i64 year) {
    i64 day = __days_before(year, 0) + change->day;
    if (change->form == 'J') day -= !(is_leap(year) && change->day >= 60);
    if (change->form == 'M') {
        day = __days_before(year, change->month - 1);
        day += floor_modulo(change->day - weekday_of(day), 7) + 7 * (change->week - 1);
        if (day >= __days_before(year, change->month)) day -= 7;
    }
    return day * DAY + change->time;
}

static struct local_type type_by_rule(const struct zone *zone, i64 seconds) {
    struct tm date;
    if (!zone->has_summer || !__break_down(seconds, zone->winter, &date)) return zone->winter;
    i64 year = (i64)date.tm_year + TM_YEAR_BASE;
    i64 start = clock_at_change(&zone->start, year) - zone->winter.offset;
    i64 end = clock_at_change(&zone->end, year) - zone->summer.offset;
    bool is_summer = start < end ? seconds >= start && seconds < end : seconds >= start || seconds < end;
    return is_summer ? zone->summer : zone->winter;
}

/* Files */

static u32 read32(const u8 *at) { return (u32)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3]; }
static i64 read64(const u8 *at) { return (u64)read32(at) << 32 | read32(at + 4); }

enum { UTC_FLAGS = 20, STANDARD_FLAGS = 24, LEAP_SECONDS = 28, TRANSITIONS = 32, TYPES = 36, NAME_BYTES = 40 };

static u64 block_size(const u8 *header, u64 time_size) {
    return HEADER_SIZE + read32(header + TRANSITIONS) * (time_size + 1) + (u64)read32(header + TYPES) * TYPE_SIZE +
           read32(header + NAME_BYTES) + read32(header + LEAP_SECONDS) * (time_size + 4) +
           read32(header + STANDARD_FLAGS) + read32(header + UTC_FLAGS);
}

/* A block with 32-bit times comes first, then one with 64-bit times, then a rule for later dates. */
static bool parse_file(struct zone *zone, const u8 *bytes, size_t size) {
    if (size < HEADER_SIZE || memcmp(bytes, "TZif", 4) != 0 || block_size(bytes, 4) + HEADER_SIZE > size) return false;
    const u8 *header = bytes + block_size(bytes, 4);
    if (block_size(header, 8) >= (size_t)(bytes + size - header) || read32(header + TYPES) == 0) return false;
    zone->transition_count = read32(header + TRANSITIONS);
    zone->type_count = read32(header + TYPES);
    zone->names_size = read32(header + NAME_BYTES);
    zone->times = header + HEADER_SIZE;
    zone->type_numbers = zone->times + 8 * zone->transition_count;
    zone->types = zone->type_numbers + zone->transition_count;
    zone->type_names = zone->types + TYPE_SIZE * zone->type_count;
    parse_rule(zone, (const char *)header + block_size(header, 8) + 1);
    return true;
}

static bool load_file(struct zone *zone, const char *name) {
    char path[PATH_LIMIT] = ZONE_DIRECTORY;
    if (strlen(name) >= sizeof path - sizeof ZONE_DIRECTORY) return false;
    int fd = __sys_open(*name == '/' ? name : strcat(path, name), O_RDONLY, 0);
    if (fd < 0) return false;
    u8 *bytes = calloc(LARGEST_FILE + 1, 1);
    i64 size = bytes ? __sys_read(fd, bytes, LARGEST_FILE, AT_POSITION) : 0;
    __sys_close(fd);
    if (size > 0 && parse_file(zone, bytes, size)) return true;
    free(bytes);
    return false;
}

static struct local_type type_in_zone(const struct zone *zone, i64 seconds) {
    u32 passed = 0;
    for (u32 end = zone->transition_count; passed < end;) {
        u32 middle = passed + (end - passed) / 2;
        if (read64(zone->times + 8 * middle) <= seconds)
            passed = middle + 1;
        else
            end = middle;
    }
    if (passed == zone->transition_count && zone->has_rule) return type_by_rule(zone, seconds);
    const u8 *type = zone->types + TYPE_SIZE * (passed ? MIN(zone->type_numbers[passed - 1], zone->type_count - 1) : 0);
    const char *name = type[5] < zone->names_size ? (const char *)zone->type_names + type[5] : "";
    return (struct local_type){(int)read32(type), type[4], name};
}

/* The current zone */

static struct zone *make_zone(const char *setting) {
    struct zone *zone = calloc(1, sizeof *zone);
    if (!zone || !(zone->setting = __duplicate(setting, strlen(setting)))) {
        free(zone);
        return &universal;
    }
    setting += *setting == ':';
    if (!*setting || !load_file(zone, setting)) parse_rule(zone, setting);
    if (!zone->has_rule) zone->winter = zone->types ? type_in_zone(zone, I64_MAX) : universal.winter;
    if (!zone->has_rule && !zone->types) {
        zone->has_rule = true;
        zone->is_unknown = strcmp(setting, DEFAULT_ZONE) == 0;
    }
    zone->next = loaded;
    return loaded = zone;
}

void __load_zone(void) {
    const char *setting = getenv("TZ");
    if (!setting) setting = DEFAULT_ZONE;
    lock(&zones_lock);
    struct zone *zone = loaded;
    while (zone && strcmp(zone->setting, setting) != 0) zone = zone->next;
    if (!zone) zone = make_zone(setting);
    if (zone != current) {
        current = zone;
        __tzname[0] = (char *)zone->winter.name;
        __tzname[1] = (char *)(zone->has_summer ? zone->summer.name : zone->winter.name);
        __timezone = -zone->winter.offset;
        __daylight = zone->has_summer;
    }
    unlock(&zones_lock);
}

void tzset(void) { __load_zone(); }

struct local_type __local_type_at(i64 seconds) {
    const struct zone *zone = current;
    struct local_type type = {.name = ""};
    return zone->is_unknown && __sys_local_offset(seconds, &type.offset, &type.is_summer) ? type
                                                                                          : type_in_zone(zone, seconds);
}
