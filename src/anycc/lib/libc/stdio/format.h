/* What the printf and scanf families share. */
#ifndef ANYCC_FORMAT_H
#define ANYCC_FORMAT_H

#include "internal.h"
#include <stdarg.h>
#include <stdio.h>

/* The body of a variadic function that hands what follows `format` to a call, as `arguments`. */
#define RETURN_WITH_ARGUMENTS(call) \
    va_list arguments; \
    va_start(arguments, format); \
    int result = call; \
    va_end(arguments); \
    return result

/* Where formatted bytes go. When `at` reaches `end`, `drain` makes room; without one, the rest is only counted. */
struct output {
    char *start, *at, *end;
    size_t drained; /* bytes that are not between `start` and `at` */
    bool (*drain)(struct output *);
    void *target;
    bool is_wide; /* widths and precisions count characters and not bytes */
    bool failed;
};

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZERO_PAD = 16 };

struct conversion {
    int flags, width;
    int precision; /* negative if absent */
    int size;      /* of an integer argument, in bytes */
    bool is_long;  /* a single `l` */
    char letter;
};

void __emit_slowly(struct output *out, const char *bytes, size_t size);
void __emit_repeated(struct output *out, char byte, ptrdiff_t count);

INLINE void emit(struct output *out, const char *bytes, size_t size) {
    char *at = out->at;
    if (unlikely(size > (size_t)(out->end - at))) {
        __emit_slowly(out, bytes, size);
        return;
    }
    out->at = at + size;
    __builtin_memcpy(at, bytes, size);
}

INLINE void emit_byte(struct output *out, char byte) {
    if (likely(out->at != out->end))
        *out->at++ = byte;
    else
        __emit_repeated(out, byte, 1);
}

INLINE void emit_repeated(struct output *out, char byte, ptrdiff_t count) {
    if (count > 0) __emit_repeated(out, byte, count);
}

/* Emits the padding and the prefix that come before `length` bytes, and returns the spaces that are due after. */
ptrdiff_t __open_field(struct output *out, const struct conversion *how, const char *prefix, size_t length);
void __format_float(struct output *out, const struct conversion *how, double value);
int __format(struct output *out, const char *format, va_list arguments);
int __format_to_stream(FILE *stream, const char *format, va_list arguments, bool is_wide);
int __format_to_heap(char **text, const char *format, va_list arguments, bool is_wide);

/* Reads a length modifier into `size` and `is_long`, and the letter after it. */
const char *__parse_length_and_letter(const char *format, struct conversion *how);
void __store_integer(void *target, int size, u64 value);

/* Scans `stream`, or if that is NULL, `text`. */
int __scan(FILE *stream, const char *text, const char *format, va_list arguments, bool is_wide);

#endif
