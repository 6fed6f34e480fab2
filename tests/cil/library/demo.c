#include "demo.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counter { int value; };

int calls;
_Thread_local int own = 7;
const short primes[4] = {2, 3, 5, 7};

__attribute__((constructor)) static void start(void) { calls = 100; }

int not_in_the_header(void) { return 1; }
int add(int left, int right) { return calls++, left + right; }
long twice(long value) { return value * 2; }
size_t length(const char *text) { return text ? strlen(text) : 99; }
const char *greeting(void) { return "héllo"; }
char negate(char c, bool really) { return really && c < 0 ? -c : c; }
colour next_colour(colour c) { return c + 1; }
point flip(point p) { return (point){p.y, p.x}; }
int depth(const struct tree *t) { return t ? 1 + depth(t->next) : 0; }
int count(counter *c) { return c->value++; }
void sort(int *items, size_t n, compare by) { qsort(items, n, sizeof *items, by); }

void fill(record *r) {
    *r = (record){.id = 1, .big = 1LL << 40, .data = r, .ratio = 0.25, .sizes = {4, 5, 6}, .name = "abcd",
                  .small = 5, .negative = -300, .half = 0x0707, .corner = {8, 9}};
}

long long checksum(record r) { return r.id + r.big + r.sizes[2] + r.name[3] + r.small + r.negative + r.corner.y; }

bool is_special(void *place, compare order) { return place == DEMO_NOWHERE && order == DEMO_NO_ORDER; }

int reverse(unsigned char *into, const void *from, int size) {
    for (int i = 0; i < size; i++) into[i] = ((const char *)from)[size - 1 - i];
    return !!into + !!from;
}

void divide(int top, int bottom, int *quotient, int *remainder) {
    if (quotient) *quotient = top / bottom;
    if (remainder) *remainder = top % bottom;
}

void make_counter(counter **made, int start) {
    *made = malloc(sizeof **made);
    (*made)->value = start;
}

point walk(mover step, int times) {
    point p = {0, 1};
    while (times--) p = step(p, 1.5);
    return p;
}

static int by_value(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }
compare ascending(void) { return by_value; }

int format(char *into, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    int written = vsprintf(into, pattern, arguments);
    va_end(arguments);
    return written;
}

static _Thread_local jmp_buf *innermost;

int protect(void (*body)(void)) {
    jmp_buf here, *outer = innermost;
    innermost = &here;
    int code = setjmp(here);
    if (!code) body();
    innermost = outer;
    return code;
}

void fail(int code) { longjmp(*innermost, code); }
