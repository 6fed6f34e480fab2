/* Loops that the optimiser turns into block operations: every count, direction and overlap gives C's result. */
#include <stddef.h>
#include <stdio.h>

#define COUNT 400
#define APART __attribute__((noinline)) static

static unsigned char bytes[COUNT];
static int words[COUNT];

APART long fill_up(int from, int to, int value) {
    int i;
    for (i = from; i < to; i++) bytes[i] = (unsigned char)value;
    return i;
}

APART long fill_inclusive(int from, int to, int value) {
    unsigned i;
    for (i = from; i <= (unsigned)to; i++) words[i] = -1;
    return i + value;
}

APART long fill_down(int from, int to, int value) {
    int i;
    for (i = to; i > from; i--) words[i + value % 3] = 0;
    return i;
}

APART long fill_by_pointer(int from, int to, int value) {
    int *p = words + from;
    for (; p < words + to; p++) *p = 0x41414141;
    return p - words + value;
}

APART long fill_at_least_once(int from, int to, int value) {
    unsigned char *p = bytes + from;
    size_t left = to;
    do *p++ = (unsigned char)value;
    while (left--);
    return p - bytes;
}

APART long fill_wrapping(int from, int to, int value) {
    unsigned char at = (unsigned char)(from + 200);
    for (int i = 0; i != to; i++) bytes[at++] = (unsigned char)value;
    return at;
}

APART long copy_up(int from, int to, int value) {
    unsigned char *out = bytes + from;
    const unsigned char *in = bytes + value;
    while (to--) *out++ = *in++;
    return out - in;
}

APART long copy_down(int from, int to, int value) {
    for (int i = to - 1; i >= 0; i--) words[from + i] = words[value + i];
    return 0;
}

int main(void) {
    long (*const loops[])(int, int, int) = {
        fill_up, fill_inclusive, fill_down, fill_by_pointer, fill_at_least_once, fill_wrapping, copy_up, copy_down,
    };
    static const int edges[] = {0, 1, 2, 7, 8, 9, 31, 32, 33, 64, 65, 97, 160};
    enum { EDGES = sizeof edges / sizeof *edges };
    for (size_t loop = 0; loop < sizeof loops / sizeof *loops; loop++) {
        unsigned long long sum = 0;
        for (int run = 0; run < EDGES * EDGES * EDGES; run++) {
            for (int i = 0; i < COUNT; i++) words[i] = bytes[i] = (unsigned char)(i * 7 + 1);
            sum += loops[loop](edges[run % EDGES], edges[run / EDGES % EDGES], edges[run / EDGES / EDGES]);
            for (int i = 0; i < COUNT; i++) sum = sum * 31 + bytes[i] + 3u * words[i];
        }
        printf("%llx\n", sum);
    }
}
