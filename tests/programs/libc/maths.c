// Exact functions bit for bit; the others to twelve digits; and special values with their errno.
// flags: -fno-builtin
#define _GNU_SOURCE
#include "digest.h"
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <stdlib.h>
#include <tgmath.h>

static const double specials[] = {0,      -0.0, 0.5,    -0.5,  1,        -1,        2.5, -3,
                                  1e-300, 800,  -800.5, 1e300, INFINITY, -INFINITY, NAN};

static double plain(double x) { return isnan(x) ? NAN : x; }

static double random_double(void) {
    uint64_t bits = next_random();
    switch (below(5)) {
    case 0: return plain(double_from(bits));
    case 1: return double_from(bits >> (1 + below(63)));
    case 2: return (int)bits % 1000 / 4.0;
    case 3: return PICK(specials);
    default: return double_from((bits & 0x800fffffffffffff) | (uint64_t)(1000 + below(80)) << 52);
    }
}

static void exact(void) {
    for (int i = 0; i < 10000; i++) {
        double x = random_double(), y = random_double(), z = i % 3 ? random_double() : -x * y, whole;
        int power, quotient = 0;
        double fraction = frexp(x, &power), part = modf(x, &whole), rest = remquo(x, y, &quotient);
        record("%a %a %a:", x, y, plain(z));
        record("%a %a %a %a %a %a", floor(x), ceil(x), trunc(x), round(x), rint(x), logb(x));
        record("%a %d %a %a %a", fraction, power, part, whole, ldexp(x, (int)below(4200) - 2100));
        record("%a %a %d", plain(fmod(x, y)), plain(rest), isnan(rest) ? 0 : quotient % 4);
        record("%a %a %a %a", plain(fma(x, y, z)), plain(fmaf(x, y, z)), plain(nextafter(x, y)),
               plain(nextafterf(x, y)));
        record("%a %a %a %d", plain(fdim(x, y)), fmax(x, y) + 0, plain(sqrt(x)), fpclassify(x));
        if (fabs(x) < 1e18) record("%lld %lld", llround(x), llrint(x));
    }
    report("exact");
}

#define ENTRY(name) {#name, name}

static void inexact(void) {
    static const struct {
        const char *name;
        double (*run)(double);
    } functions[] = {
        ENTRY(exp),  ENTRY(exp2),  ENTRY(exp10), ENTRY(expm1), ENTRY(log),   ENTRY(log2),   ENTRY(log10), ENTRY(log1p),
        ENTRY(sin),  ENTRY(cos),   ENTRY(tan),   ENTRY(asin),  ENTRY(acos),  ENTRY(atan),   ENTRY(sinh),  ENTRY(cosh),
        ENTRY(tanh), ENTRY(asinh), ENTRY(acosh), ENTRY(atanh), ENTRY(cbrt),  ENTRY(sqrt),   ENTRY(erf),   ENTRY(erfc),
        ENTRY(lgamma), ENTRY(tgamma),
    };
    for (size_t f = 0; f < COUNT(functions); f++) {
        printf("%s:", functions[f].name);
        for (size_t i = 0; i < COUNT(specials); i++) {
            errno = 0;
            double result = functions[f].run(specials[i]);
            printf(" %.12g/%d", plain(result), errno);
        }
        for (double x = 0.0123; x < 170; x *= -2.7) printf(" %.12g", plain(functions[f].run(x)));
        putchar('\n');
    }
    for (size_t i = 0; i < COUNT(specials) * COUNT(specials); i++) {
        double x = specials[i / COUNT(specials)], y = specials[i % COUNT(specials)];
        errno = 0;
        double power = pow(x, y);
        record("%g %g: %.12g %d", x, y, plain(power), errno);
        record("%.12g %.12g", plain(hypot(x, y)), plain(atan2(x, y)));
    }
    report("pairs");
    for (int n = 1; n <= 18; n++) printf("%.0f ", tgamma(n));
    printf("%g %g %d\n", hypot(3, 4), log2(1 << 29), fegetround() == FE_TONEAREST);
}

static void complex_numbers(void) {
    static const struct {
        const char *name;
        double complex (*run)(double complex);
    } functions[] = {
        ENTRY(cexp),  ENTRY(clog),   ENTRY(csqrt),  ENTRY(csin),   ENTRY(ccos),  ENTRY(ctan),
        ENTRY(csinh), ENTRY(ccosh),  ENTRY(ctanh),  ENTRY(casin),  ENTRY(cacos), ENTRY(catan),
        ENTRY(cproj), ENTRY(casinh), ENTRY(cacosh), ENTRY(catanh),
    };
    static const double parts[] = {0, -0.0, 0.3, -0.7, 2, -30};
    for (size_t f = 0; f < COUNT(functions); f++) {
        for (size_t i = 0; i < COUNT(parts) * COUNT(parts); i++) {
            double complex z = CMPLX(parts[i / COUNT(parts)], parts[i % COUNT(parts)]), w = functions[f].run(z);
            record("%s(%g, %g) = %.9g %.9g", functions[f].name, creal(z), cimag(z), creal(w), cimag(w));
        }
        report(functions[f].name);
    }
    printf("%.9g %.9g %zu %zu %zu\n", cimag(pow(1 + I, 2.5)), fabs(3 + 4 * I), sizeof sqrt(2.0f), sizeof pow(2.0f, 2),
           sizeof sqrt(1.0f * I));
}

int main(void) {
    exact();
    inexact();
    complex_numbers();
}
