// Jumps of every kind, variable-length arrays, cleanups and statement expressions.
#include <limits.h>
#include <setjmp.h>
#include <stdio.h>

static int classify(long value) {
    switch (value) {
    case LONG_MIN ... -1000:
        return -2;
    default:
        return 9;
    case -3 ... 3:
        if (value == 0) {
        case 100:
            return 0;
        }
        return 1;
    case 1L << 40:
        value = 5;
        __attribute__((fallthrough));
    case 5:
        return (int)value;
    }
}

static void copy(char *to, const char *from, int count) {
    int rounds = (count + 3) / 4;
    switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3:      *to++ = *from++;
    case 2:      *to++ = *from++;
    case 1:      *to++ = *from++;
            } while (--rounds > 0);
    }
}

static int interpret(const unsigned char *code) {
    static const void *const operations[] = {&&add, &&twice, &&stop};
    static const int offsets[] = {&&add - &&add, &&twice - &&add, &&stop - &&add};
    int value = 0;
    goto *operations[*code++];
add:
    value += 3;
    goto *(&&add + offsets[*code++]);
twice:
    value *= 2;
    goto *operations[*code++];
stop:
    return value;
}

static void announce(int *value) { printf("cleanup %d\n", *value); }
#define GUARD(name, value) int name __attribute__((cleanup(announce))) = value

static int guarded(int limit) {
    GUARD(outer, 1);
    for (GUARD(i, 10); i < 14; i++) {
        GUARD(inner, i * 10);
        if (i == 10)
            continue;
        if (i == limit)
            goto out;
        if (i == 12)
            break;
    }
    return outer++ + ({ GUARD(last, 7); last; });
out:
    return -1;
}

static long trace(int n, int m, long matrix[n][m]) {
    long total = sizeof matrix[0];
    for (int i = 0; i < n && i < m; i++)
        total += matrix[i][i];
    return total;
}

static void arrays(int n) {
    typedef long Row[n++];
    Row matrix[n];
    Row *last = matrix + n - 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n - 1; j++)
            matrix[i][j] = i * 10 + j;
    printf("%d %d %d %ld\n", (int)sizeof(Row), (int)sizeof matrix, (int)(last - matrix), trace(n, n - 1, matrix));
    long total = 0;
    for (int round = 0; round < 200000; round++) {
        volatile char scratch[round % 1000 + 1];
        scratch[sizeof scratch - 1] = 1;
        total += scratch[sizeof scratch - 1];
    }
    printf("%ld\n", total);
}

static jmp_buf outer_buffer;
static void descend(int depth) {
    jmp_buf unused_buffer;
    if (setjmp(unused_buffer))
        puts("wrong frame");
    if (depth == 0)
        longjmp(outer_buffer, 0);
    descend(depth - 1);
}

#define FIND(array, wanted) \
    ({ \
        __label__ found; \
        int index; \
        for (index = 0; index < 4; index++) \
            if (array[index] == wanted) \
                goto found; \
        index = -1; \
    found: \
        index; \
    })

int main(void) {
    long probes[] = {LONG_MIN, -1000, -999, -3, 0, 3, 4, 5, 100, 1L << 40};
    for (unsigned i = 0; i < sizeof probes / sizeof *probes; i++)
        printf("%d ", classify(probes[i]));
    char text[8] = "";
    copy(text, "abcdefg", 6);
    printf("%s %d\n", text, interpret((const unsigned char[]){0, 1, 0, 1, 2}));
    printf("%d\n", guarded(11));
    printf("%d\n", guarded(99));
    arrays(3);
    volatile int jumps = 0;
    if (setjmp(outer_buffer) != 1 || ++jumps < 3)
        descend(3);
    printf("%d %d %d\n", jumps, FIND(probes, -3), FIND(probes, 42));
    if (text[0] - 'a' == setjmp(outer_buffer))
        descend(1);
    int count = 0;
    printf("%d ", count++ ?: 7);
    printf("%d\n", count++ ?: 7);
    if (0) {
    inside:
        return 3;
    }
    goto inside;
}
