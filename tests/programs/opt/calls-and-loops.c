/* Values that loops keep in registers, while calls and other pointers read or change them. */
// flags: -fno-strict-aliasing
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

static double total;
static long count;
static union {
    float real;
    unsigned bits;
} pun;

APART static void report(void) { printf("%g %ld\n", total, count), total /= 2, count -= 3; }

APART static void with_side_call(int n) {
    for (int i = 0; i < n; i++) {
        total += i;
        if (i % 7 == 6) report();
        count += total > 20;
    }
}

APART static void with_alias(double *other, int n) {
    for (int i = 0; i < n; i++) {
        total += 1.5;
        if (i & 2) *other *= 2;
    }
}

APART static void through_pointers(long *sum, long *items, int n) {
    for (int i = 0; i < n; i++) *sum += items[i] * *sum + 1;
}

APART static void only_if_there(long *sum, int n) {
    for (int i = 0; i < n; i++)
        if (sum) *sum += i / 3;
}

APART static void punned(int n) {
    for (int i = 0; i < n; i++) {
        pun.real += 1;
        if (i % 3 == 0) pun.bits ^= 0x400000;
    }
}

APART static double floats_around_calls(double start, float scale, int n) {
    double sum = start;
    float product = 1;
    report();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < n; i++) {
            sum += i * scale;
            product *= scale;
            if (sum > 1000) break;
            if (i == 4) printf("%g %g\n", sum, product);
        }
        report();
    }
    return sum + product;
}

APART static int shrinking_text(char *text) {
    int rounds = 0;
    for (size_t i = 0; i < strlen(text); i++, rounds++) text[strlen(text) - 1] = 0;
    for (size_t i = 0; i < strlen(text + i); i++) rounds += 10;
    for (size_t i = 0; i < strlen(text); i++) rounds += 100;
    return rounds;
}

APART static long swap_arguments(long a, long b, int n) { return n == 0 ? a - b : swap_arguments(b, a + n, n - 1); }

APART static int chain_of_frames(int *outer, int n) {
    int own = n;
    return n == 0 ? *outer : chain_of_frames(&own, n - 1);
}

APART static int other_result(int n) {
    if (n == 0) return 7;
    other_result(n - 1);
    return n;
}

APART static unsigned mixed_tails(unsigned n) {
    if (n < 2) return n + 5;
    if (n % 3 == 0) return mixed_tails(n - 1);
    if (n % 3 == 1) return mixed_tails(n - 2) + mixed_tails(n / 2);
    return mixed_tails(n - 1) * 2;
}

/* The sum's bits are the index of the next one. */
APART static void moving_sum(float *cells, const int *index, int n) {
    for (int i = 0; i < n; i++) cells[*index >> 23 & 3] += 3;
}

int main(int argc, char **argv) {
    long items[] = {1, 2, 3, 4, 5};
    char text[] = "a line of some letters";
    with_side_call(29 + argc);
    with_alias(&total, 9 + argc);
    through_pointers(items + 2, items, 4 + argc);
    only_if_there(argc > 5 ? items : NULL, 9 + argc);
    punned(9 + argc);
    printf("%g\n", floats_around_calls(argc, 1.25f, 29 + argc));
    printf("%ld %g %d\n", items[2], pun.real, shrinking_text(text));
    printf("%ld %d %d\n", swap_arguments(1, 2, 9 + argc), chain_of_frames(&argc, 5), other_result(4 + argc));
    union {
        float cells[4];
        int words[4];
    } both = {{2}};
    moving_sum(both.cells, both.words, 9 + argc);
    printf("%u %g %g\n", mixed_tails(29 + argc), both.cells[0], both.cells[1]);
}
