/* The printf family: each member gives the interpreter a place for its output. */
#include "stdio/format.h"
#include "stdio/stream.h"
#include "wide/utf8.h"
#include <stdlib.h>
#include <string.h>

/* Output is gathered here first, so that an unbuffered stream gets a message in one write. */
#define STAGE_SIZE 1024

static bool drain_to_stream(struct output *out) {
    size_t size = out->at - out->start;
    if (__write_bytes(out->target, out->start, size) != size) return false;
    out->drained += size;
    if (unlikely(out->is_wide))
        for (size_t i = 0; i < size; i++) out->drained -= is_continuation(out->start[i]);
    out->at = out->start;
    return true;
}

int __format_to_stream(FILE *stream, const char *format, va_list arguments, bool is_wide) {
    /* Programs print whole texts this way, since gcc makes it a `putc`. */
    if (format[0] == '%' && format[1] == 'c' && !format[2] && !is_wide)
        return fputc(va_arg(arguments, int), stream) == EOF ? -1 : 1;
    char stage[STAGE_SIZE];
    struct output out = {stage, stage, stage + sizeof stage, 0, drain_to_stream, stream, is_wide};
    lock_stream(stream);
    int length = __format(&out, format, arguments);
    if (out.drain && out.at != stage && !drain_to_stream(&out)) length = -1;
    unlock_stream(stream);
    return length < 0 ? length : (int)out.drained;
}

static bool grow_on_heap(struct output *out) {
    size_t size = out->at - out->start, capacity = 2 * size + 100;
    char *start = realloc(out->start, capacity + 1);
    if (!start) return false;
    out->start = start;
    out->at = start + size;
    out->end = start + capacity;
    return true;
}

int __format_to_heap(char **text, const char *format, va_list arguments, bool is_wide) {
    struct output out = {.drain = grow_on_heap, .is_wide = is_wide};
    int length = grow_on_heap(&out) ? __format(&out, format, arguments) : -1;
    if (length < 0)
        free(out.start);
    else
        *out.at = 0;
    *text = length < 0 ? NULL : out.start;
    return length;
}

int vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    char unused;
    if (size == 0) text = &unused;
    size_t room = size ? MIN(size - 1, MIN(~(size_t)text, __INT_MAX__)) : 0;
    struct output out = {text, text, text + room};
    int length = __format(&out, format, arguments);
    *out.at = 0;
    return length;
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    return __format_to_stream(stream, format, arguments, false);
}

int vdprintf(int fd, const char *format, va_list arguments) {
    FILE stream = {.fd = fd, .flags = CAN_WRITE, .buffering = _IONBF};
    return vfprintf(&stream, format, arguments);
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int vsprintf(char *text, const char *format, va_list arguments) { return vsnprintf(text, -1, format, arguments); }

int vasprintf(char **text, const char *format, va_list arguments) {
    return __format_to_heap(text, format, arguments, false);
}

int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf(stdout, format, arguments)); }
int fprintf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfprintf(stream, format, arguments)); }
int dprintf(int fd, const char *format, ...) { RETURN_WITH_ARGUMENTS(vdprintf(fd, format, arguments)); }
int sprintf(char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsnprintf(text, -1, format, arguments)); }

int snprintf(char *text, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}

int asprintf(char **text, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(__format_to_heap(text, format, arguments, false));
}

int strfromd(char *text, size_t size, const char *format, double x) { return snprintf(text, size, format, x); }
int strfromf(char *text, size_t size, const char *format, float x) { return snprintf(text, size, format, x); }
int strfroml(char *text, size_t size, const char *format, long double x) { return strfromd(text, size, format, x); }
