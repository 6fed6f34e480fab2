/* C23's <stdbit.h>. */
#include "internal.h"
#include <stdbit.h>

INLINE unsigned width_of(u64 x) { return x ? 64 - __builtin_clzll(x) : 0; }
INLINE unsigned first_from_top(u64 x, unsigned bits) { return x ? bits - width_of(x) + 1 : 0; }
INLINE unsigned first_from_bottom(u64 x) { return x ? __builtin_ctzll(x) + 1 : 0; }
INLINE unsigned zeros_at_bottom(u64 x, unsigned bits) { return x ? (unsigned)__builtin_ctzll(x) : bits; }

#define BITS (sizeof x * 8)
#define DEFINE_FOR(T, suffix) \
    unsigned stdc_leading_zeros_##suffix(T x) { return BITS - width_of(x); } \
    unsigned stdc_leading_ones_##suffix(T x) { return BITS - width_of((T)~x); } \
    unsigned stdc_trailing_zeros_##suffix(T x) { return zeros_at_bottom(x, BITS); } \
    unsigned stdc_trailing_ones_##suffix(T x) { return zeros_at_bottom((T)~x, BITS); } \
    unsigned stdc_first_leading_zero_##suffix(T x) { return first_from_top((T)~x, BITS); } \
    unsigned stdc_first_leading_one_##suffix(T x) { return first_from_top(x, BITS); } \
    unsigned stdc_first_trailing_zero_##suffix(T x) { return first_from_bottom((T)~x); } \
    unsigned stdc_first_trailing_one_##suffix(T x) { return first_from_bottom(x); } \
    unsigned stdc_count_zeros_##suffix(T x) { return BITS - __builtin_popcountll(x); } \
    unsigned stdc_count_ones_##suffix(T x) { return __builtin_popcountll(x); } \
    unsigned stdc_bit_width_##suffix(T x) { return width_of(x); } \
    bool stdc_has_single_bit_##suffix(T x) { return x && !(x & (x - 1)); } \
    T stdc_bit_floor_##suffix(T x) { return x ? 1ULL << (width_of(x) - 1) : 0; } \
    T stdc_bit_ceil_##suffix(T x) { return x > 1 ? 2ULL << (width_of(x - 1) - 1) : 1; }

DEFINE_FOR(unsigned char, uc)
DEFINE_FOR(unsigned short, us)
DEFINE_FOR(unsigned, ui)
DEFINE_FOR(unsigned long, ul)
DEFINE_FOR(unsigned long long, ull)
