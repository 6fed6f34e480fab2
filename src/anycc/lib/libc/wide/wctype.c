/* Classes and cases of wide characters. */
#include "internal.h"
#include "wide/unicode.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define LAST_CHARACTER 0x10ffff
#define SHARP_S 0xdf

static int compare_with_run(const void *key, const void *element) {
    const struct case_run *run = element;
    return (*(const u32 *)key > run->last) - (*(const u32 *)key < run->first);
}

static wint_t other_case(u32 c, const struct case_run *runs, size_t count) {
    const struct case_run *run = bsearch(&c, runs, count, sizeof *runs, compare_with_run);
    return run && (c - run->first) % run->step == 0 ? c + run->distance : c;
}

wint_t towupper(wint_t c) { return other_case(c, to_upper_runs, COUNT_OF(to_upper_runs)); }
wint_t towlower(wint_t c) { return other_case(c, to_lower_runs, COUNT_OF(to_lower_runs)); }

#define IS_IN(c, bounds) is_in(c, bounds, COUNT_OF(bounds))

static bool is_in(u32 c, const u32 *bounds, size_t end) {
    size_t passed = 0;
    while (passed < end) {
        size_t middle = (passed + end) / 2;
        if (bounds[middle] <= c)
            passed = middle + 1;
        else
            end = middle;
    }
    return passed % 2;
}

int iswalpha(wint_t c) { return c < 0x80 ? is_letter(c) : IS_IN(c, letter_bounds); }

static bool is_line_or_paragraph_separator(wint_t c) { return c == 0x2028 || c == 0x2029; }

/* The spaces that do not forbid a line break. */
int iswblank(wint_t c) {
    return c == ' ' || c == '\t' || c == 0x1680 || (c - 0x2000 <= 0xa && c != 0x2007) || c == 0x205f || c == 0x3000;
}

int iswspace(wint_t c) { return is_space(c) || iswblank(c) || is_line_or_paragraph_separator(c); }
int iswcntrl(wint_t c) { return c < ' ' || c - 0x7f <= 0x20 || is_line_or_paragraph_separator(c); }
int iswprint(wint_t c) { return c <= LAST_CHARACTER && !iswcntrl(c) && c - 0xd800 >= 0x800 && (c & 0xfffe) != 0xfffe; }
int iswgraph(wint_t c) { return iswprint(c) && !iswspace(c); }
int iswdigit(wint_t c) { return is_digit(c); }
int iswxdigit(wint_t c) { return digit_value(c) < 16; }
int iswalnum(wint_t c) { return is_digit(c) || iswalpha(c); }
int iswpunct(wint_t c) { return iswgraph(c) && !iswalnum(c); }
int iswlower(wint_t c) { return towupper(c) != c || c == SHARP_S; }
int iswupper(wint_t c) { return towlower(c) != c; }

static int columns_of(wchar_t c) {
    if (!iswprint(c)) return c ? -1 : 0;
    return c < 0x80 ? 1 : IS_IN(c, zero_width_bounds) ? 0 : IS_IN(c, double_width_bounds) ? 2 : 1;
}

int wcwidth(wchar_t c) { return columns_of(c); }

int wcswidth(const wchar_t *text, size_t limit) {
    int total = 0;
    for (size_t i = 0; i < limit && text[i]; i++) {
        int columns = columns_of(text[i]);
        if (columns < 0) return -1;
        total += columns;
    }
    return total;
}

static const struct {
    const char *name;
    int (*test)(wint_t);
} classes[] = {
    {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
    {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
    {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
};

wctype_t wctype(const char *name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(name, classes[i].name) == 0) return i + 1;
    return 0;
}

int iswctype(wint_t c, wctype_t class) { return class - 1 < COUNT_OF(classes) && classes[class - 1].test(c); }

enum { TO_UPPER = 1, TO_LOWER };

wctrans_t wctrans(const char *name) {
    return !strcmp(name, "toupper") ? TO_UPPER : !strcmp(name, "tolower") ? TO_LOWER : 0;
}
wint_t towctrans(wint_t c, wctrans_t how) { return how == TO_UPPER ? towupper(c) : how == TO_LOWER ? towlower(c) : c; }
