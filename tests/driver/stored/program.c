// The source of the object files beside it, each written by the release that brought in its format version.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    double real;
    short count;
};

static jmp_buf escape;
static _Thread_local int depth;
static const char *const names[] = {"none", "one", "two"};

__attribute__((constructor)) static void greet(void) { puts("started"); }

static struct pair descend(struct pair pair) {
    if (++depth == 5) longjmp(escape, pair.count);
    return descend((struct pair){pair.real / 2, (short)(pair.count * 3)});
}

int main(int argc, char **argv) {
    int sums[argc + 3];
    memset(sums, 0, sizeof sums);
    switch (setjmp(escape)) {
    case 0: descend((struct pair){1.5, (short)argc}); abort();
    case 81: break;
    default: return 1;
    }
    for (int i = 1; i < argc + 3; i++) sums[i] = sums[i - 1] + depth;
    printf("%s %d %.2f\n", names[argc], sums[argc + 2], 1.0 / depth);
}
