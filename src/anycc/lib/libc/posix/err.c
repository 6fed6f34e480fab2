/* BSD's messages that start with the program's name. */
#include "stdio/stream.h"
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void complain(const char *format, va_list arguments, bool adds_errno) {
    const char *reason = strerror(errno), *path = __program_name ? __program_name : "", *slash = strrchr(path, '/');
    lock_stream(stderr);
    fprintf(stderr, "%s: ", slash ? slash + 1 : path);
    if (format) vfprintf(stderr, format, arguments);
    fprintf(stderr, "%s%s\n", format && adds_errno ? ": " : "", adds_errno ? reason : "");
    unlock_stream(stderr);
}

#define COMPLAIN(adds_errno) \
    va_list arguments; \
    va_start(arguments, format); \
    complain(format, arguments, adds_errno); \
    va_end(arguments)

void warn(const char *format, ...) { COMPLAIN(true); }
void warnx(const char *format, ...) { COMPLAIN(false); }
void vwarn(const char *format, va_list arguments) { complain(format, arguments, true); }
void vwarnx(const char *format, va_list arguments) { complain(format, arguments, false); }

void err(int status, const char *format, ...) {
    COMPLAIN(true);
    exit(status);
}

void errx(int status, const char *format, ...) {
    COMPLAIN(false);
    exit(status);
}

void verr(int status, const char *format, va_list arguments) {
    complain(format, arguments, true);
    exit(status);
}

void verrx(int status, const char *format, va_list arguments) {
    complain(format, arguments, false);
    exit(status);
}
