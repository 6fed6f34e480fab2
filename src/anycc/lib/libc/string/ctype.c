/* Classes of bytes, and the locale. Every locale is "C" with UTF-8 for its multibyte characters. */
#include "time/calendar.h"
#include <ctype.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* A class of several ranges is looked up, as testing them in turn takes branches that text makes hard to predict. */
enum { SPACE = 1, PUNCTUATION = 2, ALPHANUMERIC = 4, HEXADECIMAL = 8 };

static const u8 classes[256] = {
    ['\t' ... '\r'] = SPACE,
    [' '] = SPACE,
    ['!' ... '/'] = PUNCTUATION,
    ['0' ... '9'] = ALPHANUMERIC | HEXADECIMAL,
    [':' ... '@'] = PUNCTUATION,
    ['A' ... 'F'] = ALPHANUMERIC | HEXADECIMAL,
    ['G' ... 'Z'] = ALPHANUMERIC,
    ['[' ... '`'] = PUNCTUATION,
    ['a' ... 'f'] = ALPHANUMERIC | HEXADECIMAL,
    ['g' ... 'z'] = ALPHANUMERIC,
    ['{' ... '~'] = PUNCTUATION,
};

INLINE bool is_in(int class, int c) { return likely((unsigned)c < COUNT_OF(classes)) && classes[(unsigned)c] & class; }

int isalnum(int c) { return is_in(ALPHANUMERIC, c); }
int isalpha(int c) { return is_letter(c); }
int isascii(int c) { return (unsigned)c < 128; }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return (unsigned)c < ' ' || c == 127; }
int isdigit(int c) { return is_digit(c); }
int isgraph(int c) { return (unsigned)c - '!' <= '~' - '!'; }
int islower(int c) { return (unsigned)c - 'a' < 26; }
int isprint(int c) { return (unsigned)c - ' ' <= '~' - ' '; }
int ispunct(int c) { return is_in(PUNCTUATION, c); }
int isspace(int c) { return is_in(SPACE, c); }
int isupper(int c) { return (unsigned)c - 'A' < 26; }
int isxdigit(int c) { return is_in(HEXADECIMAL, c); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return to_lower(c); }
int toupper(int c) { return (unsigned)c - 'a' < 26 ? c - 32 : c; }

#define UTF8_LOCALE "C.UTF-8"

static bool names_utf8(const char *name) {
    const char *dot = strchr(name, '.');
    return dot && (__compare_folded(dot, ".utf-8", 7) == 0 || __compare_folded(dot, ".utf8", 6) == 0);
}

static bool environment_asks_for_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && *value) return names_utf8(value);
    }
    return false;
}

char *setlocale(int category, const char *name) {
    static char *current = "C";
    if (category < 0 || category > LC_ALL) return fail_null(EINVAL);
    bool covers_characters = category == LC_ALL || category == LC_CTYPE;
    if (!name) return covers_characters ? current : "C";

    bool is_utf8 = *name ? name[0] == 'C' && name[1] == '.' && names_utf8(name) : environment_asks_for_utf8();
    if (*name && !is_utf8 && strcmp(name, "C") != 0 && strcmp(name, "POSIX") != 0) return fail_null(ENOENT);
    char *chosen = is_utf8 ? UTF8_LOCALE : "C";
    if (covers_characters) current = chosen;
    return chosen;
}

struct lconv *localeconv(void) {
    static struct lconv conventions = {
        ".", "", "", "", "", "", "", "", "", "",
        CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
        CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX, CHAR_MAX,
    };
    return &conventions;
}

char *nl_langinfo(nl_item item) {
    static char *const texts[] = {
        "UTF-8", ".", "", "%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%H:%M:%S", "%I:%M:%S %p", "AM", "PM", "^[yY]", "^[nN]",
        [ABDAY_1] = "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat",
        "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
    };
    if (item >= DAY_1 && item <= DAY_7) return (char *)__day_names[item - DAY_1];
    if (item >= MON_1 && item <= MON_12) return (char *)__month_names[item - MON_1];
    return (unsigned)item < COUNT_OF(texts) ? texts[item] : "";
}
