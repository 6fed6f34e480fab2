/* Dates as text: strftime and strptime. */
#include "stdio/format.h"
#include "stdlib/decimal.h"
#include "time/calendar.h"
#include <string.h>

/* The conversions that stand for others. */
static const char *expansion_of(char letter) {
    switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D': case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T': case 'X': return "%H:%M:%S";
    default: return NULL;
    }
}

/* strftime */

struct style {
    char padding; /* '0', '_' for spaces, '-' for none, or 0 for the conversion's own */
    bool is_upper;
    int width;
};

static void emit_number(struct output *out, struct style style, i64 value, int width, char padding) {
    char room[20], *end = room + sizeof room, *start = __write_decimal(end, value < 0 ? -(u64)value : (u64)value);
    if (start == end) *--start = '0';
    if (style.padding) padding = style.padding;
    struct conversion how = {padding == '0' ? ZERO_PAD : 0, MAX(style.width, padding == '-' ? 0 : width)};
    __open_field(out, &how, value < 0 ? "-" : "", end - start);
    emit(out, start, end - start);
}

static void emit_name(struct output *out, struct style style, const char *name, size_t limit) {
    size_t length = __bounded_length(name, limit);
    emit_repeated(out, style.padding == '0' ? '0' : ' ', style.width - (ptrdiff_t)length);
    for (size_t i = 0; i < length; i++) emit_byte(out, style.is_upper && is_letter(name[i]) ? name[i] & ~32 : name[i]);
}

/* In ISO 8601 a week belongs to the year that has its Thursday. */
static int iso_week(const struct tm *date, i64 *year) {
    int thursday = date->tm_yday - (date->tm_wday + 6) % 7 + 3;
    if (thursday < 0) {
        thursday += 365 + is_leap(--*year);
    } else if (thursday >= 365 + is_leap(*year)) {
        thursday -= 365 + is_leap((*year)++);
    }
    return thursday / 7 + 1;
}

static bool emit_conversion(struct output *out, struct style style, char letter, const struct tm *date) {
    i64 year = (i64)date->tm_year + TM_YEAR_BASE;
    int week = letter == 'V' || (letter | 32) == 'g' ? iso_week(date, &year) : 0;
    const char *day = (unsigned)date->tm_wday < 7 ? __day_names[date->tm_wday] : "?";
    const char *month = (unsigned)date->tm_mon < 12 ? __month_names[date->tm_mon] : "?";
    long minutes_east = (date->tm_gmtoff < 0 ? -date->tm_gmtoff : date->tm_gmtoff) / MINUTE;
    switch (letter) {
    case 'a': emit_name(out, style, day, 3); break;
    case 'A': emit_name(out, style, day, -1); break;
    case 'b': case 'h': emit_name(out, style, month, 3); break;
    case 'B': emit_name(out, style, month, -1); break;
    case 'p': emit_name(out, style, date->tm_hour < 12 ? "AM" : "PM", 2); break;
    case 'P': emit_name(out, style, date->tm_hour < 12 ? "am" : "pm", 2); break;
    case 'Z': emit_name(out, style, date->tm_zone ? date->tm_zone : "", -1); break;
    case 'n': emit_name(out, style, "\n", 1); break;
    case 't': emit_name(out, style, "\t", 1); break;
    case '%': emit_name(out, style, "%", 1); break;
    case 'C': emit_number(out, style, floor_divide(year, 100), 2, '0'); break;
    case 'y': case 'g': emit_number(out, style, floor_modulo(year, 100), 2, '0'); break;
    case 'Y': case 'G': emit_number(out, style, year, 1, '0'); break;
    case 'm': emit_number(out, style, date->tm_mon + 1LL, 2, '0'); break;
    case 'd': emit_number(out, style, date->tm_mday, 2, '0'); break;
    case 'e': emit_number(out, style, date->tm_mday, 2, '_'); break;
    case 'j': emit_number(out, style, date->tm_yday + 1LL, 3, '0'); break;
    case 'H': emit_number(out, style, date->tm_hour, 2, '0'); break;
    case 'k': emit_number(out, style, date->tm_hour, 2, '_'); break;
    case 'I': emit_number(out, style, (date->tm_hour + 11LL) % 12 + 1, 2, '0'); break;
    case 'l': emit_number(out, style, (date->tm_hour + 11LL) % 12 + 1, 2, '_'); break;
    case 'M': emit_number(out, style, date->tm_min, 2, '0'); break;
    case 'S': emit_number(out, style, date->tm_sec, 2, '0'); break;
    case 's': emit_number(out, style, mktime((struct tm[]){*date}), 1, '_'); break;
    case 'u': emit_number(out, style, date->tm_wday ? date->tm_wday : 7, 1, '0'); break;
    case 'w': emit_number(out, style, date->tm_wday, 1, '0'); break;
    case 'U': emit_number(out, style, (date->tm_yday + 7 - date->tm_wday) / 7, 2, '0'); break;
    case 'W': emit_number(out, style, (date->tm_yday + 7 - (date->tm_wday + 6) % 7) / 7, 2, '0'); break;
    case 'V': emit_number(out, style, week, 2, '0'); break;
    case 'z':
        if (date->tm_isdst < 0) break;
        emit_byte(out, date->tm_gmtoff < 0 ? '-' : '+');
        emit_number(out, style, minutes_east / 60 * 100 + minutes_east % 60, 4, '0');
        break;
    default: return false;
    }
    return true;
}

/* '%' flag* width? ('E' | 'O')? letter */
static void emit_date(struct output *out, const char *at, const struct tm *date) {
    while (*at) {
        const char *start = at;
        if (*at++ != '%') {
            emit_byte(out, *start);
            continue;
        }
        struct style style = {0};
        for (; *at && strchr("0_-^#", *at); at++) {
            if (*at == '^' || *at == '#')
                style.is_upper = true;
            else
                style.padding = *at;
        }
        for (; is_digit(*at); at++) style.width = MIN(style.width * 10 + (*at - '0'), 1 << 20);
        at += *at == 'E' || *at == 'O';
        char letter = *at;
        at += letter != 0;
        if (expansion_of(letter))
            emit_date(out, expansion_of(letter), date);
        else if (!emit_conversion(out, style, letter, date))
            emit(out, start, at - start);
    }
}

size_t strftime(char *text, size_t size, const char *format, const struct tm *date) {
    if (size == 0) return 0;
    struct output out = {text, text, text + size - 1};
    emit_date(&out, format, date);
    *out.at = 0;
    return out.drained ? 0 : out.at - text;
}

/* strptime */

/* What can be settled only when all has been read; -1 until then. */
struct reading {
    const char *at;
    struct tm *date;
    int century, short_year, short_hour, half_of_day, week, first_weekday;
    bool has_date, has_month_or_day, has_weekday, has_day_of_year;
};

static void skip_spaces(struct reading *reading) {
    while (is_space(*reading->at)) reading->at++;
}

static bool read_number(struct reading *reading, int least, int most, int *result, int bias) {
    skip_spaces(reading);
    int value = 0;
    const char *start = reading->at;
    for (int room = most; room && value * 10 <= most && is_digit(*reading->at); room /= 10)
        value = value * 10 + (*reading->at++ - '0');
    if (reading->at == start || value < least || value > most) return false;
    *result = value + bias;
    return true;
}

static bool read_name(struct reading *reading, const char *const *names, int count, int *result) {
    for (int i = 0; i < count; i++) {
        size_t length = strlen(names[i]);
        if (__compare_folded(reading->at, names[i], length) != 0) length = MIN(length, 3);
        if (__compare_folded(reading->at, names[i], length) != 0) continue;
        reading->at += length;
        *result = i;
        return true;
    }
    return false;
}

static bool read_offset(struct reading *reading) {
    skip_spaces(reading);
    char sign = *reading->at++;
    int hours = 0, minutes = 0;
    if (sign != 'Z') {
        if ((sign != '+' && sign != '-') || !read_number(reading, 0, 99, &hours, 0)) return false;
        reading->at += reading->at[0] == ':' && is_digit(reading->at[1]);
        if (is_digit(*reading->at) && !read_number(reading, 0, 59, &minutes, 0)) return false;
    }
    reading->date->tm_gmtoff = (sign == '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    return true;
}

static bool read_seconds(struct reading *reading) {
    if (!is_digit(*reading->at)) return false;
    i64 seconds = 0;
    for (; is_digit(*reading->at); reading->at++) seconds = MIN(seconds * 10 + (*reading->at - '0'), I64_MAX / 16);
    __load_zone();
    return __break_down(seconds, __local_type_at(seconds), reading->date);
}

static bool read_conversion(struct reading *reading, char letter) {
    static const char *const halves[] = {"AM", "PM"};
    struct tm *date = reading->date;
    int unused;
    reading->has_date |= strchr("bBhmdeCyY", letter) != NULL;
    reading->has_month_or_day |= strchr("bBhmde", letter) != NULL;
    reading->has_weekday |= strchr("aAuw", letter) != NULL;
    reading->has_day_of_year |= letter == 'j';
    switch (letter) {
    case 'a': case 'A': return read_name(reading, __day_names, 7, &date->tm_wday);
    case 'b': case 'B': case 'h': return read_name(reading, __month_names, 12, &date->tm_mon);
    case 'p': return read_name(reading, halves, 2, &reading->half_of_day);
    case 'C': return read_number(reading, 0, 99, &reading->century, 0);
    case 'y': return read_number(reading, 0, 99, &reading->short_year, 0);
    case 'Y': return read_number(reading, 0, 9999, &date->tm_year, -TM_YEAR_BASE);
    case 'm': return read_number(reading, 1, 12, &date->tm_mon, -1);
    case 'd': case 'e': return read_number(reading, 1, 31, &date->tm_mday, 0);
    case 'j': return read_number(reading, 1, 366, &date->tm_yday, -1);
    case 'H': case 'k': return read_number(reading, 0, 23, &date->tm_hour, 0);
    case 'I': case 'l': return read_number(reading, 1, 12, &reading->short_hour, 0);
    case 'M': return read_number(reading, 0, 59, &date->tm_min, 0);
    case 'S': return read_number(reading, 0, 61, &date->tm_sec, 0);
    case 'w': return read_number(reading, 0, 6, &date->tm_wday, 0);
    case 'u': return read_number(reading, 1, 7, &date->tm_wday, 0);
    case 'U': case 'W':
        reading->first_weekday = letter == 'W';
        return read_number(reading, 0, 53, &reading->week, 0);
    case 'V': case 'g': return read_number(reading, 0, 99, &unused, 0);
    case 'G': return read_number(reading, 0, 9999, &unused, 0);
    case 's': return read_seconds(reading);
    case 'z': return read_offset(reading);
    case 'Z':
        skip_spaces(reading);
        while (*reading->at && !is_space(*reading->at)) reading->at++;
        return true;
    case 'n': case 't':
        skip_spaces(reading);
        return true;
    default: return letter == '%' && *reading->at++ == '%';
    }
}

static bool read_date(struct reading *reading, const char *format) {
    for (; *format; format++) {
        if (is_space(*format)) {
            skip_spaces(reading);
        } else if (*format != '%') {
            if (*reading->at++ != *format) return false;
        } else {
            format += 1 + strspn(format + 1, "_-0^#EO");
            const char *expansion = expansion_of(*format);
            if (expansion ? !read_date(reading, expansion) : !read_conversion(reading, *format)) return false;
        }
    }
    return true;
}

static void complete_date(struct reading *reading) {
    struct tm *date = reading->date;
    if (reading->has_weekday) date->tm_wday %= 7;
    if (reading->short_hour >= 0) date->tm_hour = reading->short_hour % 12 + (reading->half_of_day == 1 ? 12 : 0);
    if (reading->century >= 0)
        date->tm_year = reading->century * 100 + MAX(reading->short_year, 0) - TM_YEAR_BASE;
    else if (reading->short_year >= 0)
        date->tm_year = reading->short_year + (reading->short_year < 69 ? 100 : 0);

    i64 year = (i64)date->tm_year + TM_YEAR_BASE, new_year = __days_before(year, 0);
    if (reading->week >= 0 && reading->has_weekday && !reading->has_day_of_year) {
        int first_week = floor_modulo(reading->first_weekday - weekday_of(new_year), 7);
        date->tm_yday = first_week + 7 * (reading->week - 1) + floor_modulo(date->tm_wday - reading->first_weekday, 7);
        reading->has_day_of_year = true;
    }
    if (!reading->has_date) return;
    struct tm found;
    if (reading->has_day_of_year && !reading->has_month_or_day &&
        __break_down((new_year + date->tm_yday) * DAY, (struct local_type){0}, &found)) {
        date->tm_mon = found.tm_mon;
        date->tm_mday = found.tm_mday;
    }
    i64 days = __days_before(year, date->tm_mon) + date->tm_mday - 1;
    if (!reading->has_weekday) date->tm_wday = weekday_of(days);
    if (!reading->has_day_of_year) date->tm_yday = (int)(days - new_year);
}

char *strptime(const char *text, const char *format, struct tm *date) {
    struct reading reading = {text, date, -1, -1, -1, -1, -1};
    if (!read_date(&reading, format)) return NULL;
    complete_date(&reading);
    return (char *)reading.at;
}
