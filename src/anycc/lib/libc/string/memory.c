/* Runs of bytes with a known length. */
#include "string/word.h"
#include "sys/bytes.h"
#include <string.h>

void *memcpy(void *to, const void *from, size_t size) {
    __builtin_memcpy(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, byte, size);
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    move_bytes(to, from, size);
    return to;
}

int memcmp(const void *left, const void *right, size_t size) {
    const u8 *a = left, *b = right;
    if (size < WORD) {
        for (size_t i = 0; i < size; i++)
            if (a[i] != b[i]) return a[i] - b[i];
        return 0;
    }
    /* The last word overlaps the one before it. */
    size_t at = 0, last = size - WORD;
    u64 difference;
    while (!(difference = load_word(a + at) ^ load_word(b + at))) {
        if (at == last) return 0;
        at = MIN(at + WORD, last);
    }
    at += first_marked(difference);
    return a[at] - b[at];
}

/* It must stop at the first match, as the size may overstate the object [C17 7.24.5.1]. */
void *memchr(const void *bytes, int byte, size_t size) {
    const u8 *at = bytes;
    u64 pattern = repeat_byte(byte);
    while (size) {
        size_t step = 1;
        if (likely(word_fits_page(at))) {
            u64 marks = zero_bytes(load_word(at) ^ pattern);
            if (marks) return first_marked(marks) < size ? (void *)(at + first_marked(marks)) : NULL;
            step = MIN(size, WORD);
        } else if (*at == (u8)byte) {
            return (void *)at;
        }
        at += step;
        size -= step;
    }
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t size) {
    const u8 *start = bytes;
    u64 pattern = repeat_byte(byte);
    while (size >= WORD && !zero_bytes(load_word(start + size - WORD) ^ pattern)) size -= WORD;
    while (size--)
        if (start[size] == (u8)byte) return (void *)(start + size);
    return NULL;
}

void *memccpy(void *to, const void *from, int stop, size_t size) {
    const char *found = memchr(from, stop, size);
    if (found) size = found + 1 - (const char *)from;
    memcpy(to, from, size);
    return found ? (char *)to + size : NULL;
}

void *memset_explicit(void *to, int byte, size_t size) {
    volatile u8 *bytes = to;
    for (size_t i = 0; i < size; i++) bytes[i] = byte;
    return to;
}

void explicit_bzero(void *to, size_t size) { memset_explicit(to, 0, size); }
void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }
int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
void bzero(void *to, size_t size) { memset(to, 0, size); }
