// Wide characters, dates, time zones and getopt.
#define _GNU_SOURCE
#include "digest.h"
#include <errno.h>
#include <getopt.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

static void wide_characters(void) {
    TEXT(setlocale(LC_ALL, "C.UTF-8"));
    TEXT(setlocale(LC_ALL, "xx_YY"));
    wchar_t wide[60], word[20], rest[20], *end;
    char bytes[60];
    SHOW(mbstowcs(wide, "aé€😀", 60));
    SHOW(wcstombs(bytes, wide, 5));
    SHOW(wcstombs(NULL, wide, 0));
    FAILS(mbstowcs(wide, "\xc0\x80", 9) != (size_t)-1);
    FAILS(mbstowcs(wide, "\xed\xa0\x80", 9) != (size_t)-1);
    mbstate_t state = {0}, out = {0};
    char16_t unit = 0;
    for (const char *at = "😀\0"; at[0] || !mbsinit(&state); at += *at != 0) {
        int used = mbrtoc16(&unit, at, 1, &state);
        printf("%d %x %d, ", used, unit, used == -2 ? 0 : (int)c16rtomb(bytes, unit, &out));
        if (used == -3) break;
    }
    printf("[%ls][%6.3ls][%lc]\n", L"é€", L"é€", L'ß');
    SHOW(swprintf(wide, 60, L"é%5.2s|%-4ls|%3lc|%.1f", "äöü", L"€", L'ß', 2.25));
    printf("%ls\n", wide);
    SHOW(swprintf(wide, 3, L"%d", 1234));
    int number, used;
    SHOW(swscanf(L"12 añb€c ñx", L"%d %3ls%l[a-c€]%n %s", &number, word, rest, &used, bytes));
    printf("%d %ls %ls %d %s\n", number, word, rest, used, bytes);
    printf("%g ", wcstod(L" -1.5e2é", &end));
    printf("%ls %ld %ls %d\n", end, wcstol(L"0x1f", NULL, 0), wcsstr(L"naïve", L"ïv"), wcscasecmp(L"ÉA", L"éa"));
    for (const wchar_t *at = L"aZ9 ,\téÉßñΩωжЖ中€\u2003\u00a0ÿ"; *at; at++)
        printf("%d%d%d%d%d%d%d %x %x\n", !iswalpha(*at), !iswupper(*at), !iswlower(*at), !iswspace(*at), !iswpunct(*at),
               !iswprint(*at), !iswctype(*at, wctype("digit")), towupper(*at), towlower(*at));
    printf("%d %d %s %s\n", wcswidth(L"a中é\u0301😀", 9), wcwidth(7), nl_langinfo(CODESET), nl_langinfo(ABMON_12));
    FILE *file = tmpfile();
    SHOW(fwprintf(file, L"ü%d\n€", 5));
    rewind(file);
    SHOW(ungetwc(fgetwc(file), file));
    while (fgetws(wide, 60, file)) printf("%ls|", wide);
    SHOW(fwide(file, 0) > 0);
}

static void dates(void) {
    static const char *const zones[] = {
        "UTC0", "CET-1CEST,M3.5.0,M10.5.0/3", "<+0545>-5:45", "AEST-10AEDT,M10.1.0,M4.1.0/3", "AAA3BBB,J60/1,300",
        "America/New_York", ":Europe/Dublin", "Asia/Kolkata",
    };
    char text[400];
    for (size_t z = 0; z < COUNT(zones); z++) {
        setenv("TZ", zones[z], 1);
        tzset();
        for (int i = 0; i < 300; i++) {
            time_t time = below(4000000000u) - (z >= 5 ? 1500000000LL : -100000000);
            struct tm date = *localtime(&time);
            strftime(text, sizeof text,
                     "%a %A %b %B %c %C %D %e %F %g %G %I %j %p %r %u %U %V %w %W %y %z %Z %-d %_5m %^b %q%%", &date);
            record("%s %d", text, date.tm_isdst);
            record("%s", asctime(gmtime(&time)));
            record("%d", mktime(&date) == time);
            date.tm_mon += (int)below(50) - 25;
            date.tm_mday += (int)below(100) - 50;
            date.tm_hour = 12;
            date.tm_isdst = -1;
            time = mktime(&date);
            record("%lld %d %d %lld", (long long)time, date.tm_yday, date.tm_isdst,
                   (long long)timegm(&(struct tm){.tm_year = i, .tm_mon = -i}));
        }
        report(zones[z]);
    }
    SHOW(strftime(text, 4, "%Y", gmtime(&(time_t){0})));
    FAILS(gmtime(&(time_t){INT64_MAX}));
    static const char *const cases[][2] = {
        {"2024-02-29 13:05:09 +0130!", "%F %T %z"}, {"tue, 5 MARCH 68 12:30 am", "%a, %d %b %y %I:%M %p"},
        {"19 99 060", "%C %y %j"}, {"2021 10 3", "%Y %U %w"}, {"20240131", "%Y%m%d"}, {"13/01/02", "%D"}, {"x", "%%"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct tm date = {0};
        const char *rest = strptime(cases[i][0], cases[i][1], &date);
        strftime(text, sizeof text, "%F %T %j %w", &date);
        printf("%s: %s %s %ld\n", cases[i][0], or_null(rest), rest ? text : "", date.tm_gmtoff);
    }
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    nanosleep(&(struct timespec){0, 2000000}, NULL);
    clock_gettime(CLOCK_MONOTONIC, &after);
    SHOW((after.tv_sec - before.tv_sec) * 1000000000LL + after.tv_nsec - before.tv_nsec >= 2000000);
    SHOW(clock() >= 0 && timespec_get(&after, TIME_UTC) && llabs(after.tv_sec - time(NULL)) < 60);
}

static void options(void) {
    static char *const words[] = {"-a",         "-abx",     "-b",           "-c",     "-cy",      "-z",  "--",
                                  "-",          "file",     "other",        "--size", "--size=3", "--s", "--si",
                                  "--silent=1", "--colour", "--colour=red", "--what", "-size"};
    static const char *const letters[] = {"ab:c::", "+ab:c::", "-ab:", ":ab:"};
    static const struct option names[] = {
        {"size", 1, NULL, 's'}, {"silent", 0, NULL, 'q'}, {"colour", 2, NULL, 'k'}, {0}};
    opterr = 0;
    for (int i = 0; i < 2000; i++) {
        char *argv[9] = {"program"};
        int argc = 1 + below(8), letter;
        for (int word = 1; word < argc; word++) argv[word] = PICK(words);
        const char *chosen = PICK(letters);
        for (int word = 1; word < argc; word++) record("%s <%s>", chosen, argv[word]);
        optind = 0;
        while ((letter = (i % 2 ? getopt_long : getopt_long_only)(argc, argv, chosen, names, NULL)) != -1)
            record("%d %s %d %d", letter, or_null(optarg), optind, letter == '?' ? optopt : 0);
        for (int word = optind; word < argc; word++) record("%s", argv[word]);
    }
    report("getopt");
}

int main(void) {
    wide_characters();
    dates();
    options();
}
