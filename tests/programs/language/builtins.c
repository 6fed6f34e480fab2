// Bit, overflow, floating and atomic builtins, and the attributes that act at link time.
#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>

#define SHOW(x) printf("%s = %lld\n", #x, (long long)(x))

static const long long edges[] = {0, 1, -1, 2, 127, 128, 255, -128, INT_MAX, INT_MIN, UINT_MAX, LLONG_MAX, LLONG_MIN};
enum { EDGES = sizeof edges / sizeof *edges };

#define OVERFLOWS(A, B, R) \
    do { \
        unsigned long long digest = 0; \
        for (int i = 0; i < EDGES * EDGES; i++) { \
            A a = (A)edges[i / EDGES] << (sizeof(A) > 8 ? i % 3 * 32 : 0); \
            B b = edges[i % EDGES]; \
            R sum, difference, product; \
            digest = digest * 31 + __builtin_add_overflow(a, b, &sum); \
            digest = digest * 31 + __builtin_sub_overflow(a, b, &difference); \
            digest = digest * 31 + __builtin_mul_overflow(a, b, &product); \
            digest += (unsigned long long)sum ^ (unsigned long long)difference * 3 ^ (unsigned long long)product * 5; \
        } \
        printf("%s, %s, %s: %llx\n", #A, #B, #R, digest); \
    } while (0)

static void overflows(void) {
    OVERFLOWS(int, int, int);
    OVERFLOWS(long long, int, long long);
    OVERFLOWS(unsigned, unsigned, unsigned);
    OVERFLOWS(unsigned, int, signed char);
    OVERFLOWS(int, int, unsigned long long);
    OVERFLOWS(unsigned long long, unsigned long long, long long);
    OVERFLOWS(unsigned long long, long long, unsigned long long);
    OVERFLOWS(__int128, __int128, __int128);
    OVERFLOWS(unsigned __int128, long long, __int128);
    OVERFLOWS(__int128, unsigned __int128, unsigned);
}

static void bits(unsigned long long value) {
    printf("%d %d %d %d ", __builtin_clzll(value), __builtin_ctzll(value), __builtin_popcountll(value),
           __builtin_parity(value));
    printf("%d %d %x %x %llx\n", __builtin_ffs(value), __builtin_clrsb(value), __builtin_bswap16(value),
           __builtin_bswap32(value), (unsigned long long)__builtin_bswap64(value));
}

static void classes(double x) {
    printf("%d %d %d %d %d %d %g\n", __builtin_fpclassify(0, 1, 2, 3, 4, x), __builtin_isinf_sign(x), !!isnan(x),
           !!isnormal((float)x), !!signbit(x), islessgreater(x, 1), __builtin_copysign(2, -x));
}

struct three { char bytes[3]; };
struct pair { short a, b; };

static void atomics(void) {
    static _Atomic unsigned char neighbours[4] = {1, 250, 3, 4};
    static _Atomic double real = 1.5;
    static _Atomic struct pair pair;
    static int items[4], plain = 6;
    _Atomic(int *) pointer = items;
    _Atomic long counter = 5;
    SHOW(neighbours[1] += 10);
    SHOW(neighbours[1]-- + neighbours[0] + neighbours[2]);
    SHOW(atomic_exchange(&real, 4) + real);
    SHOW(++pointer - items);
    SHOW(atomic_fetch_sub(&counter, 7));
    SHOW(counter <<= 1);
    long expected = 0;
    SHOW(atomic_compare_exchange_strong(&counter, &expected, 9));
    SHOW(atomic_compare_exchange_strong(&counter, &expected, 9) + expected);
    SHOW(atomic_exchange(&counter, 1));
    pair = (struct pair){1, 2};
    SHOW(atomic_exchange(&pair, ((struct pair){3, 4})).b);
    SHOW(__atomic_nand_fetch(&plain, 3, __ATOMIC_RELAXED));
    SHOW(__sync_val_compare_and_swap(&plain, -3, 8));
    SHOW(__sync_fetch_and_or(&plain, 1));
    SHOW(plain);
}

static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }
__attribute__((destructor)) static void last(void) { puts("destructor"); }
int original(void) { return 42; }
int other_name(void) __attribute__((alias("original")));
int renamed(void) __asm__("original");
extern int absent(void) __attribute__((weak));
extern int absent_data __attribute__((weak));
static _Thread_local int per_thread = 3;

__attribute__((unused)) static void never_kept(void) { __asm__("nop"); }

int main(void) {
    overflows();
    bits(1), bits(0x00F0123400FF8000), bits(-2);
    enum { FOLDED = __builtin_popcount(0xFF) + __builtin_clz(1) + __builtin_constant_p(3 + 4) };
    SHOW(FOLDED + __builtin_types_compatible_p(const int, int) + __builtin_choose_expr(0, 1.5, 100));
    classes(-0.0), classes(1e-310), classes(1e-50), classes(1), classes(-INFINITY), classes(NAN);
    atomics();
    SHOW(order * 1000 + other_name() + renamed() + per_thread++);
    SHOW(absent ? absent() : &absent_data == 0);
    __builtin_prefetch(&edges[order++], 0, 3);
    __builtin_prefetch(0);
    SHOW(order);
    int passed;
    __asm__ volatile("" : "=r"(passed) : "0"(per_thread) : "memory");
    SHOW(passed);
    return 0;
}
