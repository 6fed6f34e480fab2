/* The functions whose results are exact, or rounded once. */
#include "math/common.h"
#include <fenv.h>
#include <limits.h>
#include <stdlib.h>

/* Signs and order */

double fabs(double x) { return __builtin_fabs(x); }
double copysign(double x, double sign) { return __builtin_copysign(x, sign); }
double fmax(double x, double y) { return x > y || isnan(y) ? x : y; }
double fmin(double x, double y) { return x < y || isnan(y) ? x : y; }
double fmaximum(double x, double y) { return x > y || isnan(x) || (x == y && signbit(y)) ? x : y; }
double fminimum(double x, double y) { return x < y || isnan(x) || (x == y && signbit(x)) ? x : y; }
double fdim(double x, double y) { return x <= y ? 0 : checked(x - y, x, y); }
int finite(double x) { return isfinite(x); }

double nan(const char *payload) {
    char *end;
    u64 bits = strtoull(payload, &end, 0);
    return double_of(0x7ff8ULL << 48 | (*end ? 0 : bits & (HIDDEN_BIT - 1)));
}

static double step_towards(double x, double target) {
    if (isnan(x) || isnan(target)) return x + target;
    if (x == target) return target;
    if (x == 0) return copysign(DBL_TRUE_MIN, target);
    return double_of(bits_of(x) + ((x < target) == (x > 0) ? 1 : -1));
}

double nextafter(double x, double target) {
    double next = step_towards(x, target);
    return x != target && (isinf(next) || fabs(next) < DBL_MIN) ? range_error(next) : next;
}

double nextup(double x) { return step_towards(x, INFINITY); }
double nextdown(double x) { return step_towards(x, -INFINITY); }

/* Whole numbers */

double floor(double x) { return __sys_floor(x); }
double ceil(double x) { return __sys_ceil(x); }
double trunc(double x) { return __sys_trunc(x); }

double round(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

double rint(double x) {
    if (__sys_has_newer_math()) return __sys_rint(x);
    return fabs(x - trunc(x)) == 0.5 ? 2 * round(x / 2) : round(x);
}

double nearbyint(double x) { return rint(x); }
double roundeven(double x) { return rint(x); }
long lrint(double x) { return (long)rint(x); }
long lround(double x) { return (long)round(x); }
long long llrint(double x) { return (long long)rint(x); }
long long llround(double x) { return (long long)round(x); }

double modf(double x, double *whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? 0 : x - *whole, x);
}

/* Exponents */

INLINE bool has_exponent(double x) { return x != 0 && isfinite(x); }

/* Rounds top * 2^exponent, where the top bit is set and the lowest stands for anything below it. */
static double assemble(u64 top, i64 exponent) {
    i64 field = exponent + 63 + EXPONENT_BIAS, dropped = 11 + MAX(1 - field, 0);
    if (field >= 0x7ff) return INFINITY;
    if (dropped > 64) return 0;
    u64 kept = dropped == 64 ? 0 : top >> dropped, rest = top << (64 - dropped);
    return double_of((MAX(field - 1, 0) << 52) + kept + (rest > SIGN_BIT || (rest == SIGN_BIT && kept & 1)));
}

double ldexp(double x, int power) {
    unsigned field = bits_of(x) >> 52 & 0x7ff;
    if (likely(field - 1 < 0x7fe && field + power - 1 < 0x7fe)) return double_of(bits_of(x) + ((u64)power << 52));
    if (!has_exponent(x)) return x;
    int exponent;
    u64 mantissa = split_double(x, &exponent);
    double result = copysign(assemble(mantissa << 11, (i64)exponent - 11 + power), x);
    return has_exponent(result) ? result : range_error(result);
}

double scalbn(double x, int power) { return ldexp(x, power); }
double scalbln(double x, long power) { return ldexp(x, (int)MAX(INT_MIN, MIN(power, INT_MAX))); }

double frexp(double x, int *power) {
    *power = 0;
    if (!has_exponent(x)) return x;
    u64 mantissa = split_double(x, power);
    *power += 53;
    return copysign((i64)mantissa * 0x1p-53, x);
}

int ilogb(double x) {
    if (!has_exponent(x)) {
        errno = EDOM;
        return isinf(x) ? INT_MAX : FP_ILOGB0;
    }
    int exponent;
    split_double(x, &exponent);
    return exponent + 52;
}

double logb(double x) { return has_exponent(x) ? ilogb(x) : x == 0 ? -INFINITY : fabs(x); }

/* Remainders */

/* Long division of magnitudes, as many bits at a time as fit. `*quotient` gets the low bits. */
static double divide(double x, double y, unsigned *quotient) {
    *quotient = 0;
    if (fabs(x) < fabs(y)) return fabs(x);
    int exponent, divisor_exponent;
    u64 rest = split_double(x, &exponent), divisor = split_double(y, &divisor_exponent);
    int spare = MIN(__builtin_ctzll(divisor), exponent - divisor_exponent);
    divisor >>= spare;
    divisor_exponent += spare;
    for (int shift = MIN(11, exponent - divisor_exponent);; shift = MIN(11 + spare, exponent - divisor_exponent)) {
        rest <<= shift;
        exponent -= shift;
        *quotient = (unsigned)(((u64)*quotient << shift) + rest / divisor);
        rest %= divisor;
        if (exponent == divisor_exponent) return ldexp((i64)rest, exponent);
    }
}

INLINE bool can_divide(double x, double y) { return isfinite(x) && fabs(y) > 0; }
static double no_remainder(double x, double y) { return isnan(x) || isnan(y) ? x + y : domain_error(); }

double fmod(double x, double y) {
    unsigned quotient;
    return can_divide(x, y) ? copysign(divide(x, y, &quotient), x) : no_remainder(x, y);
}

double remquo(double x, double y, int *low_bits) {
    *low_bits = 0;
    if (!can_divide(x, y)) return no_remainder(x, y);
    unsigned quotient;
    double rest = divide(x, y, &quotient), shortfall = fabs(y) - rest;
    if (rest > shortfall || (rest == shortfall && quotient & 1)) {
        rest = -shortfall;
        quotient++;
    }
    *low_bits = !signbit(x) == !signbit(y) ? (int)(quotient & 7) : -(int)(quotient & 7);
    return signbit(x) ? -rest : rest;
}

double remainder(double x, double y) { return remquo(x, y, &(int){0}); }

/* Fused multiply-add, in 128-bit integers where the system has none */

struct wide {
    u64 high, low;
    int exponent; /* of the lowest bit */
    bool is_negative;
};

/* Bits that fall off leave their mark in the lowest one. */
static void align_to(struct wide *x, int exponent) {
    for (int steps = MIN(exponent - x->exponent, 128); steps > 0; steps--) {
        x->low = x->high << 63 | x->low >> 1 | (x->low & 1);
        x->high >>= 1;
    }
    x->exponent = exponent;
}

static NOINLINE double fuse(double x, double y, double z) {
    if (!has_exponent(x) || !has_exponent(y)) return x * y + z;
    if (!has_exponent(z)) return z == 0 ? x * y : z;
    int x_exponent, y_exponent, z_exponent;
    u64 left = split_double(x, &x_exponent) << 10, right = split_double(y, &y_exponent) << 10;
    struct wide a = {__builtin_anycc_umulh(left, right), left * right, x_exponent + y_exponent - 20,
                     (x < 0) != (y < 0)};
    struct wide b = {split_double(z, &z_exponent) << 9, 0, 0, z < 0};
    b.exponent = z_exponent - 73;
    align_to(a.exponent < b.exponent ? &a : &b, MAX(a.exponent, b.exponent));
    if (a.high < b.high || (a.high == b.high && a.low < b.low)) {
        struct wide larger = b;
        b = a;
        a = larger;
    }
    bool adds = a.is_negative == b.is_negative;
    u64 low = adds ? a.low + b.low : a.low - b.low;
    u64 high = adds ? a.high + b.high + (low < a.low) : a.high - b.high - (low > a.low);
    if (!high && !low) return 0;
    for (; !(high & SIGN_BIT); a.exponent--) {
        high = high << 1 | low >> 63;
        low <<= 1;
    }
    double magnitude = assemble(high | (low != 0), a.exponent + 64);
    return a.is_negative ? -magnitude : magnitude;
}

double fma(double x, double y, double z) { return __sys_has_fma() ? __sys_fma(x, y, z) : fuse(x, y, z); }

/* The floating-point environment has one state. */

int feclearexcept(int flags) { return flags != 0; }
int feraiseexcept(int flags) { return flags != 0; }
int fetestexcept(int flags) { return 0; }
int fegetexceptflag(fexcept_t *saved, int flags) { return (*saved = 0) != flags; }
int fesetexceptflag(const fexcept_t *saved, int flags) { return flags != 0; }
int fegetround(void) { return FE_TONEAREST; }
int fesetround(int direction) { return direction != FE_TONEAREST; }
int fegetenv(fenv_t *saved) { return *saved = 0; }
int feholdexcept(fenv_t *saved) { return fegetenv(saved); }
int fesetenv(const fenv_t *saved) { return 0; }
int feupdateenv(const fenv_t *saved) { return 0; }
