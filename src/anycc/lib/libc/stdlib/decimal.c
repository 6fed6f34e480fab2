#include "stdlib/decimal.h"

const u64 __powers_of_ten[20] = {
    1ULL, 10ULL, 100ULL, 1000ULL,
    10000ULL, 100000ULL, 1000000ULL, 10000000ULL,
    100000000ULL, 1000000000ULL, 10000000000ULL, 100000000000ULL,
    1000000000000ULL, 10000000000000ULL, 100000000000000ULL, 1000000000000000ULL,
    10000000000000000ULL, 100000000000000000ULL, 1000000000000000000ULL, 10000000000000000000ULL,
};

#define STEP 27

static const u64 powers_of_five[STEP] = {
    1ULL, 5ULL, 25ULL, 125ULL,
    625ULL, 3125ULL, 15625ULL, 78125ULL,
    390625ULL, 1953125ULL, 9765625ULL, 48828125ULL,
    244140625ULL, 1220703125ULL, 6103515625ULL, 30517578125ULL,
    152587890625ULL, 762939453125ULL, 3814697265625ULL, 19073486328125ULL,
    95367431640625ULL, 476837158203125ULL, 2384185791015625ULL, 11920928955078125ULL,
    59604644775390625ULL, 298023223876953125ULL, 1490116119384765625ULL,
};

/* 10^MIN_POWER_OF_TEN and every STEP-th power after it, rounded down. */
static const struct scaled coarse_powers[] = {
    {0x8049a4ac0c5811ae, 0x205b896d777d6278, -1229},
    {0xcf42894a5dce35ea, 0x52064cac828675b9, -1140},
    {0xa76c582338ed2621, 0xaf2af2b80af6f24e, -1050},
    {0x873e4f75e2224e68, 0x5a7744a6e804a291, -960},
    {0xda7f5bf590966848, 0xaf39a475506a899e, -871},
    {0xb080392cc4349dec, 0xbd8d794d96aacfb3, -781},
    {0x8e938662882af53e, 0x547eb47b7282ee9c, -691},
    {0xe65829b3046b0afa, 0x0cb4a5a3112a5112, -602},
    {0xba121a4650e4ddeb, 0x92f34d62616ce413, -512},
    {0x964e858c91ba2655, 0x3a6a07f8d510f86f, -422},
    {0xf2d56790ab41c2a2, 0xfae27299423fb9c3, -333},
    {0xc428d05aa4751e4c, 0xaa97e14c3c26b886, -243},
    {0x9e74d1b791e07e48, 0x775ea264cf55347d, -153},
    {0x8000000000000000, 0x0000000000000000, -63},
    {0xcecb8f27f4200f3a, 0x0000000000000000, 26},
    {0xa70c3c40a64e6c51, 0x999090b65f67d924, 116},
    {0x86f0ac99b4e8dafd, 0x69a028bb3ded71a3, 206},
    {0xda01ee641a708de9, 0xe80e6f4820cc9495, 295},
    {0xb01ae745b101e9e4, 0x5ec05dcff72e7f8f, 385},
    {0x8e41ade9fbebc27d, 0x14588f13be847307, 475},
    {0xe5d3ef282a242e81, 0x8f1668c8a86da5fa, 564},
    {0xb9a74a0637ce2ee1, 0x6d953e2bd7173692, 654},
    {0x95f83d0a1fb69cd9, 0x4abdaf101564f98e, 744},
    {0xf24a01a73cf2dccf, 0xbc633b39673c8cec, 833},
    {0xc3b8358109e84f07, 0x0a862f80ec4700c8, 923},
    {0x9e19db92b4e31ba9, 0x6c07a2c26a8346d1, 1013},
};

static const char digit_pairs[] =
    "0001020304050607080910111213141516171819202122232425262728293031323334353637383940414243444546474849"
    "5051525354555657585960616263646566676869707172737475767778798081828384858687888990919293949596979899";

INLINE void multiply(struct scaled *x, u64 factor) {
    int shift = __builtin_clzll(factor);
    factor <<= shift;
    u64 carried = __builtin_anycc_umulh(x->low, factor);
    u64 low = x->high * factor + carried;
    u64 high = __builtin_anycc_umulh(x->high, factor) + (low < carried);
    int short_by = !(high >> 63);
    x->high = high << short_by | (low >> 63 & short_by);
    x->low = low << short_by;
    x->exponent += 64 - shift - short_by;
}

void __scale_by_power_of_ten(u64 value, int power, struct scaled *result) {
    unsigned distance = power - MIN_POWER_OF_TEN, fine = distance % STEP;
    struct scaled product = coarse_powers[distance / STEP];
    multiply(&product, powers_of_five[fine]);
    multiply(&product, value);
    product.exponent += fine;
    *result = product;
}

char *__write_decimal(char *end, u64 value) {
    for (; value >= 10; value /= 100) {
        end -= 2;
        __builtin_memcpy(end, digit_pairs + value % 100 * 2, 2);
    }
    if (value) *--end = '0' + value;
    return end;
}

/* A number in base one billion, lowest limb first. */
#define LIMB_DIGITS 9

static int multiply_limbs(u32 *limbs, int count, u64 factor, u64 carry) {
    for (int i = 0; i < count; i++) {
        u64 product = limbs[i] * factor + carry;
        carry = product / BILLION;
        limbs[i] = product - carry * BILLION;
    }
    for (; carry; carry /= BILLION) limbs[count++] = carry % BILLION;
    return count;
}

/* Halving is multiplying by five and moving the point, so multiplication is all it takes. */
void __exact_decimal(u64 mantissa, int exponent, struct decimal *result) {
    int zeros = __builtin_ctzll(mantissa);
    exponent += zeros;
    u32 limbs[MAX_EXACT_DIGITS / LIMB_DIGITS];
    int count = multiply_limbs(limbs, 0, 1, mantissa >> zeros);
    for (int left = exponent; left > 0; left -= 32) count = multiply_limbs(limbs, count, 1ULL << MIN(left, 32), 0);
    for (int left = -exponent; left > 0; left -= 14)
        count = multiply_limbs(limbs, count, powers_of_five[MIN(left, 14)], 0);

    char *end = result->room + MAX_EXACT_DIGITS, *start = end;
    for (int i = 0; i < count; i++) {
        while (start > end - i * LIMB_DIGITS) *--start = '0';
        start = __write_decimal(start, limbs[i]);
    }
    result->digits = start;
    result->point = end - start + MIN(exponent, 0);
    while (end[-1] == '0') end--;
    result->count = end - start;
}
