/* Looking at bytes eight at a time. A load may run past the end of a string, but never into another page. */
#ifndef ANYCC_WORD_H
#define ANYCC_WORD_H

#include "sys/sys.h"
#include "sys/bytes.h"

#define WORD 8

/* After this many bytes, the system's vector routines repay their call. */
#define SHORT_RUN 32

/* Their first use costs a millisecond or two, so they wait until that much work has been done without them. */
#define WORK_BEFORE_VECTORS 200000
extern size_t __work_without_vectors;

#define LOW_BITS 0x0101010101010101ULL
#define HIGH_BITS 0x8080808080808080ULL

struct __attribute__((packed, may_alias)) unaligned_word {
    u64 value;
};

struct __attribute__((packed, may_alias)) unaligned_half {
    u32 value;
};

INLINE bool use_vectors(size_t words) {
    if (!__sys_has_vectors()) return false;
    return __work_without_vectors >= WORK_BEFORE_VECTORS || (__work_without_vectors += words) >= WORK_BEFORE_VECTORS;
}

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

char *__find_byte_or_end(const char *text, int byte);
void *__find_in_long(const void *bytes, u8 byte, size_t size); /* memchr, if the system has vectors */
void *__find_last_byte(const void *bytes, int byte, size_t size);
void *__find_bytes(const void *haystack, size_t size, const void *needle, size_t length);

#endif
