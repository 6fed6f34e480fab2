/* Runs of bytes with a known length. */
#include "string/word.h"
#include <string.h>

void *memcpy(void *to, const void *from, size_t size) {
    __builtin_memcpy(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, (u8)byte, size);
    return to;
}

static NOINLINE void move_overlapping(u8 *to, const u8 *from, size_t size) {
    if (to < from) {
        for (; size >= WORD; size -= WORD, to += WORD, from += WORD) AT(word, to) = AT(word, from);
        while (size--) *to++ = *from++;
    } else {
        for (; size >= WORD; size -= WORD) AT(word, to + size - WORD) = AT(word, from + size - WORD);
        while (size--) to[size] = from[size];
    }
}

void *memmove(void *to, const void *from, size_t size) {
    if (size <= SHORT_MOVE)
        move_short(to, from, size);
    else if (__sys_can_move())
        __sys_move(to, from, size);
    else if ((size_t)to - (size_t)from >= size && (size_t)from - (size_t)to >= size)
        memcpy(to, from, size);
    else
        move_overlapping(to, from, size);
    return to;
}

static NOINLINE int compare_by_words(const u8 *a, const u8 *b, size_t size) {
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
        if (use_vectors()) return __vector_memcmp(a, b, size);
        at = MIN(at + WORD, last);
    }
    at += first_marked(difference);
    return a[at] - b[at];
}

int memcmp(const void *a, const void *b, size_t size) {
    return vectors_are_on() ? __vector_memcmp(a, b, size) : compare_by_words(a, b, size);
}

static NOINLINE void *find_by_words(const void *bytes, u8 byte, size_t size) {
    if (size == 0) return NULL;
    size_t skipped = (size_t)bytes % WORD;
    const u8 *start = bytes, *at = start - skipped;
    u64 pattern = repeat_byte(byte), marks = zero_bytes((load_word(at) ^ pattern) | ((1ULL << skipped * 8) - 1));
    while (!marks) {
        size_t done = (at += WORD) - start;
        if (done >= size) return NULL;
        if (use_vectors()) return __vector_memchr(at, byte, size - done);
        marks = zero_bytes(load_word(at) ^ pattern);
    }
    at += first_marked(marks);
    return (size_t)(at - start) < size ? (void *)at : NULL;
}

void *memchr(const void *bytes, int byte, size_t size) {
    return vectors_are_on() ? __vector_memchr(bytes, byte, size) : find_by_words(bytes, byte, size);
}

void *__find_last_byte(const void *bytes, int byte, size_t size) {
    const u8 *start = bytes;
    u64 pattern = repeat_byte(byte);
    while (size >= WORD && !zero_bytes(load_word(start + size - WORD) ^ pattern)) {
        size -= WORD;
        if (size >= LARGEST_VECTOR && use_vectors()) size = __vector_trim(start, byte, size);
    }
    while (size--)
        if (start[size] == (u8)byte) return (void *)(start + size);
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t size) { return __find_last_byte(bytes, byte, size); }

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
