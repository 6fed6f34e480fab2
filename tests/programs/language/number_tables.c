// Runs of plain numbers take a short cut through the initialiser; everything around them must still hold.
#include <stdio.h>

#define TEN 1, 22, 0x33, 44, 0, 255, 0xfF, 8, 9, 100,
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define THOUSAND HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED

signed char bytes[] = {THOUSAND 010, 256, -1, 'a', 1 + 2, THOUSAND THOUSAND THOUSAND THOUSAND THOUSAND 7};
short rows[][7] = {THOUSAND {1, 2, 3, }, 4, 5, 65535, 65536, };
int mixed[300] = {HUNDRED [50] = 5, 6, 0, 0, 7, [200 ... 210] = 3, 4, 5, 0xffffffff, 2147483648, 1e2, 0x1p3, 9u, 1};
long long wide[] = {0, 4294967295, 4294967296, 0xffffffff, 9999999999, 0x100000000, 1};
_Bool truths[] = {1, 2, 256, 0, 3};
float reals[] = {1, 2, 3, 4};
int excess[3] = {1, 2, 3, 4, 5, 6};
struct { unsigned char head[3]; short middle; int tail[2]; } records[] = {HUNDRED 1, 2};
int repeated[4][3] = {[0 ... 2] = {1, 2, 3, }, 4, 5, 6};

static void show(const void *object, size_t size) {
    unsigned hash = 0;
    for (size_t index = 0; index < size; index++)
        hash = hash * 31 + ((const unsigned char *)object)[index];
    printf("%zu %u\n", size, hash);
}
#define SHOW(object) show(object, sizeof object)

int main(int count, char **words) {
    int local[200] = {HUNDRED count, 2, 3, [20] = count, 7, 8, 9, [150] = 1, 2, 3, 4};
    char small[4] = {1, 2, 3, 4};
    SHOW(bytes), SHOW(rows), SHOW(mixed), SHOW(wide), SHOW(truths), SHOW(reals);
    SHOW(excess), SHOW(records), SHOW(repeated), SHOW(local), SHOW(small);
}
