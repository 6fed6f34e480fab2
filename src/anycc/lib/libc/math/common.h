/* What the files of the maths library share. */
#ifndef ANYCC_MATH_COMMON_H
#define ANYCC_MATH_COMMON_H

#include "internal.h"
#include "sys/math.h"
#include <float.h>
#include <math.h>

#define SIGN_BIT (1ULL << 63)
#define HIDDEN_BIT (1ULL << 52)
#define EXPONENT_BIAS 1023

INLINE double domain_error(void) {
    errno = EDOM;
    return NAN;
}

INLINE double range_error(double result) {
    errno = ERANGE;
    return result;
}

/* Sets errno as C asks when arguments that are numbers give a result that is not a finite one. */
double __diagnose(double result, double x, double y);

INLINE double checked(double result, double x, double y) {
    return likely(__builtin_fabs(result) <= DBL_MAX) ? result : __diagnose(result, x, y);
}

/* A finite number other than zero, without its sign, as mantissa * 2^exponent with bit 52 set. */
INLINE u64 split_double(double x, int *exponent) {
    u64 bits = bits_of(x) & ~SIGN_BIT;
    int shift = bits < HIDDEN_BIT ? __builtin_clzll(bits) - 11 : 0;
    *exponent = MAX((int)(bits >> 52), 1) - EXPONENT_BIAS - 52 - shift;
    return (bits << shift & (HIDDEN_BIT - 1)) | HIDDEN_BIT;
}

/* Coefficients run from the highest power down. */
double __polynomial(double x, const double *coefficients, size_t count);
#define POLYNOMIAL(x, coefficients) __polynomial(x, coefficients, COUNT_OF(coefficients))

#endif
