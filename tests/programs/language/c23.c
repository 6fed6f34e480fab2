// flags: -std=c23
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

enum colour : unsigned char { RED = 254, GREEN };
enum forward : long;
struct point { int x, y; };
struct point { int x, y; };

constexpr int width = 0b1'000;
constexpr struct point corner = {width, 3};
static char buffer[corner.x * corner.y];
static_assert(sizeof buffer == 24 && sizeof(enum colour) == 1 && alignof(enum forward) == alignof(long));

[[nodiscard("it is the point")]] static int first([[maybe_unused]] int, int chosen) { return chosen; }

static int total(...) {
    va_list list;
    va_start(list);
    int a = va_arg(list, int);
    int b = va_arg(list, int);
    va_end(list);
    return a + b;
}

static int *count() { return &(static int){40}; }

int main() {
    auto real = 1.5f;
    const auto text = "text";
    typeof_unqual(width) copy = width;
    bool flag = real;
    nullptr_t nothing = nullptr;
    int *pointer = nothing;
    printf("%zu %s %d %d %d %d\n", sizeof real, text, ++copy, flag == true, pointer == nullptr, GREEN);

    unsigned _BitInt(3) small = 7uwb;
    _BitInt(5) narrow = 15;
    _BitInt(37) wide = (_BitInt(37))(1LL << 36);
    small += 2uwb;
    narrow = (_BitInt(5))(narrow + 2);
    printf("%d %d %lld %d %zu\n", (int)small, (int)narrow, (long long)wide, (int)(small - 2uwb), sizeof wide);

    int zeros[copy] = {};
    struct point origin = {};
    double nought = {};
    ++*count();
    printf("%d %d %g %d %d %d\n", zeros[8], origin.y, nought, *count(), first(1, 2), total(3, 4));
    switch (copy) {
    case width + 1:
        int declared = u8'a';
        printf("%d %d\n", declared, _Generic(u8"a"[0], unsigned char: 1, default: 0));
        [[fallthrough]];
    default:
    }
}
