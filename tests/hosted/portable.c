/* What the back ends must get right beyond arithmetic. It prints the same for every width and byte order. */
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair { long long wide; short narrow; double real; };
struct flags { unsigned low : 3; int signed_part : 7; unsigned long long high : 40; };

static int twice(int n) { return 2 * n; }
static int negate(int n) { return -n; }

static const char text[] = "trigraph?" "?/ \"quote\" \\ \1" "1 \377";
static int numbers[1000] = {[2] = -5, [998] = 9};
static struct { char tag; int *place; int (*action)(int); } aligned[] = {{'a', numbers + 2, twice}, {'b', numbers + 998, negate}};
static struct __attribute__((packed)) { char tag; const char *word; short last; } packed = {'p', text + 3, -2};
static _Thread_local int per_thread = 11;
static _Alignas(256) char over_aligned[3];
static jmp_buf escape;

static struct pair swap_sign(struct pair p) { return (struct pair){-p.wide, -p.narrow, -p.real}; }
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void fall(int depth) { depth ? fall(depth - 1) : longjmp(escape, 42); }

static double total(int count, ...)
{
    va_list list;
    double sum = 0;
    va_start(list, count);
    while (count-- > 0) {
        sum += va_arg(list, int);
        sum += va_arg(list, double);
    }
    va_end(list);
    return sum;
}

/* Phis that read each other, reached by several cases of one switch. */
static int rotate(int turns)
{
    int a = 1, b = 2, c = 3;
    for (int i = 0; i < turns; i++) {
        int kept = a;
        switch (i % 7) {
        case 0: case 2: case 3: continue;
        case 1: a = b, b = kept; break;
        case 4: c++; break;
        default: a = b, b = c, c = kept;
        }
    }
    return 10000 * a + 100 * b + c;
}

static void files(void)
{
    char line[20];
    FILE *file = fopen("scratch.txt", "w+");
    fputs("first\nsecond\n", file);
    fseek(file, 6, SEEK_SET);
    printf("%s", fgets(line, sizeof line, file));
    fclose(file);
    printf("%d ", remove("scratch.txt"));
    printf("%d\n", fopen("scratch.txt", "r") == NULL && errno == ENOENT);
}

int main(int argc, char **argv)
{
    struct pair pair = swap_sign((struct pair){1LL << 40, argc, 0.25});
    struct flags flags = {argc + 9, -argc, 0xfedcba9876};
    int values[argc + 3], *before = &numbers[argc], old = *before;
    _Alignas(64) char local[2];
    atomic_int counter = 5;
    int expected = 7;

    *before = 1;
    printf("%s %s %d %d\n", argv[1], text, old, numbers[2]);
    for (int i = 0; i < 2; i++)
        printf("%c %d\n", aligned[i].tag, aligned[i].action(*aligned[i].place));
    printf("%c %.4s %d %d\n", packed.tag, packed.word, packed.last, per_thread += argc);
    char *volatile addresses[] = {over_aligned, local};
    printf("%d %d\n", (int)((uintptr_t)addresses[0] % 256), (int)((uintptr_t)addresses[1] % 64));
    printf("%lld %d %g %u %d %llx\n", pair.wide, pair.narrow, pair.real, flags.low, flags.signed_part,
           (unsigned long long)flags.high);
    for (int i = 0; i < argc + 3; i++)
        values[i] = i * 7 % 5;
    qsort(values, argc + 3, sizeof *values, compare);
    printf("%d %d %g %d\n", values[1], values[4], total(2, 1, 2.5, -argc, 0.125), rotate(10 * argc));
    atomic_fetch_add(&counter, argc);
    printf("%d ", atomic_compare_exchange_strong(&counter, &expected, 20));
    printf("%d %.6f %.6f\n", atomic_exchange(&counter, 0), sqrt(argc), pow(argc, 0.3));
    if (setjmp(escape) != 42)
        fall(argc);
    files();
    return 3;
}
