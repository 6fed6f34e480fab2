/* Switches that pick constants, inside and outside their ranges; and string calls with a literal. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define SIGN(x) ((x) < 0 ? -1 : (x) > 0)

static int one(void) { return 1; }
static int two(void) { return 2; }
static char letters[] = "abcdef";

APART static const char *name(long long x) {
    switch (x) {
    case -2: return "minus two";
    case 0: return letters + 2;
    case 1: return NULL;
    case 3: return "three";
    default: return "other";
    }
}

APART static double several(int x, int kept) {
    int (*pick)(void) = one;
    float weight = -0.0f;
    long long size = kept;
    switch (x) {
    case INT_MAX - 3: weight = 1.5f, size = 1LL << 40; break;
    case INT_MAX - 2: pick = two, size = -7; break;
    case INT_MAX - 1: weight = 8, size = 0; break;
    case INT_MAX: pick = two, weight = 2, size = 3; break;
    }
    return pick() * weight + size;
}

APART static int hole_with_effect(unsigned char x) {
    switch (x) {
    case 250: return 4;
    case 251: return 9;
    case 253: return 1;
    case 255: return 6;
    }
    return putchar('.');
}

APART static int not_all_constant(int x, int y) {
    switch (x) {
    case 0: y = 3; break;
    case 1: break;
    case 2: y = 8; break;
    case 3: y = 1; break;
    }
    return y;
}

int main(void) {
    for (int i = -4; i < 6; i++) {
        printf("%s %s ", name(i) ? name(i) : "null", name(i + (1LL << 32)));
        printf("%g %d ", several((int)(INT_MAX - 1u + i), i), not_all_constant(i, 20));
        printf("%d\n", hole_with_effect(252 + i));
    }
    const char *texts[] = {"", "e", "else", "elsf", "\xe9lse", "d"}, **next = texts;
    for (int i = 0; i < 6; i++) {
        char copy[8] = "zzzzzzz";
        int order = strcmp(*next++, "else"), empty = strcmp(texts[i], ""), high = strncmp(texts[i], "\xe9", 1);
        printf("%d %d %d %d ", SIGN(order), SIGN(empty), SIGN(high), strncmp(texts[i], "x", 0));
        printf("%d %s %s\n", !memcmp(texts[i], "\0", 1), strcpy(copy + i % 2, "ab\0cd"), copy + 4);
    }
}
