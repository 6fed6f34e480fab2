/* Complex products and quotients whose parts both came out as NaN. C17 G.5.1 counts a number with one infinite
   part as an infinity, whatever the other part is, and says what infinities and zeros must give. */

typedef struct {
    double real, imaginary;
} Pair;

static int is_infinite(Pair z) {
    return __builtin_isinf(z.real) || __builtin_isinf(z.imaginary);
}

static int is_finite(Pair z) {
    return __builtin_isfinite(z.real) && __builtin_isfinite(z.imaginary);
}

static double part_direction(double part, int of_infinity) {
    if (of_infinity)
        return __builtin_copysign(__builtin_isinf(part) ? 1 : 0, part);
    return __builtin_isnan(part) ? __builtin_copysign(0, part) : part;
}

/* A finite number that points the same way. */
static Pair direction(Pair z) {
    return (Pair){part_direction(z.real, is_infinite(z)), part_direction(z.imaginary, is_infinite(z))};
}

static void scaled_product(double result[2], double scale, Pair z, Pair w) {
    result[0] = scale * (z.real * w.real - z.imaginary * w.imaginary);
    result[1] = scale * (z.real * w.imaginary + z.imaginary * w.real);
}

void __anycc_recover_product(double result[2], double a, double b, double c, double d) {
    Pair z = {a, b}, w = {c, d};
    int overflowed = is_infinite((Pair){a * c, b * d}) || is_infinite((Pair){a * d, b * c});
    if (is_infinite(z) || is_infinite(w) || overflowed)
        scaled_product(result, __builtin_inf(), direction(z), direction(w));
    else
        scaled_product(result, 1, z, w);
}

void __anycc_recover_quotient(double result[2], double a, double b, double c, double d) {
    Pair z = {a, b}, conjugate = {c, -d};
    if (c == 0 && d == 0) {
        result[0] = __builtin_copysign(__builtin_inf(), c) * a;
        result[1] = __builtin_copysign(__builtin_inf(), c) * b;
    } else if (is_infinite(z) && is_finite(conjugate)) {
        scaled_product(result, __builtin_inf(), direction(z), conjugate);
    } else if (is_finite(z) && is_infinite(conjugate)) {
        scaled_product(result, 0, z, direction(conjugate));
    } else {
        result[0] = result[1] = __builtin_nan("");
    }
}
