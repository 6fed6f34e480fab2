/* Pseudo-random numbers. Each generator gives glibc's sequence, so seeded programs print the same on both. */
#include "internal.h"
#include <stdlib.h>

/* An additive generator: x[n] = x[n - 31] + x[n - 3]. */
#define LONG_LAG 31
#define SHORT_LAG 3

static u32 history[LONG_LAG];
static int front, rear; /* equal until the first seeding */
static int generator_lock;

INLINE int advance(void) {
    u32 value = history[front] += history[rear];
    if (++front == LONG_LAG) front = 0;
    if (++rear == LONG_LAG) rear = 0;
    return value >> 1;
}

static NOINLINE void seed_history(unsigned seed) {
    i64 value = seed ? (int)seed : 1;
    for (int i = 0; i < LONG_LAG; i++) {
        history[i] = value;
        value = value * 16807 % 2147483647;
        if (value < 0) value += 2147483647;
    }
    front = SHORT_LAG;
    rear = 0;
    for (int i = 0; i < 10 * LONG_LAG; i++) advance();
}

void srand(unsigned seed) {
    lock(&generator_lock);
    seed_history(seed);
    unlock(&generator_lock);
}

int rand(void) {
    lock(&generator_lock);
    if (unlikely(front == rear)) seed_history(1);
    int value = advance();
    unlock(&generator_lock);
    return value;
}

void srandom(unsigned seed) { srand(seed); }
long random(void) { return rand(); }

int rand_r(unsigned *state) {
    int value = 0;
    for (int part = 0; part < 3; part++) {
        *state = *state * 1103515245 + 12345;
        value = value << 10 | (*state >> 16 & (part == 0 ? 2047 : 1023));
    }
    return value;
}

/* POSIX's 48-bit congruential generator. */
static unsigned short state48[3];

static u64 advance48(unsigned short state[3]) {
    u64 value = state[0] | (u32)state[1] << 16 | (u64)state[2] << 32;
    value = (value * 0x5DEECE66DULL + 11) & 0xffffffffffffULL;
    for (int i = 0; i < 3; i++) state[i] = value >> 16 * i;
    return value;
}

void srand48(long seed) {
    state48[0] = 0x330e;
    state48[1] = seed;
    state48[2] = seed >> 16;
}

double erand48(unsigned short state[3]) { return (i64)advance48(state) * 0x1p-48; }
long nrand48(unsigned short state[3]) { return advance48(state) >> 17; }
long jrand48(unsigned short state[3]) { return (int)(advance48(state) >> 16); }
double drand48(void) { return erand48(state48); }
long lrand48(void) { return nrand48(state48); }
long mrand48(void) { return jrand48(state48); }
