/* Atomic operations on objects that the machine cannot exchange in one step. */

#include <stddef.h>
#include <stdint.h>

/* Exchange one or two bytes through the aligned word around them. Returns what they held. */
uint32_t __anycc_compare_exchange_narrow(void *object, uint32_t expected, uint32_t desired, int size) {
    int offset = (uintptr_t)object % sizeof(uint32_t);
    uint32_t *word = (uint32_t *)((char *)object - offset);
    int shift = 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 - size - offset : offset);
    uint32_t mask = (size == 1 ? 0xFFu : 0xFFFFu) << shift;
    uint32_t seen = __atomic_load_n(word, __ATOMIC_SEQ_CST);
    while ((seen & mask) >> shift == expected) {
        uint32_t changed = (seen & ~mask) | (desired << shift & mask);
        if (__atomic_compare_exchange_n(word, &seen, changed, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            return expected;
    }
    return (seen & mask) >> shift;
}

static int busy;

static void lock(void) {
    while (__atomic_exchange_n(&busy, 1, __ATOMIC_SEQ_CST))
        continue;
}

static void unlock(void) {
    __atomic_store_n(&busy, 0, __ATOMIC_SEQ_CST);
}

void __anycc_locked_copy(void *to, const void *from, size_t size) {
    lock();
    __builtin_memcpy(to, from, size);
    unlock();
}

int __anycc_locked_compare_exchange(void *object, const unsigned char *expected, const void *desired,
                                    unsigned char *seen, size_t size) {
    lock();
    __builtin_memcpy(seen, object, size);
    size_t same = 0;
    while (same < size && seen[same] == expected[same])
        same++;
    if (same == size)
        __builtin_memcpy(object, desired, size);
    unlock();
    return same == size;
}
