/* The lesser and the greater of two floats, chosen without a branch, keep C's answer for NaNs and zeros. */
#include <math.h>
#include <stdio.h>

static void show(double value) { isnan(value) ? printf("nan ") : printf("%g ", value); }

int main(void) {
    volatile double values[] = {-1, -0.0, 0.0, 2, NAN, INFINITY};
    for (int i = 0; i < 36; i++) {
        double a = values[i / 6], b = values[i % 6];
        float x = (float)a, y = (float)b;
        show(a < b ? a : b), show(a < b ? b : a), show(a > b ? a : b), show(a <= b ? a : b);
        show(x < y ? x : y), show(x > y ? x : y), show(x > y ? y : x);
        printf("\n");
    }
}
