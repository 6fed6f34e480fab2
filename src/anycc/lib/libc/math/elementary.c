/* Powers, logarithms and trigonometry: the system's functions with C's error reports, and those that it lacks. */
#include "math/common.h"

NOINLINE double __diagnose(double result, double x, double y) {
    if (isnan(result) && !isnan(x) && !isnan(y)) errno = EDOM;
    if (isinf(result) && isfinite(x) && isfinite(y)) errno = ERANGE;
    return result;
}

double __polynomial(double x, const double *coefficients, size_t count) {
    double sum = coefficients[0];
    for (size_t i = 1; i < count; i++) sum = sum * x + coefficients[i];
    return sum;
}

double sqrt(double x) {
    if (unlikely(x < 0)) errno = EDOM;
    return __sys_sqrt(x);
}

double cbrt(double x) { return __sys_cbrt(x); }
double log(double x) { return checked(__sys_log(x), x, 0); }
double log10(double x) { return checked(__sys_log10(x), x, 0); }
double tan(double x) { return checked(__sys_tan(x), x, 0); }
double asin(double x) { return checked(__sys_asin(x), x, 0); }
double acos(double x) { return checked(__sys_acos(x), x, 0); }
double atan(double x) { return __sys_atan(x); }
double atan2(double y, double x) { return __sys_atan2(y, x); }
double sinh(double x) { return checked(__sys_sinh(x), x, 0); }
double cosh(double x) { return checked(__sys_cosh(x), x, 0); }
double tanh(double x) { return __sys_tanh(x); }
double asinh(double x) { return __sys_asinh(x); }
double acosh(double x) { return checked(__sys_acosh(x), x, 0); }
double atanh(double x) { return checked(__sys_atanh(x), x, 0); }

/* On x86, Mono's sine and cosine are the processor's, which fail for large angles. Its tangent does not. */
INLINE bool needs_tangent(double x) { return !__sys_has_newer_math() && fabs(x) > 0x1p16; }

static NOINLINE double by_tangent(double x, bool is_sine) {
    double half = __sys_tan(x / 2), sine = 2 * half / (1 + half * half);
    return is_sine ? sine : sine / __sys_tan(x);
}

double sin(double x) { return checked(needs_tangent(x) ? by_tangent(x, true) : __sys_sin(x), x, 0); }
double cos(double x) { return checked(needs_tangent(x) ? by_tangent(x, false) : __sys_cos(x), x, 0); }

void sincos(double x, double *sine, double *cosine) {
    *sine = sin(x);
    *cosine = cos(x);
}

double exp(double x) {
    double result = __sys_exp(x);
    return unlikely(result == 0) && isfinite(x) ? range_error(result) : checked(result, x, 0);
}

double pow(double x, double y) {
    double result = __sys_pow(x, y);
    return unlikely(result == 0) && x != 0 && isfinite(x) && isfinite(y) ? range_error(result) : checked(result, x, y);
}

double exp2(double x) { return pow(2, x); }
double exp10(double x) { return pow(10, x); }

double log2(double x) {
    if (__sys_has_newer_math()) return checked(__sys_log2(x), x, 0);
    if (!(x > 0 && isfinite(x))) return log(x);
    int power;
    double fraction = frexp(x, &power);
    return fraction < M_SQRT1_2 ? power - 1 + log(2 * fraction) * M_LOG2E : power + log(fraction) * M_LOG2E;
}

double expm1(double x) {
    static const double inverse_factorials[] = {
        1 / 6402373705728000., 1 / 355687428096000., 1 / 20922789888000., 1 / 1307674368000., 1 / 87178291200.,
        1 / 6227020800., 1 / 479001600., 1 / 39916800., 1 / 3628800., 1 / 362880., 1 / 40320., 1 / 5040., 1 / 720.,
        1 / 120., 1 / 24., 1 / 6., 1 / 2.,
    };
    if (!(fabs(x) < 1)) return checked(__sys_exp(x), x, 0) - 1;
    return x == 0 ? x : x + x * x * POLYNOMIAL(x, inverse_factorials);
}

/* The second term makes up for what rounding 1 + x lost. */
double log1p(double x) {
    if (fabs(x) < 0x1p-54) return x;
    double sum = double_of(bits_of(1 + x));
    return sum > 0 && sum < 0x1p53 ? __sys_log(sum) + (x - (sum - 1)) / sum : log(sum);
}

/* What x * x loses by rounding, by Dekker's splitting. */
static double square_error(double x) {
    double high = double_of(bits_of(x) + (1 << 26) & ~0ULL << 27), low = x - high;
    return high * high - x * x + 2 * high * low + low * low;
}

/* One step of Newton's method corrects the root. */
double hypot(double x, double y) {
    if (isinf(x) || isinf(y)) return INFINITY;
    double large = MAX(fabs(x), fabs(y)), small = MIN(fabs(x), fabs(y));
    if (isnan(x) || isnan(y)) return x + y;
    if (small <= large * 0x1p-54) return large;
    double scale = large > 0x1p500 ? 0x1p-600 : small < 0x1p-400 ? 0x1p600 : 1;
    large *= scale;
    small *= scale;
    double root = __sys_sqrt(large * large + small * small);
    double excess = root * root - large * large - small * small;
    excess += square_error(root) - square_error(large) - square_error(small);
    return checked((root - excess / (2 * root)) / scale, x, y);
}
