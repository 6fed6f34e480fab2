// printf, strtod and scanf on seeded random numbers and on the hard cases.
// flags: -fno-builtin
#define _GNU_SOURCE
#include "digest.h"
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>

#ifndef SAMPLES
#define SAMPLES 20000
#endif

static double random_double(void) {
    uint64_t bits = next_random();
    switch (below(6)) {
    case 0: return double_from(bits);
    case 1: return double_from(bits >> (1 + below(63)));
    case 2: return (double)(int)bits / (1 << below(20));
    case 3: return below(100000) / 1000.0;
    case 4: return below(1000) * 0.125;
    default: return double_from((bits & 0x800fffffffffffff) | (uint64_t)(960 + below(130)) << 52);
    }
}

static void random_format(char *format, const char *length, const char *letters) {
    *format++ = '%';
    for (const char *flag = "-+ #0"; *flag; flag++)
        if (below(5) == 0) *format++ = *flag;
    if (below(3) == 0) format += sprintf(format, "%u", 1 + below(30));
    if (below(4)) format += sprintf(format, ".%u", below(below(20) ? 20 : 800));
    sprintf(format, "%s%c", length, letters[below(strlen(letters))]);
}

// glibc 2.36 rounds twice just below the least normal number, as for strtof("0x1.bfdcf3p-127").
static int is_just_subnormal(double value, double least) { return fabs(value) >= least / 2 && fabs(value) <= least; }

static void parse(const char *text) {
    char *end;
    errno = 0;
    double value = strtod(text, &end);
    if (!is_just_subnormal(value, DBL_MIN)) record("%s: %llx %d %d", text, bits_from(value), (int)(end - text), errno);
    errno = 0;
    float single = strtof(text, &end);
    if (!is_just_subnormal(single, FLT_MIN)) record("%a %d %d", single, (int)(end - text), errno);
}

static void printing(void) {
    char format[40], text[2000];
    for (int i = 0; i < SAMPLES; i++) {
        random_format(format, "", "eEfFgGaA");
        double value = random_double();
        // glibc drops digits that the # flag should keep when rounding carries %g into a new exponent.
        if (strchr(format, '#') && strpbrk(format, "gG") && snprintf(text, 9, "%e", fabs(value)) && text[0] == '9')
            continue;
        int length = snprintf(text, sizeof text, format, value);
        record("%s %llx %d %s", format, bits_from(value), length, text);
    }
    report("floats");
    static const char *const lengths[] = {"hh", "h", "", "ll", "j"};
    for (int i = 0; i < SAMPLES; i++) {
        unsigned size = below(COUNT(lengths));
        random_format(format, lengths[size], "diuoxXb");
        long long value = next_random();
        value >>= below(64);
        size_t room = below(8) ? sizeof text : 1 + below(10);
        int length = size < 3 ? snprintf(text, room, format, (int)value) : snprintf(text, room, format, value);
        record("%s %d %s", format, length, text);
    }
    report("integers");
}

// Half of the sum of two neighbours, digit by digit.
static void write_midpoint(char *text, double low) {
    char other[1500];
    int length = sprintf(text, "%01400.1080f", low), carry = 0;
    sprintf(other, "%01400.1080f", nextafter(low, INFINITY));
    for (int i = length; i--;) {
        if (text[i] == '.') continue;
        carry += text[i] + other[i] - 2 * '0';
        text[i] = '0' + carry % 10;
        carry /= 10;
    }
    for (int i = 0; i < length; i++) {
        if (text[i] == '.') continue;
        carry = carry * 10 + text[i] - '0';
        text[i] = '0' + carry / 2;
        carry %= 2;
    }
}

static void parsing(void) {
    char text[1600];
    for (int i = 0; i < SAMPLES; i++) {
        int precision = below(25);
        sprintf(text, i % 8 ? "%.*e" : "%.*a", precision, random_double());
        parse(text);
        int length = 0;
        for (int digits = 1 + below(30); digits--;) text[length++] = '0' + below(10);
        text[below(length)] = '.';
        sprintf(text + length, "e%d", (int)below(700) - 360);
        parse(text);
    }
    report("strtod");
    for (int i = 0; i < SAMPLES / 40; i++) {
        double low = fabs(random_double());
        if (!(low < DBL_MAX)) continue;
        write_midpoint(text, low);
        parse(text);
        parse(strcat(text, "1"));
        text[strspn(text, "0.") + 17 + below(20)] = 0;
        parse(text);
    }
    report("midpoints");
    static const char *const odd[] = {
        "", ".", "-", "e5", ".e1", "1e", "1e+", " +.5x", "0x", "0x.p1", "0x1p", "0X.8P1", "inf", "-INFINITYx", "infin",
        "nan", "nan(", "nan(0x7)", "-nan(a_b)", "1e999", "1e-999", "0e999999999999999999999", "4.9e-324", "2.47e-324",
        "2.48e-324", "0x1p-1074", "0x1p-1075", "0x1.00000000000008p0", "0x1.00000000000018p0", "0x1p1024", "1.e1.",
        "0x1.000000000000080000001p0", "1.7976931348623158e308", "1.7976931348623159e308", "3.4028235677973366e38",
        "9007199254740993", "0.000000000000000000000000000000000000000000001", "2.2250738585072011e-308", "00.00",
    };
    for (size_t i = 0; i < COUNT(odd); i++) parse(odd[i]);
    report("odd floats");
    printf("%a %a\n", strtod("2.2250738585072011e-308", NULL), strtof("1.17549421e-38", NULL));
    static const char *const integers[] = {
        "", "-", " +12x", "0x", "0xg", "-0x1F", "0777", "09", "zz", "9223372036854775807", "9223372036854775808",
        "-9223372036854775808", "-9223372036854775809", "18446744073709551615", "18446744073709551616", "-1",
        "-18446744073709551616", "1000000000000000000000000",
    };
    static const int bases[] = {0, 2, 8, 10, 16, 36};
    for (size_t i = 0; i < COUNT(integers) * COUNT(bases); i++) {
        const char *digits = integers[i / COUNT(bases)];
        char *end;
        errno = 0;
        long long value = strtoll(digits, &end, bases[i % COUNT(bases)]);
        record("%s %lld %d %d", digits, value, (int)(end - digits), errno);
        errno = 0;
        value = strtoull(digits, &end, bases[i % COUNT(bases)]);
        record("%llu %d", value, errno);
    }
    report("strtol");
}

static void odd_formats(void) {
    int count;
    char *made;
    printf("[%5s][%-5s][%.2s][%5.1s][%c][%-3c][%%][%*d][%-*d][%.*f][%.*d]\n", "ab", "ab", "abc", "xyz", 'q', 'r', -4, 1,
           3, 2, -1, 0.5, 0, 0);
    printf("%2$s %1$d %3$*4$.*5$f %1$x %%%6$lld\n", 255, "two", 3.14159, 8, 2, 1LL << 40);
    printf("%p %p %10p %s%n|\n", (void *)0, (void *)0x1234, (void *)0xab, (char *)0, &count);
    printf("%f %E %010g %-6a| %+f %zu %td %Lf\n", NAN, INFINITY, -INFINITY, INFINITY, -0.0, (size_t)7, (ptrdiff_t)-7,
           2.5L);
    printf("%.0f %.0f %.0f %#.0f %.1f %g %g %g %.0e %.3g\n", 0.5, 1.5, 2.5, 3.0, 0.25, 1e5, 1e6, 1e-5, 9.5, 999.5);
    SHOW(count);
    SHOW(snprintf(NULL, 0, "%1000000d%s", 1, "abc"));
    SHOW(asprintf(&made, "%300s|%g", "x", 0.1));
    puts(made + 295);
    free(made);
    errno = ENOENT;
    printf("%m\n");
}

static void scanning(void) {
    static const char *const inputs[] = {"",  "  ",    "x",     "12",        "-12 0x1f 017",
                                         "+", "1 2 z", "0 0 0", "123456789", "7,8"};
    static const char *const formats[] = {"%d %i %i", "%2d%3x%o", "%d,%d", "%*d %u %n", " %n%hhd", "%2$d %1$i"};
    for (size_t i = 0; i < COUNT(inputs) * COUNT(formats); i++) {
        int a = 0, b = 0, c = 0, count = sscanf(inputs[i / COUNT(formats)], formats[i % COUNT(formats)], &a, &b, &c);
        record("%s|%s: %d %d %d %d", inputs[i / COUNT(formats)], formats[i % COUNT(formats)], count, a,
               i % COUNT(formats) == 4 ? b != 0 : b, c);
    }
    report("scanf");
    char word[20] = "", set[20] = "", rest[20] = "", letters[4] = "", *made;
    double real, hexadecimal;
    float single;
    void *pointer;
    SHOW(sscanf(" hello a-c]d% 1.5e3 -inf 0x1.8p1 0xff xyz tail", "%3s%2c %[]a-c-]%[^%]%% %lf %f %la %p %*s %ms", word,
                letters, set, rest, &real, &single, &hexadecimal, &pointer, &made));
    printf("%s %s %s %s %g %g %g %p %s\n", word, letters, set, rest, real, single, hexadecimal, pointer, made);
    free(made);
}

int main(void) {
    printing();
    parsing();
    odd_formats();
    scanning();
}
