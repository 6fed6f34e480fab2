/* Integers: from text, and small arithmetic. */
#include "internal.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>

/* The value modulo 2^64. Past `limit`, or for a signed type one more than that below zero, it saturates. */
static u64 parse_integer(const char *text, char **end, unsigned base, u64 limit, bool is_signed) {
    const char *at = text;
    if (end) *end = (char *)text;
    if (base == 1 || base > 36) {
        errno = EINVAL;
        return 0;
    }
    while (is_space(*at)) at++;
    bool negative = *at == '-';
    if (negative || *at == '+') at++;
    if ((base == 0 || base == 16) && at[0] == '0' && (at[1] | 32) == 'x' && digit_value(at[2]) < 16) {
        at += 2;
        base = 16;
    } else if (base == 0) {
        base = *at == '0' ? 8 : 10;
    }

    const char *first = at;
    u64 value = 0;
    bool overflowed = false;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++) {
        if (unlikely(value >> 58) && value > (~0ULL - digit) / base) overflowed = true;
        value = value * base + digit;
    }
    if (end && at != first) *end = (char *)at;

    if (is_signed && negative) limit++;
    if (unlikely(overflowed || value > limit)) {
        errno = ERANGE;
        return limit;
    }
    return negative ? -value : value;
}

long strtol(const char *text, char **end, int base) { return parse_integer(text, end, base, LONG_MAX, true); }
long long strtoll(const char *text, char **end, int base) { return parse_integer(text, end, base, LLONG_MAX, true); }

unsigned long strtoul(const char *text, char **end, int base) {
    return parse_integer(text, end, base, ULONG_MAX, false);
}

unsigned long long strtoull(const char *text, char **end, int base) {
    return parse_integer(text, end, base, ULLONG_MAX, false);
}

intmax_t strtoimax(const char *text, char **end, int base) { return strtoll(text, end, base); }
uintmax_t strtoumax(const char *text, char **end, int base) { return strtoull(text, end, base); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return strtoll(text, NULL, 10); }

int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }
intmax_t imaxabs(intmax_t value) { return value < 0 ? -value : value; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }

int ffs(int value) { return value ? __builtin_ctz(value) + 1 : 0; }
int ffsl(long value) { return value ? __builtin_ctzl(value) + 1 : 0; }
int ffsll(long long value) { return value ? __builtin_ctzll(value) + 1 : 0; }
