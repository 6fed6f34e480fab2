/* Between binary and decimal fractions, for printf and strtod.
 *
 * Both first multiply by a 128-bit power of ten. That settles the rounding unless the product lies next to a tie;
 * then they turn to exact digits. */
#ifndef ANYCC_DECIMAL_H
#define ANYCC_DECIMAL_H

#include "internal.h"

#define MIN_POWER_OF_TEN (-351)
#define MAX_POWER_OF_TEN 350
#define MAX_EXACT_DIGITS 792

/* (high + low / 2^64) * 2^exponent. The top bit of `high` is set. */
struct scaled {
    u64 high, low;
    int exponent;
};

/* 0.DIGITS * 10^point, where the first digit is not zero. Zero has no digits. */
struct decimal {
    char *digits;
    int count, point;
    char room[MAX_EXACT_DIGITS];
};

extern const u64 __powers_of_ten[20];

/* value * 10^power for a value above zero: never too large, and too small by less than 16 units of `low`. */
void __scale_by_power_of_ten(u64 value, int power, struct scaled *result);

/* All the digits of mantissa * 2^exponent, without trailing zeros. */
void __exact_decimal(u64 mantissa, int exponent, struct decimal *result);

/* Writes the digits so that they stop at `end`, and returns their start. Zero has no digits. */
char *__write_decimal(char *end, u64 value);

#endif
