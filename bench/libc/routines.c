/* Times the C library's routines. Prints a line for each: its name, a tab, and the least nanoseconds per round.
 * Arguments choose the routines whose names contain them. Build with -fno-builtin. */
#define _GNU_SOURCE
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SAMPLES 1024
#define LONG_SIZE 4096
#define SECONDS_EACH 0.6
#define SECONDS_PER_BATCH 0.002

static char words[SAMPLES][48], twins[SAMPLES][48], numbers[SAMPLES][32], integers[SAMPLES][16];
/* A long copy's speed depends on where its two ends lie in their pages, so both builds get the same places. */
#define BUFFER_SIZE (LONG_SIZE + 64)
static _Alignas(4096) char buffers[3][BUFFER_SIZE];
#define text buffers[0]
#define twin buffers[1]
#define scratch buffers[2]
static size_t lengths[SAMPLES];
static double reals[SAMPLES];
static float singles[SAMPLES];
static int keys[64 * SAMPLES], sorted[SAMPLES];
static void *blocks[SAMPLES];
static FILE *sink, *source;
static jmp_buf landing;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile uint64_t kept;

static int compare_keys(const void *a, const void *b) { return (*(int *)a > *(int *)b) - (*(int *)a < *(int *)b); }

/* New keys each time, or the processor would learn the comparisons' outcomes. */
static int sort_keys(void) {
    memcpy(sorted, keys + rand() % (63 * SAMPLES), sizeof sorted);
    qsort(sorted, SAMPLES, sizeof *sorted, compare_keys);
    return sorted[0];
}

static int replace_block(int index, size_t size) {
    free(blocks[index]);
    return *(char *)(blocks[index] = malloc(size)) = 1;
}

static int grow_block(void) {
    char *block = NULL;
    for (size_t size = 16; size <= 1024; size *= 2) (block = realloc(block, size))[size - 1] = 1;
    free(block);
    return 1;
}

static __attribute__((noinline)) int jump_from(int depth) {
    if (depth == 0) longjmp(landing, 1);
    return kept += jump_from(depth - 1);
}

static int catch_jump(void) { return setjmp(landing) ? 1 : jump_from(4); }
static int at_end(int is_end) { return is_end && fseek(source, 0, SEEK_SET); }

/* `n` is a sample's number. */
#define ROUTINES(X) \
    X(malloc_small, replace_block(keys[n] % SAMPLES, 8 + 4 * lengths[n])) \
    X(malloc_medium, replace_block(keys[n] % SAMPLES, 1000 + 100 * lengths[n])) \
    X(malloc_large, replace_block(n % 8, 20000 + 1000 * lengths[n])) \
    X(realloc_growth, grow_block()) \
    X(memcpy_short, (size_t)memcpy(scratch, words[n], lengths[n])) \
    X(memcpy_long, (size_t)memcpy(scratch, text + n % 32, LONG_SIZE)) \
    X(memmove_short, (size_t)memmove(scratch + 1, scratch, lengths[n])) \
    X(memmove_long, (size_t)memmove(scratch + 1 + n % 32, scratch, LONG_SIZE)) \
    X(memset_short, (size_t)memset(scratch, n, lengths[n])) \
    X(memset_long, (size_t)memset(scratch, n, LONG_SIZE + n % 32)) \
    X(memcmp_short, memcmp(words[n], twins[n], lengths[n])) \
    X(memcmp_long, memcmp(text, twin, LONG_SIZE - n % 32)) \
    X(memchr_short, (size_t)memchr(words[n], 0, sizeof words[n])) \
    X(memchr_long, (size_t)memchr(text + n % 32, '!', LONG_SIZE)) \
    X(strlen_short, strlen(words[n])) \
    X(strlen_long, strlen(text + n % 32)) \
    X(strcmp_short, strcmp(words[n], twins[n])) \
    X(strcmp_long, strcmp(text + n % 32, twin + n % 32)) \
    X(strchr_short, (size_t)strchr(words[n], 'z')) \
    X(strchr_long, (size_t)strchr(text + n % 32, '!')) \
    X(strcpy_short, (size_t)strcpy(scratch, words[n])) \
    X(strspn_short, strspn(words[n], "abcdefghijklmnopqrstuvw")) \
    X(strcspn_short, strcspn(words[n], "xyz")) \
    X(strstr_long, (size_t)strstr(text + n % 32, "needle")) \
    X(printf_integer, snprintf(scratch, 99, "%d", keys[n])) \
    X(printf_line, snprintf(scratch, 99, "item %5d of %s: %08x\n", n, words[n], keys[n])) \
    X(printf_fixed, snprintf(scratch, 99, "%.2f", reals[n])) \
    X(printf_general, snprintf(scratch, 99, "%.17g", reals[n])) \
    X(sscanf_pair, sscanf(numbers[n], "%d.%d", &sorted[0], &sorted[1])) \
    X(strtod_17_digits, (int)strtod(numbers[n], NULL)) \
    X(strtol_decimal, strtol(integers[n], NULL, 10)) \
    X(qsort_1024_ints, sort_keys()) \
    X(stdio_putc, putc(n, sink)) \
    X(stdio_fputs, fputs(words[n], sink)) \
    X(stdio_fprintf, fprintf(sink, "%d %s\n", n, words[n])) \
    X(stdio_getc, at_end(getc(source) == EOF)) \
    X(stdio_fgets, at_end(!fgets(scratch, 99, source))) \
    X(stdio_fread, at_end(!fread(scratch, 1, 64, source))) \
    X(maths_sqrt, (int)sqrt(reals[n])) \
    X(maths_floor, (int)floor(reals[n])) \
    X(maths_fmod, (int)fmod(reals[n], 7.3)) \
    X(maths_sin, (int)sin(reals[n])) \
    X(maths_sinf, (int)sinf(singles[n])) \
    X(maths_exp, (int)exp(-reals[n] / 100)) \
    X(maths_expf, (int)expf(-singles[n] / 100)) \
    X(maths_log, (int)log(reals[n])) \
    X(maths_pow, (int)pow(reals[n], 1.3)) \
    X(maths_powf, (int)powf(singles[n], 1.3f)) \
    X(rand_next, rand()) \
    X(mutex_pair, (pthread_mutex_lock(&mutex), pthread_mutex_unlock(&mutex))) \
    X(setjmp_longjmp, catch_jump())

#define DEFINE(name, expression) \
    static void name(long rounds) { \
        uint64_t sum = 0; \
        for (long round = 0; round < rounds; round++) { \
            int n = round & (SAMPLES - 1); \
            sum += expression; \
        } \
        kept = sum; \
    }
#define ROW(name, expression) {#name, name},

ROUTINES(DEFINE)

static const struct {
    const char *name;
    void (*run)(long);
} routines[] = {ROUTINES(ROW)};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

/* The best of many short batches: that leaves out the JIT's warm-up and other programs' turns. */
static double time_of(void (*run)(long)) {
    double best = INFINITY, end = now() + SECONDS_EACH;
    for (long rounds = 16; now() < end;) {
        double start = now();
        run(rounds);
        double taken = now() - start;
        if (taken < SECONDS_PER_BATCH / 2) rounds *= 2;
        else if (taken / rounds < best) best = taken / rounds;
    }
    return best * 1e9;
}

static void *do_nothing(void *argument) { return argument; }

static void prepare(void) {
#ifdef THREADS
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
#endif
    sink = fopen("/dev/null", "w");
    source = tmpfile();
    for (int n = 0; n < 64 * SAMPLES; n++) keys[n] = rand();
    for (int n = 0; n < SAMPLES; n++) {
        lengths[n] = 1 + rand() % 24;
        for (size_t at = 0; at < lengths[n]; at++) words[n][at] = twins[n][at] = 'a' + rand() % 26;
        singles[n] = reals[n] = (1 + rand()) / 1e6;
        sprintf(numbers[n], "%.17g", reals[n]);
        sprintf(integers[n], "%d", keys[n] >> n % 24);
    }
    for (int at = 0; at < LONG_SIZE + 32; at++) text[at] = twin[at] = 'a' + rand() % 26;
    for (int line = 0; line < 50 * SAMPLES; line++) fprintf(source, "%s %d\n", words[line % SAMPLES], line);
    rewind(source);
}

int main(int argc, char **argv) {
    prepare();
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++) {
        int is_chosen = argc == 1;
        for (int word = 1; word < argc; word++) is_chosen |= strstr(routines[i].name, argv[word]) != NULL;
        if (is_chosen) printf("%s\t%.2f\n", routines[i].name, time_of(routines[i].run));
    }
}
