/* What every file of the library shares. Include it first.
 *
 * A program may define any name that ISO C does not reserve, and its definition wins. So the library calls
 * itself only by ISO C's names and by names that start with two underscores. */
#ifndef ANYCC_INTERNAL_H
#define ANYCC_INTERNAL_H

#define _GNU_SOURCE 1

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>

typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;
typedef __INT64_TYPE__ i64;

#define likely(test) __builtin_expect(!!(test), 1)
#define unlikely(test) __builtin_expect(!!(test), 0)
#define NOINLINE __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define I64_MAX 0x7fffffffffffffffLL
#define BILLION 1000000000

INLINE bool is_digit(int c) { return (unsigned)c - '0' < 10; }
INLINE bool is_letter(int c) { return ((unsigned)c | 32) - 'a' < 26; }
INLINE bool is_space(int c) { return c == ' ' || (unsigned)c - '\t' < 5; }
INLINE int to_lower(int c) { return (unsigned)c - 'A' < 26 ? c | 32 : c; }

/* The value of a digit in any base up to 36, or 36. */
INLINE unsigned digit_value(int c) {
    if (is_digit(c)) return c - '0';
    return is_letter(c) ? (c | 32) - 'a' + 10 : 36;
}

INLINE u64 bits_of(double value) { return (union { double value; u64 bits; }){.value = value}.bits; }
INLINE double double_of(u64 bits) { return (union { double value; u64 bits; }){.bits = bits}.value; }
INLINE u32 bits_of_float(float value) { return (union { float value; u32 bits; }){.value = value}.bits; }
INLINE float float_of(u32 bits) { return (union { float value; u32 bits; }){.bits = bits}.value; }

INLINE int fail(int error) {
    errno = error;
    return -1;
}

INLINE void *fail_null(int error) {
    errno = error;
    return NULL;
}

/* Turns a result of the system layer, where an error is a negative number, into POSIX's form. */
INLINE i64 posix_result(i64 result) { return result < 0 ? fail((int)-result) : result; }

/* A lock is an int that starts as zero. In a program without threads, the link removes the locking. */
enum { UNLOCKED, LOCKED, CONTENDED };

bool __wait_for_lock(int *state, i64 deadline);
void __sys_wake(int *address);

INLINE bool try_lock(int *state) {
    int expected = UNLOCKED;
    return __atomic_compare_exchange_n(state, &expected, LOCKED, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

INLINE void lock(int *state) {
    if (__builtin_anycc_threaded() && unlikely(!try_lock(state))) __wait_for_lock(state, I64_MAX);
}

INLINE void unlock(int *state) {
    if (__builtin_anycc_threaded() && unlikely(__atomic_exchange_n(state, UNLOCKED, __ATOMIC_SEQ_CST) == CONTENDED))
        __sys_wake(state);
}

/* Its address tells the threads apart. */
extern _Thread_local char __this_thread;

/* False in a library, where the process belongs to someone else. */
extern bool __is_program;
extern const char *__program_name;

/* Set by stdio once a stream holds output, so that a program without stdio links none of it. */
extern void (*__flush_at_exit)(void);

void __finish(void);
void __finish_at_unload(void);
void __release_thread_cache(void);
void __deliver_signal(int number);
char *__duplicate(const char *text, size_t length);
size_t __bounded_length(const char *text, size_t limit);
int __compare_folded(const char *a, const char *b, size_t limit);
char **__environment(void);
int __resolve_path(const char *path, char *resolved);

#endif
