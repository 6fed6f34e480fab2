/* Floating-point numbers from text, correctly rounded. */
#include "stdlib/decimal.h"
#include <stdlib.h>

#define WORD_DIGITS 19
#define EXPONENT_LIMIT 1000000000000LL

struct format {
    int precision;    /* bits of mantissa, with the hidden one */
    int min_exponent; /* of the smallest subnormal number */
    u64 infinity, sign;
};

static const struct format binary64 = {53, -1074, 0x7ffULL << 52, 1ULL << 63};
static const struct format binary32 = {24, -149, 0xffULL << 23, 1ULL << 31};

/* A value of `top * 2^exponent` or slightly more, cut where the format's precision ends. */
struct cut {
    u64 mantissa;
    int exponent;
    u64 rest, half;
};

INLINE struct cut cut_to_format(u64 top, int exponent, const struct format *format) {
    int dropped = MAX(64 - format->precision, format->min_exponent - exponent);
    if (unlikely(dropped > 63)) {
        int excess = dropped - 63;
        top = excess < 64 ? top >> excess | (top << (64 - excess) != 0) : 1;
        return (struct cut){0, format->min_exponent, top, 1ULL << 62};
    }
    return (struct cut){top >> dropped, exponent + dropped, top & ((1ULL << dropped) - 1), 1ULL << (dropped - 1)};
}

/* `side` compares the exact value with the midpoint above the cut. A carry runs on into the exponent's field. */
INLINE u64 round_cut(struct cut cut, int side, const struct format *format) {
    u64 field = MIN(cut.exponent - format->min_exponent, 2047);
    u64 bits = (field << (format->precision - 1)) + cut.mantissa + (side > 0 || (side == 0 && cut.mantissa & 1));
    if (likely(bits < format->infinity)) return bits;
    errno = ERANGE;
    return format->infinity;
}

INLINE bool is_subnormal(u64 bits, const struct format *format) { return bits >> (format->precision - 1) == 0; }

/* Compares 0.DIGITS * 10^point with mantissa * 2^exponent. The digits may hold a '.', and stop at `end`. */
static NOINLINE int compare_exactly(const char *digits, const char *end, i64 point, u64 mantissa, int exponent) {
    struct decimal other;
    __exact_decimal(mantissa, exponent, &other);
    if (point != other.point) return point > other.point ? 1 : -1;
    int compared = 0;
    for (; digits < end; digits++) {
        if (*digits == '.') continue;
        char theirs = compared < other.count ? other.digits[compared++] : '0';
        if (*digits != theirs) return *digits - theirs;
    }
    return compared < other.count ? -1 : 0;
}

/* Moves past an exponent that starts with `letter`, if there is one. */
INLINE i64 parse_exponent(const char **cursor, char letter) {
    const char *at = *cursor;
    if ((*at++ | 32) != letter) return 0;
    bool negative = *at == '-';
    if (negative || *at == '+') at++;
    if (!is_digit(*at)) return 0;
    i64 value = 0;
    for (; is_digit(*at); at++)
        if (value < EXPONENT_LIMIT) value = value * 10 + (*at - '0');
    *cursor = at;
    return negative ? -value : value;
}

static u64 parse_decimal(const char **cursor, const struct format *format) {
    const char *at = *cursor, *dot = NULL;
    for (; *at == '0' || (*at == '.' && !dot); at++)
        if (*at == '.') dot = at;

    const char *first = at;
    u64 leading = 0;
    i64 count = 0;
    for (;; at++) {
        if (likely(is_digit(*at))) {
            if (count++ < WORD_DIGITS) leading = leading * 10 + (*at - '0');
        } else if (*at == '.' && !dot) {
            dot = at;
        } else {
            break;
        }
    }
    const char *end = at;
    i64 point = (!dot ? count : dot - first + (dot < first)) + parse_exponent(&at, 'e');
    *cursor = at;
    if (count == 0) return 0;
    if (point > 310 || point < -330) {
        errno = ERANGE;
        return point > 0 ? format->infinity : 0;
    }

    struct scaled estimate;
    __scale_by_power_of_ten(leading, (int)(point - MIN(count, WORD_DIGITS)), &estimate);
    struct cut cut = cut_to_format(estimate.high, estimate.exponent, format);
    /* Digits past the nineteenth add less than 2^64 / 10^18 units. */
    u64 error = count > WORD_DIGITS ? 21 : 2;
    int side = cut.rest > cut.half ? 1 : -1;
    if (unlikely(cut.rest <= cut.half + 1 && cut.rest + error >= cut.half))
        side = compare_exactly(first, end, point, 2 * cut.mantissa + 1, cut.exponent - 1);
    u64 bits = round_cut(cut, side, format);
    if (unlikely(is_subnormal(bits, format)) && (!bits || compare_exactly(first, end, point, bits, cut.exponent) != 0))
        errno = ERANGE;
    return bits;
}

static NOINLINE u64 parse_hexadecimal(const char **cursor, const struct format *format) {
    const char *at = *cursor + 2;
    u64 top = 0;
    i64 exponent = 0;
    bool after_dot = false, lost_bits = false;
    for (;; at++) {
        unsigned digit = digit_value(*at);
        if (*at == '.' && !after_dot) {
            after_dot = true;
        } else if (digit >= 16) {
            break;
        } else if (top >> 60) {
            lost_bits |= digit != 0;
            if (!after_dot) exponent += 4;
        } else {
            top = top << 4 | digit;
            if (after_dot) exponent -= 4;
        }
    }
    exponent += parse_exponent(&at, 'p');
    *cursor = at;
    if (top == 0) return 0;

    int shift = __builtin_clzll(top);
    exponent = MAX(-5000, MIN(exponent - shift, 5000));
    struct cut cut = cut_to_format(top << shift | lost_bits, (int)exponent, format);
    u64 bits = round_cut(cut, (cut.rest > cut.half) - (cut.rest < cut.half), format);
    if (is_subnormal(bits, format) && cut.rest) errno = ERANGE;
    return bits;
}

/* Leaves the cursor alone if the text is neither an infinity nor a NaN. */
static NOINLINE u64 parse_name(const char **cursor, const struct format *format) {
    const char *at = *cursor;
    if (__compare_folded(at, "inf", 3) == 0) {
        *cursor += __compare_folded(at, "infinity", 8) == 0 ? 8 : 3;
        return format->infinity;
    }
    if (__compare_folded(at, "nan", 3) != 0) return 0;
    *cursor = at += 3;
    u64 quiet = 1ULL << (format->precision - 2), payload = 0;
    if (*at == '(') {
        const char *close = at + 1;
        while (digit_value(*close) < 36 || *close == '_') close++;
        if (*close == ')') {
            char *parsed;
            payload = strtoull(at + 1, &parsed, 0);
            if (parsed != close) payload = 0;
            *cursor = close + 1;
        }
    }
    return format->infinity | quiet | (payload & (quiet - 1));
}

static u64 parse_float(const char *text, char **end, const struct format *format) {
    const char *at = text;
    while (is_space(*at)) at++;
    u64 sign = *at == '-' ? format->sign : 0, bits;
    if (*at == '-' || *at == '+') at++;
    const char *start = at;
    if (at[0] == '0' && (at[1] | 32) == 'x' && digit_value(at[at[2] == '.' ? 3 : 2]) < 16)
        bits = parse_hexadecimal(&at, format);
    else if (is_digit(at[at[0] == '.']))
        bits = parse_decimal(&at, format);
    else
        bits = parse_name(&at, format);
    if (end) *end = (char *)(at == start ? text : at);
    return at == start ? 0 : sign | bits;
}

double strtod(const char *text, char **end) { return double_of(parse_float(text, end, &binary64)); }
float strtof(const char *text, char **end) { return float_of((u32)parse_float(text, end, &binary32)); }
long double strtold(const char *text, char **end) { return strtod(text, end); }
double atof(const char *text) { return strtod(text, NULL); }
