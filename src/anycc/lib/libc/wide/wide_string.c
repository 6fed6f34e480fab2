/* Wide strings. Those that hold numbers or dates go through their narrow counterparts. */
#include "wide/utf8.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#define UNLIMITED ((size_t)-1)

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t count) { return memcpy(to, from, count * sizeof *to); }
wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) { return memmove(to, from, count * sizeof *to); }

wchar_t *wmemset(wchar_t *to, wchar_t character, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = character;
    return to;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t character, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text[i] == character) return (wchar_t *)text + i;
    return NULL;
}

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static size_t length_within(const wchar_t *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length]) length++;
    return length;
}

size_t wcslen(const wchar_t *text) { return length_within(text, UNLIMITED); }
size_t wcsnlen(const wchar_t *text, size_t limit) { return length_within(text, limit); }
wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcsncat(to, from, UNLIMITED); }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count) {
    size_t length = length_within(from, count);
    wmemset(to + length, 0, count - length);
    return wmemcpy(to, from, length);
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) {
    size_t length = length_within(from, limit);
    wmemcpy(to + wcslen(to), from, length)[length] = 0;
    return to;
}

wchar_t *wcsdup(const wchar_t *text) {
    wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *copy);
    return copy ? wcscpy(copy, text) : NULL;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) {
    for (size_t i = 0; i < limit && (a[i] || b[i]); i++)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_folded(const wchar_t *a, const wchar_t *b, size_t limit) {
    for (size_t i = 0; i < limit && (a[i] || b[i]); i++)
        if (towlower(a[i]) != towlower(b[i])) return towlower(a[i]) < towlower(b[i]) ? -1 : 1;
    return 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) { return wcsncmp(a, b, UNLIMITED); }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }
int wcscasecmp(const wchar_t *a, const wchar_t *b) { return compare_folded(a, b, UNLIMITED); }
int wcsncasecmp(const wchar_t *a, const wchar_t *b, size_t limit) { return compare_folded(a, b, limit); }

size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t size) {
    size_t length = wcslen(from);
    if (length < size) wcscpy(to, from);
    return length;
}

wchar_t *wcschr(const wchar_t *text, wchar_t character) {
    while (*text && *text != character) text++;
    return *text == character ? (wchar_t *)text : NULL;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t character) {
    for (size_t i = wcslen(text) + 1; i--;)
        if (text[i] == character) return (wchar_t *)text + i;
    return NULL;
}

static size_t span(const wchar_t *text, const wchar_t *set, bool is_inside) {
    size_t length = 0;
    while (text[length] && (wcschr(set, text[length]) != NULL) == is_inside) length++;
    return length;
}

size_t wcsspn(const wchar_t *text, const wchar_t *accepted) { return span(text, accepted, true); }
size_t wcscspn(const wchar_t *text, const wchar_t *stops) { return span(text, stops, false); }

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *stops) {
    text += wcscspn(text, stops);
    return *text ? (wchar_t *)text : NULL;
}

wchar_t *wcsstr(const wchar_t *haystack, const wchar_t *needle) {
    size_t length = wcslen(needle);
    for (; wcsncmp(haystack, needle, length) != 0; haystack++)
        if (!*haystack) return NULL;
    return (wchar_t *)haystack;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest) {
    if (!text && !(text = *rest)) return NULL;
    text += wcsspn(text, separators);
    wchar_t *end = text + wcscspn(text, separators);
    *rest = *end ? end + 1 : end;
    *end = 0;
    return end == text ? NULL : text;
}

/* Copies the characters that could belong to a number, all of them ASCII, from where the spaces end. */
static char *narrow_number(const wchar_t *start) {
    size_t length = wcsspn(start, L"+-.()_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    char *bytes = calloc(length + 1, 1);
    for (size_t i = 0; bytes && i < length; i++) bytes[i] = start[i];
    return bytes;
}

#define RETURN_NUMBER(Result, parse, ...) \
    const wchar_t *start = text; \
    while (iswspace(*start)) start++; \
    char *bytes = narrow_number(start), *stop = bytes; \
    Result value = bytes ? parse(bytes, &stop, ##__VA_ARGS__) : 0; \
    if (end) *end = (wchar_t *)(stop == bytes ? text : start + (stop - bytes)); \
    free(bytes); \
    return value

float wcstof(const wchar_t *text, wchar_t **end) { RETURN_NUMBER(float, strtof); }
double wcstod(const wchar_t *text, wchar_t **end) { RETURN_NUMBER(double, strtod); }
long double wcstold(const wchar_t *text, wchar_t **end) { return wcstod(text, end); }
long wcstol(const wchar_t *text, wchar_t **end, int base) { RETURN_NUMBER(long, strtol, base); }
long long wcstoll(const wchar_t *text, wchar_t **end, int base) { RETURN_NUMBER(long long, strtoll, base); }
unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base) { RETURN_NUMBER(unsigned long, strtoul, base); }
unsigned long long wcstoull(const wchar_t *text, wchar_t **end, int base) { RETURN_NUMBER(u64, strtoull, base); }
intmax_t wcstoimax(const wchar_t *text, wchar_t **end, int base) { return wcstoll(text, end, base); }
uintmax_t wcstoumax(const wchar_t *text, wchar_t **end, int base) { return wcstoull(text, end, base); }

size_t wcsftime(wchar_t *text, size_t size, const wchar_t *format, const struct tm *date) {
    char *narrow_format = __narrow_copy(format), *bytes = calloc(size, MB_CUR_MAX);
    bool is_made =
        size && narrow_format && bytes && (strftime(bytes, size * MB_CUR_MAX, narrow_format, date) || !*bytes);
    size_t length = is_made ? mbstowcs(text, bytes, size) : 0;
    free(narrow_format);
    free(bytes);
    return length < size ? length : 0;
}
