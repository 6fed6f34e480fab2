// 128-bit integers, complex numbers and vectors, folded and at run time.
#include <stdio.h>

typedef unsigned __int128 u128;
typedef int v4i __attribute__((vector_size(16)));
typedef unsigned char v8b __attribute__((vector_size(8)));
typedef float v4f __attribute__((vector_size(16)));

static unsigned long long digest, state = 88172645463325252ull;

static void mix(u128 value) { digest = (digest * 1000003 ^ (unsigned long long)(value >> 64)) * 998244353 ^ value; }

static u128 random_value(void) {
    u128 value = 0;
    for (int half = 0; half < 2; half++) {
        state ^= state << 13, state ^= state >> 7, state ^= state << 17;
        value = value << 64 | state;
    }
    return state & 256 ? value >> state % 128 : ~(value >> state % 128);
}

static void show128(u128 value) { printf("%llx:%llx\n", (unsigned long long)(value >> 64), (unsigned long long)value); }
static void show_complex(_Complex double z) { printf("%.12g %.12g\n", __real__ z, __imag__ z); }
static void show_lanes(v4i v) { printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]); }

static const __int128 folded[] = {~(u128)0 / 10, -((__int128)1 << 100) % 1000003, (__int128)1e30, -5 * (__int128)3};
_Static_assert((u128)1 << 64 > 0xFFFFFFFFFFFFFFFF, "128-bit constants fold");
static _Complex double folded_complex = (1 + 2i) * (3 - 1i) / (2.0 + 2i);

static void integers(void) {
    for (int round = 0; round < 3000; round++) {
        u128 a = random_value(), b = random_value() | 1;
        __int128 x = a, y = b == ~(u128)0 ? 3 : b;
        mix(a + b), mix(a - b), mix(a * b), mix(a / b), mix(a % b), mix(x / y), mix(x % y);
        mix(a << round % 128), mix(a >> round % 128), mix(x >> round % 128), mix(-a ^ ~b);
        mix((a < b) + 2 * (x <= y) + 4 * (a == b) + 8 * (x > y) + 16 * !a);
        mix((u128)(double)(a >> 1)), mix((__int128)(float)(x / 2));
    }
    printf("%llx\n", digest);
    for (int i = 0; i < 4; i++)
        show128(folded[i]);
}

static void complex_numbers(void) {
    volatile double zero = 0, large = 1e200;
    _Complex double z = 3 + 4i, w = 1 - 2i;
    _Complex float narrow = z;
    _Complex int whole = 7 + 3i;
    show_complex(folded_complex);
    show_complex(z * w + 1);
    show_complex(z / w - narrow);
    show_complex(2 / ~z);
    show_complex(z * large / (w * large));
    show_complex(z / (zero * 1i));
    show_complex(__builtin_complex(1 / zero, 1 / zero) * (1 + 0i));
    whole *= 2 - 1i;
    __imag__ whole += 5;
    z++;
    show_complex(whole);
    printf("%d %d %d %g\n", z == 4 + 4i, z != 4, !w, (double)z);
}

static v4i scaled(v4i v, int by) { return v * by; }

static void vectors(void) {
    v4i a = {1, -2, 3}, b = {5, 6, 7, 8};
    v8b bytes = {250, 1, 2, 3, 4, 5, 6, 7};
    v4f reals = {0.5f, 1.5f, -2.5f, 4};
    a[3] = 9;
    show_lanes(scaled(a + b, 2) >> 1);
    show_lanes((a < b) & ~a);
    show_lanes(100 / b - -a);
    show_lanes(__builtin_shuffle(a, b, (v4i){7, 0, 5, 10}));
    show_lanes(__builtin_convertvector(reals * 3, v4i));
    show_lanes((v4i)reals);
    bytes += 10;
    printf("%d %d\n", bytes[0], ((v8b)(long long)bytes)[7]);
}

int main(void) {
    integers();
    complex_numbers();
    vectors();
    return 0;
}
