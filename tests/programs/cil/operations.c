/* Everything for which the .NET back end has code of its own. The output is the same on every machine. */
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define KEEP __attribute__((noinline))

static volatile uint64_t samples[] = {0, 1, 0x80, 0x80000000, 0xffffffff, 0x123456789abcdef0, 0x8000008000000001,
                                      0x8000000000000000, 0x7fffffffffffffff, -1};
enum { SAMPLES = sizeof samples / sizeof *samples };

static uint64_t digest;

static void mix(uint64_t value) { digest = digest * 1000003 + value; }

static void report(const char *what) {
    printf("%s %llx\n", what, (unsigned long long)digest);
    digest = 0;
}

static KEEP void bits(uint64_t wide, unsigned count) {
    uint32_t narrow = wide;
    if (wide) mix(__builtin_clzll(wide) * 100 + __builtin_ctzll(wide));
    if (narrow) mix(__builtin_clz(narrow) * 100 + __builtin_ctz(narrow));
    mix(__builtin_popcountll(wide) * 100 + __builtin_popcount(narrow));
    mix(__builtin_bswap64(wide) + __builtin_bswap32(narrow));
    mix(wide << (count & 63) | wide >> (-count & 63));
    mix(narrow << (count & 31) | narrow >> (-count & 31));
    mix((narrow << 7 | narrow >> 25) + (int8_t)wide + (int16_t)wide + ((int64_t)wide >> (count & 63)));
}

static KEEP void overflows(int64_t a, int64_t b) {
    int64_t wide;
    int32_t narrow;
    uint64_t positive;
    mix(__builtin_add_overflow(a, b, &wide) + 2 * __builtin_sub_overflow(a, b, &wide));
    mix(__builtin_mul_overflow(a, b, &wide) + 2 * __builtin_mul_overflow((uint64_t)a, (uint64_t)b, &positive));
    mix(__builtin_add_overflow((int32_t)a, (int32_t)b, &narrow));
    mix(__builtin_sub_overflow((int32_t)a, (int32_t)b, &narrow));
    mix(__builtin_mul_overflow((int32_t)a, (int32_t)b, &narrow));
    mix(a < b ? 5 : -9);
    if (b) mix((uint64_t)a / (uint64_t)b + (uint64_t)a % 1000);
}

static KEEP void floats(uint64_t value) {
    float single = value;
    double twice = value;
    uint32_t single_bits;
    uint64_t twice_bits;
    memcpy(&single_bits, &single, sizeof single);
    memcpy(&twice_bits, &twice, sizeof twice);
    mix(single_bits + twice_bits);
    mix((uint64_t)(twice / 2) + (uint32_t)(double)(uint32_t)value);
    for (volatile int scale = 3; scale > 0; scale--) {
        double small = (int32_t)value / (-1.5 * scale);
        mix((int32_t)small + (int64_t)(small * 1024) + (int32_t)(float)small + (int64_t)(float)small);
    }
    double nan = (twice - twice) / (twice - twice);
    mix((nan < twice) + 2 * (nan <= twice) + 4 * (nan != nan) + 8 * !(nan >= twice));
}

static KEEP void rotate_variables(int turns) {
    int a = 1, b = 2, c = 3, last = 0;
    while (turns--) {
        int first = a;
        last = c;
        a = b, b = c, c = first;
    }
    mix(a * 1000 + b * 100 + c * 10 + last);
}

static int cell;
static KEEP int bump(void) { return ++cell; }

static KEEP void keep_order(void) {
    int before = cell;
    int first = bump();
    int between = cell;
    int second = bump();
    cell = 50;
    mix(second * 1000 - first * 100 + between * 10 - before);
}

static _Alignas(64) int aligned[3] = {1, 2, 3};
static char large[3 << 20];
static int sparse[5000] = {4, 5};
static struct __attribute__((packed)) {
    char tag;
    int *into_aligned;
    char *into_large;
    int (*function)(void);
    uint64_t wide;
} links = {1, &aligned[2], large + 77, bump, 6};

static KEEP void memory(int count) {
    _Alignas(128) volatile char near[3];
    volatile char far[2 << 20];
    volatile char *grown = __builtin_alloca(count);
    near[2] = far[count] = grown[count - 1] = 7;
    large[77] = large[sizeof large - 1] + 8;
    mix((uintptr_t)aligned % 64 + (uintptr_t)near % 128 + near[2] + far[count] + grown[count - 1]);
    mix(*links.into_aligned + *links.into_large + links.wide++ + sparse[1] + sparse[count]);
    links.function();
    int (*volatile again)(void) = bump;
    mix(links.function == again);
}

static _Thread_local int own = 5;
static _Thread_local const char *own_text = "text";
static int64_t total;

static void *work(void *unused) {
    for (int i = 0; i < 1000; i++) __atomic_fetch_add(&total, ++own + own_text[1], __ATOMIC_SEQ_CST);
    return unused;
}

static void threads(void) {
    pthread_t workers[2];
    own = 1;
    for (int i = 0; i < 2; i++) pthread_create(&workers[i], NULL, work, NULL);
    for (int i = 0; i < 2; i++) pthread_join(workers[i], NULL);
    mix(__atomic_load_n(&total, __ATOMIC_SEQ_CST) + own);
    __atomic_store_n(&total, 1LL << 40, __ATOMIC_SEQ_CST);
    mix(__sync_val_compare_and_swap(&total, 1LL << 40, 3));
    mix(__atomic_exchange_n(&total, 4, __ATOMIC_SEQ_CST));
}

static jmp_buf escape;

static KEEP int descend(int depth) {
    volatile char frame[64] = {1};
    if (!depth) longjmp(escape, 3);
    return descend(depth - 1) + frame[0];
}

int main(void) {
    for (int i = 0; i < SAMPLES; i++) bits(samples[i], i * 9);
    report("bits");
    for (int i = 0; i < SAMPLES * SAMPLES; i++) overflows(samples[i / SAMPLES], samples[i % SAMPLES]);
    report("overflows");
    for (int i = 0; i < SAMPLES; i++) floats(samples[i]);
    report("floats");
    for (int i = 0; i < 5; i++) rotate_variables(i), keep_order();
    report("order");
    memory(4000);
    report("memory");
    threads();
    report("threads");
    if (!setjmp(escape)) descend(30000);
    printf("%g %g %g %s\n", 1.5e-7, -0.0, -0.0f, "back");
    return 0;
}
