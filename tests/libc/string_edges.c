/* The string routines at every alignment and length, where reading past the last page is fatal.
 * The first argument names a scratch file. A second asks for enough work first that the library takes to vectors. */
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PAGE 4096
#define AREA (2 * PAGE)

#ifdef __dotnet__
#define MAPS "[System.IO.MemoryMappedFiles]System.IO.MemoryMappedFiles.MemoryMapped"
#define INTEROP "System.Runtime.InteropServices."
__cli_import("class " MAPS "File " MAPS "File::CreateFromFile(utf8)") void *open_map(const char *);
__cli_import("instance class " MAPS "ViewAccessor " MAPS "File::CreateViewAccessor()") void *open_view(void *);
__cli_import("instance class [System.IO.MemoryMappedFiles]Microsoft.Win32.SafeHandles.SafeMemoryMappedViewHandle " MAPS
             "ViewAccessor::get_SafeMemoryMappedViewHandle()") void *view_handle(void *);
__cli_import("instance nint " INTEROP "SafeHandle::DangerousGetHandle()") char *view_address(void *);

static char *map_file(const char *path) { return view_address(view_handle(open_view(open_map(path)))); }
#else
#include <fcntl.h>
#include <sys/mman.h>

static char *map_file(const char *path) {
    return mmap(NULL, AREA + PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
}
#endif

/* A mapped page beyond the end of its file cannot be read. */
static char *end_of_guarded_area(const char *name, int number) {
    char path[200];
    snprintf(path, sizeof path, "%s%d", name, number);
    FILE *file = fopen(path, "w");
    if (!file || ftruncate(fileno(file), AREA + PAGE)) return NULL;
    char *area = map_file(path);
    return ftruncate(fileno(file), AREA) ? NULL : area + AREA;
}

static unsigned long long digest;

static void note(long long value) { digest = (digest ^ value) * 0x100000001b3 + (digest >> 32); }
static void note_order(int order) { note((order > 0) - (order < 0)); }
static void note_place(const void *found, const char *start) { note(found ? (const char *)found - start : -1); }

static void probe(const char *a, const char *b, size_t length) {
    static char copy[AREA + 2];
    note(strlen(a));
    note(strnlen(a, length / 2));
    note(strnlen(a, length + 999));
    note_order(strcmp(a, b));
    note_order(strcmp(b, a));
    for (size_t size = length ? length - 1 : 0; size <= length + 1; size++) {
        note_order(memcmp(a, b, size));
        note_order(strncmp(b, a, size));
        note_place(memchr(a, 0xe9, size), a);
        note_place(memrchr(a, 0xe9, size), a);
        note_place(memmem(a, size, "a\xe9", 2), a);
    }
    note_order(strncmp(a, b, -1));
    note_order(memcmp(a + length + 1, b + length + 1, 0));
    note_place(memchr(a + length + 1, 0, 0), a);
    note_place(memchr(a, 0, length + 9999), a);
    note_place(strchr(a, 0xe9), a);
    note_place(strchr(a, 0), a);
    note_place(strrchr(a, 0xe9), a);
    note_place(strstr(a, "aa\xe9"), a);
    note_place(strstr(a, "\xe9" "aaaa"), a);
    note(strcspn(a, "x\xe9z"));
    note(strspn(a, "ab"));
    copy[length + 1] = '!';
    note_place(stpcpy(copy, a), copy);
    note_order(memcmp(copy, a, length + 1));
    note(copy[length + 1]);
}

/* What surrounds the string would mislead a routine that heeded it. */
static char *place_string(char *end, size_t gap, size_t length) {
    char *text = end - gap - length - 1;
    for (int at = -64; at < 0; at++) text[at] = at % 2 ? 0 : 0xe9;
    memset(text, 'a', length);
    text[length] = 0;
    memset(text + length + 1, gap % 2 ? 0xe9 : gap, gap < 64 ? gap : 64);
    return text;
}

static void try_pair(char *a, const char *b, size_t length, size_t changed) {
    probe(a, b, length);
    if (changed >= length) return;
    a[changed] = 0xe9;
    probe(a, b, length);
    a[changed] = 'a';
}

int main(int argc, char **argv) {
    char *first = end_of_guarded_area(argv[1], 1), *second = end_of_guarded_area(argv[1], 2);
    if (!first || !second) return 1;
    for (int round = 0; argc > 2 && round < 5000; round++) note(strlen(place_string(first, 0, PAGE)));
    for (size_t gap = 0; gap <= 64; gap++) {
        for (size_t length = 0; length < 600; length += length < 140 || gap < 2 ? 1 : 23) {
            size_t changed = gap % 3 ? (gap * 37 + 5) % (length + 1) : length - 1;
            try_pair(place_string(first, gap, length), place_string(second, 0, length), length, changed);
            /* These two cross from one page into the next, at different places. */
            char *a = place_string(first, PAGE - gap, length), *b = place_string(second, PAGE - length / 3, length);
            try_pair(a, b, length, changed);
        }
        size_t length = PAGE + 11 * gap;
        char *a = place_string(first, 0, length), *b = place_string(second, gap, length);
        for (size_t changed = gap; changed < length; changed += 331) try_pair(a, b, length, changed);
        printf("%zu %016llx\n", gap, digest);
    }
}
