/* Looking at bytes eight at a time. A load may run past the end of a string, but never into another page. */
#ifndef ANYCC_WORD_H
#define ANYCC_WORD_H

#include "string/vector.h"

#define WORD 8

#define LOW_BITS 0x0101010101010101ULL
#define HIGH_BITS 0x8080808080808080ULL

struct __attribute__((packed, may_alias)) unaligned_word {
    u64 value;
};

struct __attribute__((packed, may_alias)) unaligned_half {
    u32 value;
};

/* The first byte is the lowest, whatever the machine's byte order. */
INLINE u64 load_word(const void *address) {
    u64 word = ((const struct unaligned_word *)address)->value;
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

INLINE bool word_fits_page(const void *address) { return ((size_t)address & (PAGE_SIZE - 1)) <= PAGE_SIZE - WORD; }
INLINE size_t rest_of_page(const void *address) { return PAGE_SIZE - ((size_t)address & (PAGE_SIZE - 1)); }
INLINE u64 repeat_byte(int byte) { return (u8)byte * LOW_BITS; }

/* Marks the first zero byte; later marks may be false. */
INLINE u64 zero_bytes(u64 word) { return (word - LOW_BITS) & ~word & HIGH_BITS; }
INLINE size_t first_marked(u64 marks) { return (unsigned)__builtin_ctzll(marks) / 8; }

#define AT(Type, address) (((struct unaligned_##Type *)(address))->value)

#define SHORT_MOVE (4 * WORD)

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

char *__find_byte_or_end(const char *text, int byte);
void *__find_last_byte(const void *bytes, int byte, size_t size);
void *__find_bytes(const void *haystack, size_t size, const void *needle, size_t length);

#endif
