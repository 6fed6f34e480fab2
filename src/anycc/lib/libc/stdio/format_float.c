/* printf's conversions of floating-point numbers. Every digit is exact, and ties go to even. */
#include "stdio/format.h"
#include "stdlib/decimal.h"

#define FRACTION_BITS 52
#define FRACTION_MASK ((1ULL << FRACTION_BITS) - 1)
#define FAST_DIGITS 18
#define HALF (1ULL << 63)

/* mantissa * 2^exponent */
struct binary {
    u64 mantissa;
    int exponent;
};

/* Rounding */

/* The number of digits before the point, or one less. 78913 / 2^18 is just below log10(2). */
static int estimate_point(struct binary x) {
    return ((x.exponent + 63 - __builtin_clzll(x.mantissa)) * 78913 >> 18) + 1;
}

/* Rounds x * 10^places to an integer below 10^19, unless that is too close to call. */
static bool round_quickly(struct binary x, int places, u64 *rounded, u64 *truncated) {
    struct scaled product;
    __scale_by_power_of_ten(x.mantissa, places, &product);
    int shift = -(product.exponent + x.exponent);
    if (shift > 65) {
        *rounded = *truncated = 0;
        return true;
    }
    if (shift < 1 || shift > 63) return false;
    u64 fraction = product.high << (64 - shift) | product.low >> shift;
    *truncated = product.high >> shift;
    *rounded = *truncated + (fraction > HALF);
    return fraction > HALF || fraction < HALF - 16;
}

static void set_digits(struct decimal *result, u64 value, int places) {
    char *end = result->room + 20;
    result->digits = __write_decimal(end, value);
    result->point = value ? end - result->digits - places : 1;
    while (end > result->digits && end[-1] == '0') end--;
    result->count = end - result->digits;
}

static NOINLINE void keep_digits(struct decimal *x, i64 kept) {
    if (kept >= x->count) return;
    bool up = false;
    if (kept >= 0) {
        bool is_tie = x->digits[kept] == '5' && kept + 1 == x->count;
        up = is_tie ? kept > 0 && x->digits[kept - 1] & 1 : x->digits[kept] >= '5';
    }
    x->count = (int)MAX(kept, 0);
    while (x->count && x->digits[x->count - 1] == (up ? '9' : '0')) x->count--;
    if (up && x->count) {
        x->digits[x->count - 1]++;
    } else if (up) {
        x->digits[x->count++] = '1';
        x->point++;
    } else if (!x->count) {
        x->point = 1;
    }
}

static void round_to_places(struct binary x, int places, struct decimal *result) {
    u64 rounded = 0, truncated;
    if (!x.mantissa || (places <= FAST_DIGITS - estimate_point(x) && round_quickly(x, places, &rounded, &truncated))) {
        set_digits(result, rounded, places);
        return;
    }
    __exact_decimal(x.mantissa, x.exponent, result);
    keep_digits(result, (i64)result->point + places);
}

static void round_to_significant(struct binary x, i64 count, struct decimal *result) {
    if (!x.mantissa) {
        set_digits(result, 0, 0);
        return;
    }
    if (count <= FAST_DIGITS) {
        u64 rounded, truncated;
        int places = (int)count - estimate_point(x);
        bool settled = round_quickly(x, places, &rounded, &truncated);
        if (settled && truncated >= __powers_of_ten[count]) settled = round_quickly(x, --places, &rounded, &truncated);
        if (settled) {
            set_digits(result, rounded, places);
            return;
        }
    }
    __exact_decimal(x.mantissa, x.exponent, result);
    keep_digits(result, count);
}

/* Layout */

/* Emits `length` digits from position `first`. Those outside the stored ones are zeros. */
static void emit_digits(struct output *out, const struct decimal *x, int first, ptrdiff_t length) {
    ptrdiff_t leading = first < 0 ? MIN(-first, length) : 0;
    first = MAX(first, 0);
    ptrdiff_t stored = MAX(0, MIN(x->count - first, length - leading));
    emit_repeated(out, '0', leading);
    if (stored) emit(out, x->digits + first, stored);
    emit_repeated(out, '0', length - leading - stored);
}

static char *write_exponent(char *end, char letter, int exponent, int least_digits) {
    char *start = __write_decimal(end, exponent < 0 ? -exponent : exponent);
    while (end - start < least_digits) *--start = '0';
    *--start = exponent < 0 ? '-' : '+';
    *--start = letter;
    return start;
}

/* `point` digits, a '.', `places` digits, and the text of an exponent. */
static void emit_number(struct output *out, const struct conversion *how, const char *prefix, const struct decimal *x,
                        int point, ptrdiff_t places, const char *suffix, size_t suffix_length) {
    bool has_dot = places > 0 || how->flags & ALTERNATE;
    size_t length = (size_t)MAX(point, 1) + has_dot + places + suffix_length;
    ptrdiff_t after = how->width || *prefix ? __open_field(out, how, prefix, length) : 0;
    if (point > 0)
        emit_digits(out, x, 0, point);
    else
        emit_byte(out, '0');
    if (has_dot) emit_byte(out, '.');
    if (places > 0) emit_digits(out, x, point, places);
    if (suffix_length) emit(out, suffix, suffix_length);
    emit_repeated(out, ' ', after);
}

static void format_decimal(struct output *out, const struct conversion *how, const char *sign, struct binary x) {
    struct decimal digits;
    int style = how->letter | 32;
    ptrdiff_t places = how->precision < 0 ? 6 : how->precision;
    if (style == 'f') {
        round_to_places(x, places, &digits);
    } else if (style == 'e') {
        round_to_significant(x, (i64)places + 1, &digits);
    } else {
        ptrdiff_t significant = MAX(places, 1);
        round_to_significant(x, significant, &digits);
        style = digits.point > -4 && digits.point <= significant ? 'f' : 'e';
        if (!(how->flags & ALTERNATE)) significant = digits.count;
        places = MAX(0, significant - (style == 'f' ? digits.point : 1));
    }

    char room[8], *end = room + sizeof room, *suffix = end;
    if (style == 'e') suffix = write_exponent(end, how->letter & 32 ? 'e' : 'E', digits.point - 1, 2);
    emit_number(out, how, sign, &digits, style == 'e' ? 1 : digits.point, places, suffix, end - suffix);
}

static NOINLINE void format_hexadecimal(struct output *out, const struct conversion *how, const char *sign,
                                        struct binary x) {
    bool lower = how->letter == 'a';
    int places = FRACTION_BITS / 4, exponent = x.mantissa ? x.exponent + FRACTION_BITS : 0;
    if (how->precision >= 0 && how->precision < places) {
        int dropped = 4 * (places - how->precision);
        x.mantissa = (x.mantissa + (1ULL << (dropped - 1)) - 1 + (x.mantissa >> dropped & 1)) >> dropped;
        places = how->precision;
    }
    for (; how->precision < 0 && places > 0 && x.mantissa % 16 == 0; places--) x.mantissa /= 16;

    struct decimal digits;
    digits.digits = digits.room;
    digits.count = places + 1;
    for (int i = places; i >= 0; i--, x.mantissa /= 16)
        digits.room[i] = (lower ? "0123456789abcdef" : "0123456789ABCDEF")[x.mantissa % 16];

    char prefix[] = {*sign, '0', lower ? 'x' : 'X', 0}, room[8], *end = room + sizeof room;
    char *suffix = write_exponent(end, lower ? 'p' : 'P', exponent, 1);
    emit_number(out, how, prefix + !*sign, &digits, 1, MAX(places, how->precision), suffix, end - suffix);
}

static NOINLINE void format_special(struct output *out, struct conversion how, const char *sign, bool is_nan) {
    how.flags &= ~ZERO_PAD;
    ptrdiff_t after = __open_field(out, &how, sign, 3);
    emit(out, how.letter & 32 ? (is_nan ? "nan" : "inf") : (is_nan ? "NAN" : "INF"), 3);
    emit_repeated(out, ' ', after);
}

NOINLINE void __format_float(struct output *out, const struct conversion *how, double value) {
    u64 bits = bits_of(value), fraction = bits & FRACTION_MASK;
    int field = bits >> FRACTION_BITS & 0x7ff;
    const char *sign = bits >> 63 ? "-" : how->flags & PLUS ? "+" : how->flags & SPACE ? " " : "";
    struct binary x = {field ? fraction | 1ULL << FRACTION_BITS : fraction, MAX(field, 1) - 1075};
    if (field == 0x7ff)
        format_special(out, *how, sign, fraction != 0);
    else if ((how->letter | 32) == 'a')
        format_hexadecimal(out, how, sign, x);
    else
        format_decimal(out, how, sign, x);
}
