#ifndef _STDBIT_H
#define _STDBIT_H

#include <bits/size.h>
#include <stdint.h>

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __stdbit_declare(T, suffix) \
    unsigned stdc_leading_zeros_##suffix(T); \
    unsigned stdc_leading_ones_##suffix(T); \
    unsigned stdc_trailing_zeros_##suffix(T); \
    unsigned stdc_trailing_ones_##suffix(T); \
    unsigned stdc_first_leading_zero_##suffix(T); \
    unsigned stdc_first_leading_one_##suffix(T); \
    unsigned stdc_first_trailing_zero_##suffix(T); \
    unsigned stdc_first_trailing_one_##suffix(T); \
    unsigned stdc_count_zeros_##suffix(T); \
    unsigned stdc_count_ones_##suffix(T); \
    unsigned stdc_bit_width_##suffix(T); \
    _Bool stdc_has_single_bit_##suffix(T); \
    T stdc_bit_floor_##suffix(T); \
    T stdc_bit_ceil_##suffix(T);

__stdbit_declare(unsigned char, uc)
__stdbit_declare(unsigned short, us)
__stdbit_declare(unsigned, ui)
__stdbit_declare(unsigned long, ul)
__stdbit_declare(unsigned long long, ull)

#define __stdbit_choose(f, x) \
    _Generic((x), unsigned char: f##_uc, unsigned short: f##_us, unsigned: f##_ui, unsigned long: f##_ul, \
             unsigned long long: f##_ull)(x)

#define stdc_leading_zeros(x) __stdbit_choose(stdc_leading_zeros, x)
#define stdc_leading_ones(x) __stdbit_choose(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) __stdbit_choose(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) __stdbit_choose(stdc_trailing_ones, x)
#define stdc_first_leading_zero(x) __stdbit_choose(stdc_first_leading_zero, x)
#define stdc_first_leading_one(x) __stdbit_choose(stdc_first_leading_one, x)
#define stdc_first_trailing_zero(x) __stdbit_choose(stdc_first_trailing_zero, x)
#define stdc_first_trailing_one(x) __stdbit_choose(stdc_first_trailing_one, x)
#define stdc_count_zeros(x) __stdbit_choose(stdc_count_zeros, x)
#define stdc_count_ones(x) __stdbit_choose(stdc_count_ones, x)
#define stdc_bit_width(x) __stdbit_choose(stdc_bit_width, x)
#define stdc_has_single_bit(x) __stdbit_choose(stdc_has_single_bit, x)
#define stdc_bit_floor(x) __stdbit_choose(stdc_bit_floor, x)
#define stdc_bit_ceil(x) __stdbit_choose(stdc_bit_ceil, x)

#endif
