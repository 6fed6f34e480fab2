/* Loops that the optimiser runs on vectors: every count and overlap gives C's result. */
#include <stdint.h>
#include <stdio.h>

#define COUNT 700
#define LOOP(name, T, statement)                                                                                       \
    __attribute__((noinline)) static uint64_t name(int to, int from, int count) {                                      \
        static T cells[COUNT];                                                                                         \
        for (int i = 0; i < COUNT; i++) cells[i] = (T)(i * 37 % 101 - 40);                                             \
        T *a = cells + to, *b = cells + from, x = (T)(count - 3), total = 5;                                           \
        for (int i = 0; i < count; i++) statement;                                                                     \
        uint64_t sum = (int64_t)total + (x != 0);                                                                      \
        for (size_t i = 0; i < sizeof cells; i++) sum = sum * 31 + ((unsigned char *)cells)[i];                        \
        return sum;                                                                                                    \
    }

LOOP(scale_floats, float, a[i] += x / 512 * b[i])
LOOP(divide_doubles, double, a[i] = (a[i] - b[i]) / 3)
LOOP(read_one_each_time, float, a[i] = a[i] + b[2])
LOOP(mix_bytes, uint8_t, a[i] = (a[i] ^ b[i]) + x)
LOOP(halve_bytes, uint8_t, a[i] = (a[i] + b[i]) >> 1)
LOOP(multiply_shorts, int16_t, a[i] = ~(a[i] * b[i]) - 300)
LOOP(shift_words, uint32_t, a[i] = b[i] << 3 | a[i] >> 27)
LOOP(shift_signed, int64_t, a[i] = -(b[i] >> 2) & x)
LOOP(fill_words, int32_t, a[i] = x + (b != a))
LOOP(sum_products, uint32_t, total += a[i] * b[i])
LOOP(sum_longs, int64_t, total += a[i] ^ b[i + 1])
LOOP(sum_in_order, float, total += a[i] / 7 + b[i])
LOOP(sum_and_store, int32_t, total += (a[i] = b[i] + 1))

int main(void) {
    uint64_t (*const loops[])(int, int, int) = {
        scale_floats, divide_doubles, read_one_each_time, mix_bytes,    halve_bytes,   multiply_shorts, shift_words,
        shift_signed, fill_words,     sum_products,       sum_longs,    sum_in_order,  sum_and_store,
    };
    static const int places[] = {0, 1, 3, 16, 140, 301}, counts[] = {0, 1, 16, 17, 33, 34, 65, 129, 139, 140, 141, 300};
    for (size_t loop = 0; loop < sizeof loops / sizeof *loops; loop++) {
        uint64_t sum = 0;
        for (int run = 0; run < 6 * 6 * 12; run++)
            sum = sum * 3 + loops[loop](places[run % 6], places[run / 6 % 6], counts[run / 36]);
        printf("%llx\n", (unsigned long long)sum);
    }
}
