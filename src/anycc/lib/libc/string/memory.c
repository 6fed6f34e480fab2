/* Runs of bytes with a known length. */
#include "string/word.h"
#include <string.h>

size_t __work_without_vectors;

void *memcpy(void *to, const void *from, size_t size) {
    __builtin_memcpy(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, (u8)byte, size);
    return to;
}

#define AT(Type, address) (((struct unaligned_##Type *)(address))->value)

static NOINLINE void move_overlapping(u8 *to, const u8 *from, size_t size) {
    if (to < from) {
        for (; size >= WORD; size -= WORD, to += WORD, from += WORD) AT(word, to) = AT(word, from);
        while (size--) *to++ = *from++;
    } else {
        for (; size >= WORD; size -= WORD) AT(word, to + size - WORD) = AT(word, from + size - WORD);
        while (size--) to[size] = from[size];
    }
}

/* Everything is loaded before anything is stored. Pieces from the two ends may cover the same bytes. */
INLINE void move_short(u8 *to, const u8 *from, size_t size) {
    if (size >= WORD) {
        size_t inner = size > 2 * WORD ? WORD : 0, last = size - WORD;
        u64 a = AT(word, from), b = AT(word, from + inner), c = AT(word, from + last - inner),
            d = AT(word, from + last);
        AT(word, to) = a;
        AT(word, to + inner) = b;
        AT(word, to + last - inner) = c;
        AT(word, to + last) = d;
    } else if (size >= 4) {
        u32 a = AT(half, from), b = AT(half, from + size - 4);
        AT(half, to) = a;
        AT(half, to + size - 4) = b;
    } else if (size) {
        u8 a = from[0], b = from[size / 2], c = from[size - 1];
        to[0] = a;
        to[size / 2] = b;
        to[size - 1] = c;
    }
}

void *memmove(void *to, const void *from, size_t size) {
    if (size <= 4 * WORD)
        move_short(to, from, size);
    else if (__sys_can_move())
        __sys_move(to, from, size);
    else if ((size_t)to - (size_t)from >= size && (size_t)from - (size_t)to >= size)
        memcpy(to, from, size);
    else
        move_overlapping(to, from, size);
    return to;
}

static NOINLINE int compare_long(const u8 *a, const u8 *b, int size) { return __sys_compare(a, size, b, size); }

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
        if (size - SHORT_RUN - 1 < __INT_MAX__ - SHORT_RUN && use_vectors(1)) return compare_long(a, b, size);
        at = MIN(at + WORD, last);
    }
    at += first_marked(difference);
    return a[at] - b[at];
}

/* It stays within a page at a time, as the size may overstate the object [C17 7.24.5.1]. */
NOINLINE void *__find_in_long(const void *bytes, u8 byte, size_t size) {
    const u8 *at = bytes;
    for (size_t step; (step = MIN(size, rest_of_page(at))); at += step, size -= step) {
        int index = __sys_find_byte(at, step, byte);
        if (index >= 0) return (void *)(at + index);
    }
    return NULL;
}

void *memchr(const void *bytes, int byte, size_t size) {
    if (size == 0) return NULL;
    size_t skipped = (size_t)bytes % WORD;
    const u8 *start = bytes, *at = start - skipped;
    u64 pattern = repeat_byte(byte), marks = zero_bytes((load_word(at) ^ pattern) | ((1ULL << skipped * 8) - 1));
    while (!marks) {
        size_t done = (at += WORD) - start;
        if (done >= size) return NULL;
        if (done >= SHORT_RUN && use_vectors(1)) return __find_in_long(at, byte, size - done);
        marks = zero_bytes(load_word(at) ^ pattern);
    }
    at += first_marked(marks);
    return (size_t)(at - start) < size ? (void *)at : NULL;
}

static NOINLINE int find_last_in_long(const u8 *start, int size, u8 byte) { return __sys_find_last(start, size, byte); }

void *__find_last_byte(const void *bytes, int byte, size_t size) {
    const u8 *start = bytes;
    if (size > 2 * SHORT_RUN && size <= __INT_MAX__ && use_vectors(size / WORD)) {
        int index = find_last_in_long(start, size, byte);
        return index < 0 ? NULL : (void *)(start + index);
    }
    u64 pattern = repeat_byte(byte);
    while (size >= WORD && !zero_bytes(load_word(start + size - WORD) ^ pattern)) size -= WORD;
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
