/* The error and gamma functions. The first three tables interpolate at Chebyshev nodes. */
#include "math/common.h"

int signgam;

/* erf(x) / x - 1 in powers of x^2, for x up to 1. */
static const double erf_near_zero[] = {
    5.957176147748911e-11, -1.1372848856791674e-09, 1.4659775274047436e-08, -1.6350312701054695e-07,
    1.6461000484121368e-06, -1.4925595266831182e-05, 0.0001205533111164271, -0.000854832698083379,
    0.0052239776248180145, -0.026866170645076792, 0.11283791670954879, -0.3761263890318375,
    0.1283791670955126,
};

/* (1 + 2x) exp(x^2) erfc(x) - 1 in powers of (x - 4) / (x + 4), for x from 0.4 to 28. */
static const double erfc_scaled[] = {
    1.213359631121853e-09, -9.747931867919877e-09, -1.597606586823446e-08, 1.0351131119800685e-07,
    7.203979848378615e-08, -8.197923689227951e-07, 2.957644714087773e-07, 5.706666434100551e-06,
    -1.1222947601276593e-05, -2.4398118222187915e-05, 0.0001506219546267449, -0.00019925695284863306,
    -0.0007577733432693323, 0.0050319700171134315, -0.01619773405112376, 0.03716751553386518,
    -0.06633036581268839, 0.09373283499853505, -0.10103906603628758, 0.0680970542546883,
    0.015379652102619514, -0.13962111684056247, 0.2329951186255525,
};

/* lgamma(2 + z) / z, for z from -0.5 to 0.5. */
static const double log_gamma_near_two[] = {
    -1.3219945666117874e-07, 2.78740805211359e-07, -4.3252393445604814e-07, 9.200527894968101e-07,
    -2.0439048107029907e-06, 4.38470440459836e-06, -9.438715099211532e-06, 2.0505590755833454e-05,
    -4.49263133791557e-05, 9.945767355819498e-05, -0.00022315475400520507, 0.0005096695154115458,
    -0.0011927539118428156, 0.002890510331034267, -0.0073855510286719986, 0.02058080842778038,
    -0.0673523010531981, 0.32246703342411326, 0.42278433509846713,
};

/* Stirling's series, in powers of 1 / x^2. */
static const double stirling[] = {1 / 156., -691 / 360360., 1 / 1188., -1 / 1680., 1 / 1260., -1 / 360., 1 / 12.};

#define STIRLING_FROM 12
#define PRODUCT_UP_TO 24
#define SQRT_2PI 2.50662827463100050242
#define LOG_SQRT_2PI 0.91893853320467274178

/* The high half of x has an exact square. */
static double erfc_of_large(double x) {
    if (x > 28) return 0;
    double high = double_of(bits_of(x) & ~0ULL << 27);
    double scaled = (1 + POLYNOMIAL((x - 4) / (x + 4), erfc_scaled)) / (1 + 2 * x);
    return (scaled + scaled * expm1((high - x) * (high + x))) * __sys_exp(-high * high);
}

double erf(double x) {
    return fabs(x) > 1 ? copysign(1 - erfc_of_large(fabs(x)), x) : x + x * POLYNOMIAL(x * x, erf_near_zero);
}

double erfc(double x) {
    double result = x > 0.4 ? erfc_of_large(x) : 1 - erf(x);
    return result == 0 && isfinite(x) ? range_error(result) : result;
}

static double log_gamma_of_two_plus(double z) { return z * POLYNOMIAL(z, log_gamma_near_two); }
static double stirling_rest(double x) { return POLYNOMIAL(1 / (x * x), stirling) / x; }

static double sin_of_pi_times(double x) {
    double whole = rint(x), sine = sin(M_PI * (x - whole));
    return fmod(whole, 2) == 0 ? sine : -sine;
}

/* Steps x down to 2 + z by gamma(x) = (x - 1) gamma(x - 1), and returns the product of the factors. */
static double reduce(double x, double *z) {
    double product = 1;
    while (x > 2.5) product *= --x;
    *z = x - 2;
    return product;
}

static double log_gamma_of_positive(double x) {
    if (x < 0.5) return log_gamma_of_two_plus(x) - log1p(x) - log(x);
    if (x < 1.5) return log_gamma_of_two_plus(x - 1) - log(x) + 0;
    if (x >= STIRLING_FROM) return (x - 0.5) * (log(x) - 1) + (LOG_SQRT_2PI - 0.5 + stirling_rest(x));
    double z, product = reduce(x, &z);
    return log_gamma_of_two_plus(z) + log(product);
}

static double log_gamma(double x, int *sign) {
    *sign = x == 0 && signbit(x) ? -1 : 1;
    if (!isfinite(x)) return fabs(x);
    if (x > 0) return checked(log_gamma_of_positive(x), x, 0);
    if (x == floor(x)) return range_error(INFINITY);
    double sine = sin_of_pi_times(x);
    if (sine < 0) *sign = -1;
    if (x > -0.5) return log_gamma_of_two_plus(x) - log1p(x) - log(-x);
    return log(M_PI / fabs(x * sine)) - log_gamma_of_positive(-x);
}

double lgamma(double x) { return log_gamma(x, &signgam); }
double lgamma_r(double x, int *sign) { return log_gamma(x, sign); }

/* gamma(x) is the result times `*half`, which spares large arguments an early overflow. */
static double gamma_of_positive(double x, double *half) {
    *half = 1;
    if (x < 0.5) return __sys_exp(log_gamma_of_two_plus(x)) / (1 + x) / x;
    if (x < 1.5) return __sys_exp(log_gamma_of_two_plus(x - 1)) / x;
    if (x > PRODUCT_UP_TO) {
        x = MIN(x, 200);
        *half = __sys_pow(x, x / 2 - 0.25);
        return SQRT_2PI * __sys_exp(stirling_rest(x)) * (*half * __sys_exp(-x));
    }
    double z, product = reduce(x, &z);
    return product * __sys_exp(log_gamma_of_two_plus(z));
}

double tgamma(double x) {
    if (isnan(x) || x == INFINITY) return x;
    if (x < 0 && x == floor(x)) return domain_error();
    double half, rest = gamma_of_positive(x > -0.5 ? x : -x, &half);
    if (x > -0.5) return checked(rest * half, x, 0);
    double result = M_PI / (-x * sin_of_pi_times(x)) / rest / half;
    return result == 0 ? range_error(result) : result;
}
