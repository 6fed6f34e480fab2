/* The float and long double functions. Where the system has no float function, working in doubles almost always
 * gives the correctly rounded result. Long double is double. */
#include "math/common.h"

INLINE float narrow(double x) {
    float result = (float)x;
    if (unlikely(__builtin_fabs(x) > FLT_MAX) && isinf(result) && !isinf(x)) errno = ERANGE;
    return result;
}

#define UNARY(name) \
    float name##f(float x) { return narrow(name(x)); } \
    long double name##l(long double x) { return name(x); }

/* For those that cannot overflow a float. */
#define BOUNDED(name) \
    float name##f(float x) { return (float)name(x); } \
    long double name##l(long double x) { return name(x); }

/* The double function settles what is infinite or not a number, so that errno is set in one place. */
#define FROM_SYSTEM(name, ...) \
    if (__sys_has_newer_math()) { \
        float result = __sys_##name##f(__VA_ARGS__); \
        if (likely(__builtin_fabsf(result) <= FLT_MAX)) return result; \
    } \
    return narrow(name(__VA_ARGS__))

#define SYSTEM_UNARY(name) \
    float name##f(float x) { FROM_SYSTEM(name, x); } \
    long double name##l(long double x) { return name(x); }

#define SYSTEM_BINARY(name) \
    float name##f(float x, float y) { FROM_SYSTEM(name, x, y); } \
    long double name##l(long double x, long double y) { return name(x, y); }

#define BINARY(name) \
    float name##f(float x, float y) { return narrow(name(x, y)); } \
    long double name##l(long double x, long double y) { return name(x, y); }

#define WITH(name, Second) \
    float name##f(float x, Second second) { return narrow(name(x, second)); } \
    long double name##l(long double x, Second second) { return name(x, second); }

#define TO_INTEGER(name, Result) \
    Result name##f(float x) { return name(x); } \
    Result name##l(long double x) { return name(x); }

SYSTEM_UNARY(acos) SYSTEM_UNARY(asin) SYSTEM_UNARY(atan) SYSTEM_UNARY(cos) SYSTEM_UNARY(sin) SYSTEM_UNARY(tan)
SYSTEM_UNARY(exp) SYSTEM_UNARY(log) SYSTEM_UNARY(log10) SYSTEM_UNARY(log2) SYSTEM_UNARY(tanh)
SYSTEM_BINARY(atan2) SYSTEM_BINARY(pow)
BOUNDED(acosh) BOUNDED(asinh) BOUNDED(atanh) BOUNDED(erf) BOUNDED(erfc) BOUNDED(log1p) BOUNDED(logb) BOUNDED(cbrt)
BOUNDED(nearbyint) BOUNDED(rint) BOUNDED(round) BOUNDED(roundeven) BOUNDED(trunc)
UNARY(cosh) UNARY(sinh) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(lgamma) UNARY(tgamma)
BINARY(hypot) BINARY(fmod) BINARY(remainder)
BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmaximum) BINARY(fminimum)
WITH(frexp, int *) WITH(ldexp, int) WITH(scalbn, int) WITH(scalbln, long)
TO_INTEGER(ilogb, int) TO_INTEGER(lrint, long) TO_INTEGER(lround, long)
TO_INTEGER(llrint, long long) TO_INTEGER(llround, long long)

float floorf(float x) { return __sys_has_newer_math() ? __sys_floorf(x) : (float)floor(x); }
float ceilf(float x) { return __sys_has_newer_math() ? __sys_ceilf(x) : (float)ceil(x); }
float sqrtf(float x) { return __sys_has_newer_math() && likely(x >= 0) ? __sys_sqrtf(x) : (float)sqrt(x); }
float fabsf(float x) { return __builtin_fabsf(x); }
float copysignf(float x, float sign) { return __builtin_copysignf(x, sign); }
float remquof(float x, float y, int *quotient) { return (float)remquo(x, y, quotient); }
float nanf(const char *payload) { return float_of(0x7fc00000 | (bits_of(nan(payload)) & 0x3fffff)); }

float modff(float x, float *whole) {
    *whole = truncf(x);
    return (float)modf(x, &(double){0});
}

void sincosf(float x, float *sine, float *cosine) {
    *sine = sinf(x);
    *cosine = cosf(x);
}

float nexttowardf(float x, long double target) {
    if (isnan(x) || isnan(target)) return x + target;
    if (x == target) return target;
    if (x == 0) return copysignf(FLT_TRUE_MIN, target);
    return float_of(bits_of_float(x) + ((x < target) == (x > 0) ? 1 : -1));
}

float nextafterf(float x, float target) { return nexttowardf(x, target); }
float nextupf(float x) { return nexttowardf(x, INFINITY); }
float nextdownf(float x) { return nexttowardf(x, -INFINITY); }

/* The product is exact. An inexact sum is made odd, so that rounding it again cannot meet a false tie. */
float fmaf(float x, float y, float z) {
    double product = (double)x * y, sum = product + z;
    double z_part = sum - product, error = (product - (sum - z_part)) + (z - z_part);
    if (error != 0 && isfinite(sum) && !(bits_of(sum) & 1))
        sum = double_of(bits_of(sum) + ((error > 0) == (sum > 0) ? 1 : -1));
    return (float)sum;
}

double nexttoward(double x, long double target) { return nextafter(x, target); }
long double nexttowardl(long double x, long double target) { return nextafter(x, target); }
long double nextafterl(long double x, long double target) { return nextafter(x, target); }
long double nextupl(long double x) { return nextafter(x, INFINITY); }
long double nextdownl(long double x) { return nextafter(x, -INFINITY); }
long double floorl(long double x) { return floor(x); }
long double ceill(long double x) { return ceil(x); }
long double sqrtl(long double x) { return sqrt(x); }
long double fabsl(long double x) { return fabs(x); }
long double copysignl(long double x, long double sign) { return copysign(x, sign); }
long double remquol(long double x, long double y, int *quotient) { return remquo(x, y, quotient); }
long double nanl(const char *payload) { return nan(payload); }
long double modfl(long double x, long double *whole) { return modf(x, (double *)whole); }
long double fmal(long double x, long double y, long double z) { return fma(x, y, z); }
