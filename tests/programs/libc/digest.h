/* Seeded random numbers, and a hash that stands for a long run of results. Define VERBOSE to see them all. */
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t random_state = 0x9e3779b97f4a7c15, digest;

static uint64_t next_random(void) {
    random_state ^= random_state << 13;
    random_state ^= random_state >> 7;
    random_state ^= random_state << 17;
    return random_state;
}

static unsigned below(unsigned limit) { return (next_random() >> 32) % limit; }

static double double_from(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static unsigned long long bits_from(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void record(const char *format, ...) {
    static char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
#ifdef VERBOSE
    puts(line);
#endif
    for (const char *at = line; *at; at++) digest = (digest ^ (unsigned char)*at) * 0x100000001b3;
}

static void report(const char *name) {
    printf("%s %016llx\n", name, (unsigned long long)digest);
    digest = 0;
}

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define PICK(array) (array)[below(COUNT(array))]
#define SHOW(expression) printf("%s = %lld\n", #expression, (long long)(expression))
#define TEXT(expression) printf("%s = %s\n", #expression, or_null(expression))
#define FAILS(expression) (errno = 0, printf("%s = %d", #expression, !!(expression)), printf(", errno %d\n", errno))

static const char *or_null(const char *text) { return text ? text : "NULL"; }
