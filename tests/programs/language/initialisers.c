// Every initialiser twice: for a static object and for an automatic one.
#include <stddef.h>
#include <stdio.h>
#include <wchar.h>

static void dump(const char *name, const void *object, size_t size) {
    printf("%s:", name);
    for (size_t i = 0; i < size; i++)
        printf(" %x", ((const unsigned char *)object)[i]);
    putchar('\n');
}

#define BOTH(declaration, ...) \
    do { \
        { static declaration = __VA_ARGS__; dump(#declaration, &x, sizeof x); } \
        { declaration = __VA_ARGS__; dump("  automatic", &x, sizeof x); } \
    } while (0)

struct point { short x, y; };
struct shape { struct point corners[2]; char name[4]; };
struct nested { char tag[4]; union { int whole; struct { char low, high, third, top; }; }; };
struct bits { unsigned a : 3, b : 13; int c : 16; };
struct flexible { int count; short items[]; };

static int numbers[10];
static struct flexible flexible = {3, {7, 8, 9}};
static const struct point origin = {4, 5};
static struct {
    int *element, *end;
    const char *text;
    short *member;
    long distance;
    struct point *literal;
    struct point copy;
    char letter;
    size_t offset;
} links = {&numbers[3], numbers + 10, "hello" + 2, &flexible.items[1], &numbers[7] - &numbers[2],
           &(struct point){1, 2}, origin, "abc"[1] && !origin.x ? 0 : "abc"[1], (size_t)&((struct shape *)0)->name[2]};

static int calls;
static int next(void) { return ++calls; }

int main(void) {
    BOTH(int x, {5});
    BOTH(short x[], {1, 2, [5] = 6, 7, [1] = 9});
    BOTH(char x[], "text");
    BOTH(char x[3], {"abc"});
    BOTH(char x[][3], {"ab", "c", {1, 2}});
    BOTH(wchar_t x[4], L"w\x1234");
    BOTH(struct shape x, {1, 2, 3, 4, "ab"});
    BOTH(struct shape x, {.corners[1].x = 3, 4, {'n'}, .corners[0] = {.y = 2}});
    BOTH(struct shape x, {.corners[0].x = 1, .corners[0].y = 2, .corners[0] = {9}});
    BOTH(struct nested x, {.high = 2, 3, .tag = "t"});
    BOTH(struct nested x, {.whole = -1, .low = 1});
    BOTH(struct bits x, {9, .c = -2, .b = 4097});
    BOTH(struct point x[], {[1 ... 3] = {1, 2}, {3, 4}, [2].y = 9});
    BOTH(char x[3][4], {[0 ... 2][1 ... 2] = 7});
    BOTH(char x[80], {1, [70] = 2, [0 ... 3] = 5});
    BOTH(double x[2], {-0.0, 1 / 3.0f});

    printf("%d %d %s %d %ld\n", (int)(links.element - numbers), (int)(links.end - numbers), links.text, *links.member,
           links.distance);
    printf("%d %d %c %d\n", links.literal->y, links.copy.x, links.letter, (int)links.offset);

    int once[30] = {[0 ... 9] = next(), [20] = 5, [5] = 77};
    printf("%d %d %d %d %d calls %d\n", once[0], once[5], once[9], once[10], once[20], calls);
    struct point known = {calls, 8};
    struct shape mixed = {known, {known.y}, "z"};
    dump("mixed", &mixed, sizeof mixed);
    for (int round = 0; round < 2; round++) {
        int *fresh = (int[3]){round};
        printf("%d %d\n", fresh[0], fresh[2]++);
    }
    return 0;
}
