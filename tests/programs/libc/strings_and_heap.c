// The string, heap, sorting and random-number functions, at every alignment and around the lengths where they change
// method. flags: -fno-builtin
#define _GNU_SOURCE
#include "digest.h"
#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <malloc.h>
#include <stdlib.h>

static int sign(int x) { return (x > 0) - (x < 0); }
static int place(const void *found, const void *start) { return found ? (int)((char *)found - (char *)start) : -1; }

static void fill(char *text, size_t length, unsigned letters) {
    for (size_t i = 0; i < length; i++) text[i] = "ab\x80\x01\xff" "A"[below(letters)];
    text[length] = 0;
}

static void strings(void) {
    static char first[20000], second[20000], third[40000];
    for (int i = 0; i < 6000; i++) {
        size_t length = below(i % 50 ? 150 : 9000), limit = below(length + 20);
        char *a = first + below(8192), *b = second + below(8192), needle[200];
        fill(a, length, 1 + below(5));
        if (below(2)) a[below(length + 1)] = length ? 'z' : 0;
        a[length] = 0;
        strcpy(b, a);
        if (below(3)) {
            size_t changed = below(length + 1);
            b[changed] = "aA\x80"[below(4)];
            b[length + 1] = 0;
        }
        int byte = "z\x80\x01"[below(4)];
        record("%zu %zu %d %d %d %d", strlen(a), strnlen(a, limit), sign(strcmp(a, b)), sign(strncmp(a, b, limit)),
               sign(memcmp(a, b, length)), sign(strncasecmp(a, b, limit)));
        record("%d %d %d %d %d", place(strchr(a, byte), a), place(strrchr(a, byte), a),
               place(memchr(a, byte, length), a), place(memrchr(a, byte, length), a), place(strchrnul(a, byte), a));
        record("%zu %zu %zu %d", strspn(a, "ab"), strcspn(a, "z\xff"), strcspn(a, "z"), place(strpbrk(a, "\x01z"), a));
        size_t size = below(i % 4 ? 8 : 150), from = below(length + 1);
        snprintf(needle, size + 1, "%s", a + from);
        if (below(3) == 0 && *needle) needle[below(strlen(needle))] = 'b';
        record("%d %d", place(strstr(a, needle), a), place(memmem(a, length, needle, strlen(needle)), a));

        memset(third, '.', 2 * length + 60);
        strncpy(third, a, limit);
        third[limit] = 0;
        strncat(third, b, below(30));
        size_t to = below(20), source = below(20);
        memmove(third + to, third + source, length);
        for (size_t at = 0; at < length + 50; at++) digest = digest * 31 + (unsigned char)third[at];
    }
    report("strings");

    char line[] = ",a,,b c,", copy[] = ",a,,b c,", *rest = copy, path[20];
    for (char *token = strtok(line, ", "); token; token = strtok(NULL, ", ")) printf("<%s>", token);
    for (char *token; (token = strsep(&rest, ","));) printf("[%s]", token);
    TEXT(strcasestr("one TWO", "two"));
    TEXT(strndup("abcdef", 3));
    SHOW(place(memccpy(path, "ab:c", ':', 4), path));
    static const char *const paths[] = {"", "/", "a", "a/", "/a", "/a/b//", "a//b", "///"};
    for (size_t i = 0; i < COUNT(paths); i++) {
        printf("%s ", dirname(strcpy(path, paths[i])));
        printf("%s\n", basename(strcpy(path, paths[i])));
    }
    for (int c = -1; c < 256; c++)
        record("%d%d%d%d%d%d%d%d%d%d%d%d %d %d", !isalnum(c), !isalpha(c), !isblank(c), !iscntrl(c), !isdigit(c),
               !isgraph(c), !islower(c), !isprint(c), !ispunct(c), !isspace(c), !isupper(c), !isxdigit(c), tolower(c),
               toupper(c));
    for (int number = -1; number < 41; number++) record("%s", strerror(number));
    report("classes and messages");
}

static void heap(void) {
    static struct {
        unsigned char *bytes;
        size_t size;
    } blocks[3000];
    int faults = 0;
    for (int i = 0; i < 60000; i++) {
        unsigned index = below(i / 10000 % 2 ? 50 : COUNT(blocks)), action = below(5);
        unsigned char *bytes = blocks[index].bytes;
        size_t old = blocks[index].size, size = 1 + below(below(40) ? 200 : below(10) ? 9000 : 300000);
        size_t alignment = (size_t)16 << (action == 3 ? below(9) : 0);
        if (action == 0) {
            bytes = realloc(bytes, size);
            for (size_t at = 0; at < old && at < size; at++) faults += bytes[at] != (unsigned char)index;
        } else {
            faults += old && (bytes[0] != (unsigned char)index || bytes[old - 1] != (unsigned char)index);
            free(bytes);
            bytes = action == 2 ? calloc(size, 1) : action == 3 ? memalign(alignment, size) : malloc(size);
            for (size_t at = 0; action == 2 && at < size; at++) faults += bytes[at] != 0;
        }
        faults += (uintptr_t)bytes % alignment != 0 || malloc_usable_size(bytes) < size;
        blocks[index].bytes = memset(bytes, index, malloc_usable_size(bytes));
        blocks[index].size = size;
    }
    SHOW(faults);
    volatile size_t huge = SIZE_MAX / 4 * 3;
    FAILS(malloc(huge));
    FAILS(calloc(huge, 2));
    FAILS(realloc(blocks[0].bytes, huge - 1000));
    SHOW(posix_memalign(&(void *){0}, 24, 8));
    SHOW(malloc(0) != malloc(0));
}

static int by_first_byte(const void *a, const void *b) { return *(unsigned char *)a - *(unsigned char *)b; }
static int by_byte_at(const void *a, const void *b, void *at) {
    return ((char *)a)[*(int *)at] != 0 && !((char *)b)[*(int *)at];
}

static void sorting(void) {
    static const size_t sizes[] = {1, 3, 4, 8, 12, 16, 32, 33, 100};
    static unsigned char items[100 * 500];
    for (int i = 0; i < 200; i++) {
        size_t size = PICK(sizes), count = below(i % 2 ? 8 : 500);
        for (size_t at = 0; at < size * count; at++) items[at] = below(50);
        if (i % 5 == 0) qsort_r(items, count, size, by_byte_at, &(int){size - 1});
        qsort(items, count, size, by_first_byte);
        for (size_t at = 0; at < size * count; at++) digest = digest * 31 + items[at];
        record("%d", bsearch(&(unsigned char){i % 60}, items, count, size, by_first_byte) != NULL);
    }
    report("stable sorts");
}

static void random_numbers(void) {
    SHOW(rand());
    static const unsigned seeds[] = {0, 42, 0x7fffffff, 0xfffffff0};
    for (size_t i = 0; i < COUNT(seeds); i++) {
        unsigned state = seeds[i];
        srand(state);
        srand48(state);
        for (int n = 0; n < 100; n++) {
            record("%d %d %a", rand(), rand_r(&state), drand48());
            record("%ld %ld", random(), lrand48());
            record("%ld", mrand48());
        }
    }
    report("random");
}

int main(void) {
    strings();
    heap();
    sorting();
    random_numbers();
}
