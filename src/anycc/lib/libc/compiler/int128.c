/* Division of 128-bit integers, which the compiler does not write inline. */

#include <stdint.h>

#ifdef __dotnet__
#define X64 "[System.Runtime.Intrinsics]System.Runtime.Intrinsics.X86.X86Base/X64::"
__cli_import("modern") static int is_modern(void);
__cli_import("bool " X64 "get_IsSupported()") static _Bool is_x64(void);
__cli_import("bits System.ValueTuple`2<uint64, uint64> " X64 "DivRem(uint64, uint64, uint64)")
static uint64_t divide_on_x64(uint64_t low, uint64_t high, uint64_t divisor);
#endif

/* Long division with two 32-bit digits (Knuth's algorithm D). */
__attribute__((noinline)) static uint64_t divide_by_digits(uint64_t high, uint64_t low, uint64_t divisor) {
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

/* The quotient of high:low by a divisor that is greater than `high`. */
static inline uint64_t divide_to_one_word(uint64_t high, uint64_t low, uint64_t divisor) {
#ifdef __dotnet__
    if (is_modern() && is_x64())
        return divide_on_x64(low, high, divisor);
#endif
    return high == 0 ? low / divisor : divide_by_digits(high, low, divisor);
}

/* Dividing by the divisor's top 64 bits gives the quotient or one more. Go one lower, then test. */
__attribute__((noinline)) static uint64_t divide_by_two_words(uint64_t a_low, uint64_t a_high, uint64_t b_low,
                                                              uint64_t b_high) {
    int shift = __builtin_clzll(b_high);
    uint64_t top = b_high << shift | b_low >> 1 >> (63 - shift);
    uint64_t estimate = divide_to_one_word(a_high >> 1, a_high << 63 | a_low >> 1, top) >> (63 - shift);
    if (estimate != 0)
        estimate--;
    unsigned __int128 a = (unsigned __int128)a_high << 64 | a_low;
    unsigned __int128 b = (unsigned __int128)b_high << 64 | b_low;
    return estimate + (a - estimate * b >= b);
}

/* Unsigned. The quotient's low half comes first. Inlined, it keeps its result in registers and often loses a case. */
__attribute__((always_inline)) void __anycc_divide_128(uint64_t quotient[2], uint64_t a_low, uint64_t a_high,
                                                       uint64_t b_low, uint64_t b_high) {
    if (b_high != 0) {
        quotient[0] = divide_by_two_words(a_low, a_high, b_low, b_high);
        quotient[1] = 0;
        return;
    }
    quotient[1] = a_high < b_low ? 0 : a_high / b_low;
    quotient[0] = divide_to_one_word(a_high - quotient[1] * b_low, a_low, b_low);
}
