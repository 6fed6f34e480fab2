/* Measuring, copying and comparing strings. */
#include "string/word.h"
#include <stdlib.h>
#include <string.h>

static NOINLINE size_t measure_by_words(const char *text) {
    size_t skipped = (size_t)text % WORD;
    const char *at = text - skipped;
    u64 marks = zero_bytes(load_word(at) | ((1ULL << skipped * 8) - 1));
    while (!marks) {
        at += WORD;
        if (use_vectors()) return at - text + __vector_strlen(at);
        marks = zero_bytes(load_word(at));
    }
    return at + first_marked(marks) - text;
}

size_t strlen(const char *text) { return vectors_are_on() ? __vector_strlen(text) : measure_by_words(text); }

size_t __bounded_length(const char *text, size_t limit) {
    const char *end = memchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

size_t strnlen(const char *text, size_t limit) { return __bounded_length(text, limit); }

INLINE char *copy_string(char *to, const char *from) {
    if (vectors_are_on()) return __vector_stpcpy(to, from);
    size_t length = measure_by_words(from);
    memcpy(to, from, length + 1);
    return to + length;
}

static char *copy_and_pad(char *to, const char *from, size_t size) {
    size_t length = __bounded_length(from, size);
    memcpy(to, from, length);
    return memset(to + length, 0, size - length);
}

char *stpcpy(char *to, const char *from) { return copy_string(to, from); }
char *stpncpy(char *to, const char *from, size_t size) { return copy_and_pad(to, from, size); }

char *strcpy(char *to, const char *from) {
    copy_string(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    copy_and_pad(to, from, size);
    return to;
}

char *strcat(char *to, const char *from) {
    strcpy(to + strlen(to), from);
    return to;
}

char *strncat(char *to, const char *from, size_t limit) {
    size_t length = __bounded_length(from, limit);
    char *end = memcpy(to + strlen(to), from, length);
    end[length] = 0;
    return to;
}

char *__duplicate(const char *text, size_t length) {
    char *copy = malloc(length + 1);
    if (!copy) return NULL;
    copy[length] = 0;
    return memcpy(copy, text, length);
}

char *strdup(const char *text) { return __duplicate(text, strlen(text)); }
char *strndup(const char *text, size_t limit) { return __duplicate(text, __bounded_length(text, limit)); }

static NOINLINE int compare_by_words(const u8 *a, const u8 *b) {
    for (;;) {
        if (likely(word_fits_page(a) && word_fits_page(b))) {
            u64 word = load_word(a);
            u64 marks = (word ^ load_word(b)) | zero_bytes(word);
            if (marks) return a[first_marked(marks)] - b[first_marked(marks)];
            a += WORD;
            b += WORD;
            if (use_vectors()) return __vector_strcmp(a, b);
        } else {
            if (*a != *b || !*a) return *a - *b;
            a++;
            b++;
        }
    }
}

int strcmp(const char *left, const char *right) {
    const u8 *a = (const u8 *)left, *b = (const u8 *)right;
    return vectors_are_on() ? __vector_strcmp(a, b) : compare_by_words(a, b);
}

static NOINLINE int compare_start_by_words(const u8 *a, const u8 *b, size_t limit) {
    for (size_t at = 0; at < limit;) {
        if (likely(word_fits_page(a + at) && word_fits_page(b + at))) {
            u64 word = load_word(a + at);
            u64 marks = (word ^ load_word(b + at)) | zero_bytes(word);
            if (marks) {
                at += first_marked(marks);
                return at < limit ? a[at] - b[at] : 0;
            }
            at += WORD;
            if (at < limit && use_vectors()) return __vector_strncmp(a + at, b + at, limit - at);
        } else {
            if (a[at] != b[at] || !a[at]) return a[at] - b[at];
            at++;
        }
    }
    return 0;
}

int strncmp(const char *left, const char *right, size_t limit) {
    const u8 *a = (const u8 *)left, *b = (const u8 *)right;
    return vectors_are_on() ? __vector_strncmp(a, b, limit) : compare_start_by_words(a, b, limit);
}

int __compare_folded(const char *a, const char *b, size_t limit) {
    for (size_t at = 0; at < limit; at++) {
        int x = (u8)a[at], y = (u8)b[at];
        if (x != y && to_lower(x) != to_lower(y)) return to_lower(x) - to_lower(y);
        if (!x) break;
    }
    return 0;
}

int strcasecmp(const char *a, const char *b) { return __compare_folded(a, b, -1); }
int strncasecmp(const char *a, const char *b, size_t limit) { return __compare_folded(a, b, limit); }
int strcoll(const char *a, const char *b) { return strcmp(a, b); }

size_t strxfrm(char *to, const char *from, size_t size) {
    size_t length = strlen(from);
    if (length < size) memcpy(to, from, length + 1);
    return length;
}
