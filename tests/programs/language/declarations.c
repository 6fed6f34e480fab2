// Scopes, linkage, declarators, enums and old-style definitions.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define SHOW(x) printf("%s = %lld\n", #x, (long long)(x))
#define TYPE(x) \
    _Generic((x), char: "char", int: "int", unsigned: "unsigned", long: "long", unsigned long: "unsigned long", \
             long long: "long long", float: "float", double: "double", const char *: "const char *", \
             char *: "char *", default: "other")

int tentative[3];
int tentative[];
extern int later[];
int *use_later(void) { return &later[2]; }
int later[] = {1, 2, 3, 4};

typedef int T;
static int shadows(int T) { return T * 2; }
static int takes_function(int(T), T value);
static int takes_function(int f(T), T value) { return f(value); }
static int (*(*table(void))[2])(int) {
    static int (*functions[2])(int) = {shadows, shadows};
    return &functions;
}

double old_style(narrow, real, text, defaulted)
char narrow;
float real;
const char *text;
{
    return narrow + real + text[1] + defaulted;
}

int prototyped_first(short, float);
int prototyped_first(a, b) short a; float b; { return a + b; }

enum small { A, B = 5, C };
enum negative { LOW = -1 };
enum wide { HUGE = 0x100000000, NEXT };
enum __attribute__((packed)) tiny { ONE = 1, MANY = 200 };

inline int twice(int x) { return 2 * x; }
extern int twice(int);

struct triple { long a, b, c; };
static struct triple shifted(struct triple t, int by) {
    t.a += by;
    return (struct triple){t.c, t.a, t.b};
}

static double sum(const char *kinds, ...) {
    va_list list, again;
    double total = 0;
    va_start(list, kinds);
    va_copy(again, list);
    for (const char *kind = kinds; *kind; kind++)
        total += *kind == 'i'   ? va_arg(list, int)
                 : *kind == 'd' ? va_arg(list, double)
                                : va_arg(list, struct triple).c;
    total += va_arg(again, int);
    va_end(again);
    va_end(list);
    return total;
}

static int counter(void) {
    static int count = 10;
    return count++;
}

int main(void) {
    SHOW(sizeof tentative + sizeof later + *use_later());
    SHOW(takes_function((*table())[1], 21));
    printf("%g %d\n", old_style(300, 1.5, "ab", 4), prototyped_first(3, 4.5f));
    {
        T T = 3;
        enum { later = 7 };
        SHOW(T + later);
        {
            extern int later[];
            SHOW(later[3]);
        }
    }
    SHOW(sizeof(enum small) * 100 + sizeof(enum wide) * 10 + sizeof(enum tiny));
    SHOW((enum small)-1 > 0);
    SHOW((enum negative)-1 > 0);
    SHOW(NEXT + C);
    printf("%s %s %s %s\n", TYPE(2147483648), TYPE(0x80000000), TYPE('a'), TYPE((char)1 + (char)1));
    printf("%s %s %s %s\n", TYPE(1u + 1L), TYPE(1 ? 1.f : 1), TYPE("a"), TYPE(1 ? "a" : (const char *)0));
    printf("%s %s %s\n", TYPE(sizeof 0), TYPE(later - later), __func__);
    int (*pointer)(int) = twice;
    SHOW(twice(4) + (**pointer)(5));
    struct triple t = {1, 2, 3};
    t = shifted(shifted(t, 10), 100);
    SHOW(t.a * 1000000 + t.b * 1000 + t.c);
    printf("%g\n", sum("idsi", 1, 2.5f, t, (char)4));
    counter();
    SHOW(counter());
    _Alignas(64) char aligned[3];
    static _Alignas(128) char also_aligned;
    SHOW((size_t)aligned % 64 + (size_t)&also_aligned % 128);
    return 0;
}
