/* Paths, temporary files and directory listings. */
#include "stdio/stream.h"
#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_LINKS 40

/* Hands a result over as getcwd and realpath do: in the caller's buffer, or else in a new one. */
static char *deliver(const char *text, char *buffer) {
    return buffer ? strcpy(buffer, text) : __duplicate(text, strlen(text));
}

char *getcwd(char *buffer, size_t size) {
    char path[PATH_LIMIT];
    if (buffer && size == 0) return fail_null(EINVAL);
    if (posix_result(__sys_current_directory(path)) < 0) return NULL;
    if (size && strlen(path) >= size) return fail_null(ERANGE);
    return deliver(path, buffer || !size ? buffer : malloc(size));
}

static size_t parent_length(const char *path, size_t length) {
    while (length && path[--length] != '/') {}
    return length;
}

/* The part that is still to be resolved is kept at the end of `pending`, so that a link's target can go before it. */
int __resolve_path(const char *path, char *resolved) {
    int result = __sys_real_path(path, resolved);
    if (result != -ENOSYS) return result;
    char pending[2 * PATH_LIMIT];
    size_t size = strlen(path) + 1, length = 0;
    if (size == 1 || size > PATH_LIMIT) return size == 1 ? -ENOENT : -ENAMETOOLONG;
    char *rest = memcpy(pending + sizeof pending - size, path, size);
    if (*rest != '/') {
        if ((result = __sys_current_directory(resolved)) < 0) return result;
        length = resolved[1] ? strlen(resolved) : 0;
    }

    for (int links = 0; *(rest += strspn(rest, "/"));) {
        const char *name = rest;
        rest += size = strcspn(rest, "/");
        if (size <= 2 && name[0] == '.' && name[size - 1] == '.') {
            if (size == 2) length = parent_length(resolved, length);
            continue;
        }
        if (length + 1 + size >= PATH_LIMIT) return -ENAMETOOLONG;
        resolved[length] = '/';
        memcpy(resolved + length + 1, name, size);
        resolved[length + 1 + size] = 0;

        int target = __sys_read_link(resolved, pending, rest - pending);
        if (target == -EINVAL) {
            length += 1 + size;
            continue;
        }
        if (target < 0) return target;
        if (++links > MAX_LINKS || target == rest - pending) return links > MAX_LINKS ? -ELOOP : -ENAMETOOLONG;
        rest = memmove(rest - target, pending, target);
        if (*rest == '/') length = 0;
    }
    strcpy(resolved + length, length ? "" : "/");
    return 0;
}

char *realpath(const char *path, char *buffer) {
    char resolved[PATH_LIMIT];
    if (!path) return fail_null(EINVAL);
    return posix_result(__resolve_path(path, resolved)) < 0 ? NULL : deliver(resolved, buffer);
}

static size_t without_final_slashes(const char *path, size_t length) {
    while (length > 1 && path[length - 1] == '/') length--;
    return length;
}

char *basename(char *path) {
    if (!path || !*path) return ".";
    size_t length = without_final_slashes(path, strlen(path));
    if (path[length]) path[length] = 0;
    char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

char *dirname(char *path) {
    size_t length = path ? without_final_slashes(path, strlen(path)) : 0;
    while (length && path[length - 1] != '/') length--;
    if (length == 0) return ".";
    path[without_final_slashes(path, length)] = 0;
    return path;
}

/* Temporary files */

#define RANDOM_LETTERS 6
#define ATTEMPTS 100

enum temporary { NEW_FILE, NEW_DIRECTORY, UNUSED_NAME };

static int make_temporary(char *pattern, int suffix_length, enum temporary kind) {
    ptrdiff_t start = (ptrdiff_t)strlen(pattern) - suffix_length - RANDOM_LETTERS;
    if (suffix_length < 0 || start < 0 || strncmp(pattern + start, "XXXXXX", RANDOM_LETTERS) != 0) return fail(EINVAL);
    int result = -EEXIST;
    for (int attempt = 0; attempt < ATTEMPTS && result == -EEXIST; attempt++) {
        u8 random[RANDOM_LETTERS];
        if ((result = __sys_random(random, sizeof random)) < 0) break;
        for (int i = 0; i < RANDOM_LETTERS; i++)
            pattern[start + i] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"[random[i] % 62];
        if (kind == NEW_FILE) result = __sys_open(pattern, O_RDWR | O_CREAT | O_EXCL, 0600);
        if (kind == NEW_DIRECTORY) result = __sys_make_directory(pattern, 0700);
        if (kind == UNUSED_NAME) result = __sys_access(pattern, F_OK) == 0 ? -EEXIST : 0;
    }
    return posix_result(result);
}

int mkstemp(char *pattern) { return make_temporary(pattern, 0, NEW_FILE); }
int mkstemps(char *pattern, int suffix_length) { return make_temporary(pattern, suffix_length, NEW_FILE); }
char *mktemp(char *pattern) { return make_temporary(pattern, 0, UNUSED_NAME) < 0 ? strcpy(pattern, "") : pattern; }
char *mkdtemp(char *pattern) { return make_temporary(pattern, 0, NEW_DIRECTORY) < 0 ? NULL : pattern; }

static int make_in_temporary_directory(char path[L_tmpnam], enum temporary kind) {
    static const char name[] = "/fileXXXXXX";
    const char *directory = __sys_temporary_directory();
    if (strlen(directory) + sizeof name > L_tmpnam) return fail(ENAMETOOLONG);
    return make_temporary(strcat(strcpy(path, directory), name), 0, kind);
}

char *tmpnam(char *path) {
    static char shared[L_tmpnam];
    if (!path) path = shared;
    return make_in_temporary_directory(path, UNUSED_NAME) < 0 ? NULL : path;
}

FILE *tmpfile(void) {
    char path[L_tmpnam];
    int fd = make_in_temporary_directory(path, NEW_FILE);
    if (fd < 0) return NULL;
    __sys_unlink(path);
    FILE *stream = __new_stream(fd, O_RDWR, NULL, NULL);
    if (!stream) __sys_close(fd);
    return stream;
}

/* Directories */

struct __anycc_directory {
    void *listing;
    struct dirent entry;
    char path[];
};

DIR *opendir(const char *path) {
    DIR *directory = malloc(sizeof *directory + strlen(path) + 1);
    if (!directory) return NULL;
    int result = __sys_open_listing(strcpy(directory->path, path), &directory->listing);
    if (result == 0) return directory;
    free(directory);
    return fail_null(-result);
}

struct dirent *readdir(DIR *directory) {
    struct dirent *entry = &directory->entry;
    int result = __sys_next_name(directory->listing, entry);
    return posix_result(result) > 0 ? entry : NULL;
}

void rewinddir(DIR *directory) {
    void *listing;
    if (__sys_open_listing(directory->path, &listing) < 0) return;
    __sys_close_listing(directory->listing);
    directory->listing = listing;
}

int closedir(DIR *directory) {
    __sys_close_listing(directory->listing);
    free(directory);
    return 0;
}

int alphasort(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

int scandir(const char *path, struct dirent ***result, int (*keep)(const struct dirent *),
            int (*order)(const struct dirent **, const struct dirent **)) {
    DIR *directory = opendir(path);
    if (!directory) return -1;
    struct dirent **entries = NULL, *entry;
    size_t count = 0;
    while ((entry = readdir(directory))) {
        if (keep && !keep(entry)) continue;
        bool is_full = (count & (count - 1)) == 0;
        struct dirent **grown = is_full ? realloc(entries, (2 * count + 1) * sizeof *entries) : entries;
        if (!grown) break;
        entries = grown;
        if (!(entries[count] = malloc(sizeof *entry))) break;
        *entries[count++] = *entry;
    }
    closedir(directory);
    if (entry) {
        while (count) free(entries[--count]);
        free(entries);
        return fail(ENOMEM);
    }
    if (order) qsort(entries, count, sizeof *entries, (int (*)(const void *, const void *))order);
    *result = entries;
    return count;
}
