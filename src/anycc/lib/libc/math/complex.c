/* <complex.h>. The inverse functions follow Kahan's "Branch Cuts for Complex Elementary Functions". */
#include "math/common.h"
#include <complex.h>

#define RE(z) (__real__(z))
#define IM(z) (__imag__(z))

/* Past this, 1 is lost beside z^2. */
#define HUGE_ARGUMENT 0x1p30

static double complex times_i(double complex z) { return CMPLX(-IM(z), RE(z)); }
static double complex over_i(double complex z) { return CMPLX(IM(z), -RE(z)); }

/* A product in which an exact zero stays zero, even beside an infinity. */
static double scale(double factor, double x) { return x == 0 ? x * copysign(1, factor) : factor * x; }

double creal(double complex z) { return RE(z); }
double cimag(double complex z) { return IM(z); }
double cabs(double complex z) { return hypot(RE(z), IM(z)); }
double carg(double complex z) { return atan2(IM(z), RE(z)); }
double complex conj(double complex z) { return CMPLX(RE(z), -IM(z)); }
double complex cproj(double complex z) {
    return isinf(RE(z)) || isinf(IM(z)) ? CMPLX(INFINITY, copysign(0, IM(z))) : z;
}

double complex cexp(double complex z) {
    double x = RE(z), y = IM(z);
    if (isinf(x) && !isfinite(y)) return x < 0 ? CMPLX(0, 0) : CMPLX(x, NAN);
    double first = exp(x > 700 ? x / 2 : x), second = x > 700 ? first : 1;
    return CMPLX(first * cos(y) * second, scale(second, scale(first, sin(y))));
}

double complex clog(double complex z) {
    double large = fmax(fabs(RE(z)), fabs(IM(z))), small = fmin(fabs(RE(z)), fabs(IM(z)));
    double size = large > 0x1p1000 ? log(hypot(RE(z) / 2, IM(z) / 2)) + M_LN2 : log(cabs(z));
    if (fabs(size) < 0.3) size = log1p((large - 1) * (large + 1) + small * small) / 2;
    return CMPLX(size, carg(z));
}

double complex csqrt(double complex z) {
    double x = RE(z), y = IM(z);
    if (isinf(y)) return CMPLX(INFINITY, y);
    if (x == 0 && y == 0) return CMPLX(0, y);
    double large = fmax(fabs(x), fabs(y)), root = large > 0x1p1000 ? 0.5 : large < 0x1p-1000 ? 0x1p100 : 1;
    double major = sqrt((fabs(x) * root * root + hypot(x * root * root, y * root * root)) / 2) / root;
    double minor = fabs(y) / (2 * major);
    return x >= 0 ? CMPLX(major, copysign(minor, y)) : CMPLX(minor, copysign(major, y));
}

double complex cpow(double complex base, double complex power) {
    if (base == 0) return power == 0 ? 1 : RE(power) > 0 ? 0 : CMPLX(INFINITY, NAN);
    return cexp(power * clog(base));
}

double complex csinh(double complex z) { return CMPLX(scale(cos(IM(z)), sinh(RE(z))), scale(cosh(RE(z)), sin(IM(z)))); }
double complex ccosh(double complex z) { return CMPLX(cosh(RE(z)) * cos(IM(z)), scale(sinh(RE(z)), sin(IM(z)))); }

double complex ctanh(double complex z) {
    double x = RE(z), y = IM(z);
    if (fabs(x) > 22) return CMPLX(copysign(1, x), isfinite(y) ? 4 * sin(y) * cos(y) * exp(-2 * fabs(x)) : 0);
    double sine = sinh(x), cosine = cos(y), divisor = sine * sine + cosine * cosine;
    return CMPLX(sine * cosh(x) / divisor, sin(y) * cosine / divisor);
}

double complex csin(double complex z) { return over_i(csinh(times_i(z))); }
double complex ccos(double complex z) { return ccosh(times_i(z)); }
double complex ctan(double complex z) { return over_i(ctanh(times_i(z))); }

static bool is_huge(double complex z) { return fmax(fabs(RE(z)), fabs(IM(z))) > HUGE_ARGUMENT; }

double complex cacosh(double complex z) {
    if (is_huge(z)) return CMPLX(RE(clog(z)) + M_LN2, carg(z));
    double complex below = csqrt(CMPLX(RE(z) - 1, IM(z))), above = csqrt(CMPLX(RE(z) + 1, IM(z)));
    return CMPLX(asinh(RE(below) * RE(above) + IM(below) * IM(above)), 2 * atan2(IM(below), RE(above)));
}

double complex cacos(double complex z) {
    double complex w = cacosh(z);
    return CMPLX(fabs(IM(w)), copysign(RE(w), -IM(z)));
}

double complex casin(double complex z) {
    double height = copysign(RE(cacosh(z)), IM(z));
    if (is_huge(z)) return CMPLX(atan2(RE(z), fabs(IM(z))), height);
    double complex below = csqrt(CMPLX(1 - RE(z), -IM(z))), above = csqrt(CMPLX(1 + RE(z), IM(z)));
    return CMPLX(atan2(RE(z), RE(below) * RE(above) - IM(below) * IM(above)), height);
}

double complex catanh(double complex z) {
    double x = fabs(RE(z)), y = IM(z), size = cabs(z);
    if (size > 0x1p500) return CMPLX(isinf(size) ? copysign(0, RE(z)) : RE(z) / size / size, copysign(M_PI_2, y));
    return CMPLX(copysign(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, RE(z)),
                 atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

double complex casinh(double complex z) { return over_i(casin(times_i(z))); }
double complex catan(double complex z) { return over_i(catanh(times_i(z))); }

#define REAL_VARIANTS(name) \
    float name##f(float complex z) { return name(z); } \
    long double name##l(long double complex z) { return name(z); }

#define VARIANTS(name) \
    float complex name##f(float complex z) { return name(z); } \
    long double complex name##l(long double complex z) { return name(z); }

REAL_VARIANTS(creal) REAL_VARIANTS(cimag) REAL_VARIANTS(cabs) REAL_VARIANTS(carg)
VARIANTS(conj) VARIANTS(cproj) VARIANTS(cexp) VARIANTS(clog) VARIANTS(csqrt)
VARIANTS(csin) VARIANTS(ccos) VARIANTS(ctan) VARIANTS(csinh) VARIANTS(ccosh) VARIANTS(ctanh)
VARIANTS(casin) VARIANTS(cacos) VARIANTS(catan) VARIANTS(casinh) VARIANTS(cacosh) VARIANTS(catanh)

float complex cpowf(float complex base, float complex power) { return cpow(base, power); }
long double complex cpowl(long double complex base, long double complex power) { return cpow(base, power); }
