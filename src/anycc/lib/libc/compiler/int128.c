/* Division of 128-bit integers, which the compiler does not write inline. */

#include <stdint.h>

/* The quotient of high:low by a divisor that is greater than `high`, in two 32-bit digits (Knuth's algorithm D). */
static uint64_t divide_to_one_word(uint64_t high, uint64_t low, uint64_t divisor) {
    int shift = __builtin_clzll(divisor);
    divisor <<= shift;
    high = high << shift | low >> 1 >> (63 - shift);
    low <<= shift;

    uint64_t top = divisor >> 32;
    uint64_t bottom = (uint32_t)divisor;
    uint64_t quotient = 0;
    for (int step = 0; step < 2; step++) {
        uint64_t next = low >> 32;
        uint64_t digit = high / top;
        uint64_t rest = high - digit * top;
        /* The estimate is too large by at most two. */
        while (rest >> 32 == 0 && (digit >> 32 != 0 || digit * bottom > (rest << 32 | next))) {
            digit--;
            rest += top;
        }
        high = (high << 32 | next) - digit * divisor;
        low <<= 32;
        quotient = quotient << 32 | digit;
    }
    return quotient;
}

/* Unsigned. The quotient's low half comes first. */
void __anycc_divide_128(uint64_t quotient[2], uint64_t a_low, uint64_t a_high, uint64_t b_low, uint64_t b_high) {
    if (b_high == 0) {
        quotient[1] = a_high / b_low;
        a_high -= quotient[1] * b_low;
        quotient[0] = a_high == 0 ? a_low / b_low : divide_to_one_word(a_high, a_low, b_low);
        return;
    }

    /* Dividing by the divisor's top 64 bits gives the quotient or one more. Go one lower, then test. */
    int shift = __builtin_clzll(b_high);
    uint64_t top = b_high << shift | b_low >> 1 >> (63 - shift);
    uint64_t estimate = divide_to_one_word(a_high >> 1, a_high << 63 | a_low >> 1, top) >> (63 - shift);
    if (estimate != 0)
        estimate--;
    unsigned __int128 a = (unsigned __int128)a_high << 64 | a_low;
    unsigned __int128 b = (unsigned __int128)b_high << 64 | b_low;
    quotient[0] = estimate + (a - estimate * b >= b);
    quotient[1] = 0;
}
