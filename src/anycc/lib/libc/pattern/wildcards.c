/* Bracket expressions, fnmatch and glob. */
#include "pattern/pattern.h"
#include "sys/sys.h"
#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Bracket expressions */

static const struct {
    const char *name;
    int (*test)(int);
} classes[] = {
    {"alnum:]", isalnum}, {"alpha:]", isalpha}, {"blank:]", isblank}, {"cntrl:]", iscntrl},
    {"digit:]", isdigit}, {"graph:]", isgraph}, {"lower:]", islower}, {"print:]", isprint},
    {"punct:]", ispunct}, {"space:]", isspace}, {"upper:]", isupper}, {"xdigit:]", isxdigit},
};

static int parse_class(const char **cursor, struct byte_set *set) {
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        size_t length = strlen(classes[i].name);
        if (strncmp(*cursor + 2, classes[i].name, length) != 0) continue;
        for (int byte = 0; byte < 128; byte++)
            if (classes[i].test(byte)) add_byte(set, byte);
        *cursor += 2 + length;
        return 0;
    }
    return strstr(*cursor + 2, ":]") ? REG_ECTYPE : REG_EBRACK;
}

/* A byte, or a negated error. */
static int parse_member(const char **cursor, int flags) {
    const char *at = *cursor;
    if (at[0] == '[' && (at[1] == '.' || at[1] == '=')) {
        if (!at[2] || at[3] != at[1] || at[4] != ']') return -REG_ECOLLATE;
        *cursor += 5;
        return (u8)at[2];
    }
    at += *at == '\\' && flags & BACKSLASH_ESCAPES;
    *cursor = at + 1;
    return *at ? (u8)*at : -REG_EBRACK;
}

static int parse_range(const char **cursor, int flags, struct byte_set *set) {
    int low = parse_member(cursor, flags), high = low;
    if (low >= 0 && (*cursor)[0] == '-' && (*cursor)[1] != ']') {
        ++*cursor;
        high = parse_member(cursor, flags);
    }
    if (high < 0) return -high;
    for (int byte = low; byte <= high; byte++) add_byte(set, byte);
    return low > high && !(flags & BANG_NEGATES) ? REG_ERANGE : 0;
}

int __parse_bracket(const char **cursor, int flags, struct byte_set *set) {
    const char *at = *cursor;
    bool is_negated = *at == '^' || (*at == '!' && flags & BANG_NEGATES);
    at += is_negated;
    *set = (struct byte_set){0};
    do {
        int error = at[0] == '[' && at[1] == ':' ? parse_class(&at, set) : parse_range(&at, flags, set);
        if (error) return error;
    } while (*at != ']');
    *cursor = at + 1;

    for (int byte = 'A'; flags & FOLDS_CASE && byte <= 'z'; byte++)
        if (is_letter(byte) && has_byte(set, byte)) add_byte(set, byte ^ 32);
    if (is_negated && flags & NEGATION_SKIPS_NEWLINE) add_byte(set, '\n');
    for (size_t i = 0; is_negated && i < COUNT_OF(set->bits); i++) set->bits[i] = ~set->bits[i];
    return 0;
}

/* fnmatch */

/* Matches one byte, and moves past its part of the pattern. A `special` one matches only itself. */
static bool match_one(const char **pattern, u8 byte, bool is_special, int flags) {
    int first = (u8)*(*pattern)++;
    int set_flags = BANG_NEGATES | (flags & FNM_CASEFOLD ? FOLDS_CASE : 0);
    struct byte_set set;
    if (first == '?') return !is_special;
    if (first == '[' && __parse_bracket(pattern, set_flags | (flags & FNM_NOESCAPE ? 0 : BACKSLASH_ESCAPES), &set) == 0)
        return !is_special && has_byte(&set, byte);
    if (first == '\\' && !(flags & FNM_NOESCAPE)) first = (u8)*(*pattern)++;
    return first == byte || (flags & FNM_CASEFOLD && to_lower(first) == to_lower(byte));
}

/* After a mismatch only the last star needs to take more, so the time is at most quadratic. */
bool __match_wildcards(const char *pattern, const char *text, int flags) {
    const char *start = text, *after_star = NULL, *star_end = NULL;
    for (;;) {
        bool is_slash = *text == '/' && flags & FNM_PATHNAME;
        bool is_hidden =
            *text == '.' && flags & FNM_PERIOD && (text == start || (text[-1] == '/' && flags & FNM_PATHNAME));
        if (*pattern == '*' && !is_hidden) {
            after_star = ++pattern;
            star_end = text;
        } else if (!*text) {
            return !*pattern;
        } else if (*pattern && match_one(&pattern, *text, is_slash || is_hidden, flags)) {
            text++;
        } else if (after_star && !(*star_end == '/' && flags & FNM_PATHNAME)) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
}

int fnmatch(const char *pattern, const char *text, int flags) {
    return __match_wildcards(pattern, text, flags) ? 0 : FNM_NOMATCH;
}

/* glob */

struct search {
    glob_t *found;
    int flags;
    int (*on_error)(const char *, int);
    char path[PATH_LIMIT];
};

static int add_path(glob_t *found, const char *path) {
    size_t count = found->gl_offs + found->gl_pathc;
    char **paths = realloc(found->gl_pathv, (count + 2) * sizeof *paths);
    if (!paths) return GLOB_NOSPACE;
    memset(found->gl_pathv = paths, 0, found->gl_offs * sizeof *paths);
    paths[count + 1] = NULL;
    if (!(paths[count] = __duplicate(path, strlen(path)))) return GLOB_NOSPACE;
    found->gl_pathc++;
    return 0;
}

static int add_if_present(struct search *search, size_t length) {
    struct stat status;
    if (__sys_stat(-1, search->path, false, &status) < 0) return 0;
    bool wants_mark = search->flags & GLOB_MARK && search->path[length - 1] != '/';
    if (wants_mark && __sys_stat(-1, search->path, true, &status) == 0 && S_ISDIR(status.st_mode))
        strcpy(search->path + length, "/");
    return add_path(search->found, search->path);
}

static int expand(struct search *search, size_t length, char *pattern);

static int expand_directory(struct search *search, size_t length, char *part) {
    void *listing;
    const char *directory = length ? search->path : ".";
    int error = -__sys_open_listing(directory, &listing), result = 0;
    if (error == ENOTDIR) return 0;
    if (error)
        return (search->on_error && search->on_error(directory, error)) || search->flags & GLOB_ERR ? GLOB_ABORTED : 0;

    char *rest = part + strcspn(part, "/"), separator = *rest;
    for (struct dirent entry; result == 0 && __sys_next_name(listing, &entry) > 0;) {
        *rest = 0;
        bool matches =
            __match_wildcards(part, entry.d_name, FNM_PERIOD | (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0));
        *rest = separator;
        if (!matches || length + strlen(entry.d_name) + 2 > PATH_LIMIT) continue;
        result = expand(search, length + strlen(strcpy(search->path + length, entry.d_name)), rest);
    }
    __sys_close_listing(listing);
    return result;
}

/* The path so far has `length` bytes. The pattern's plain start joins it, up to the first part with a wildcard. */
static int expand(struct search *search, size_t length, char *pattern) {
    char *part = pattern;
    size_t before_part = length;
    for (char *at = pattern; *at; at++) {
        if (*at == '*' || *at == '?' || *at == '[') {
            search->path[before_part] = 0;
            return expand_directory(search, before_part, part);
        }
        at += *at == '\\' && at[1] && !(search->flags & GLOB_NOESCAPE);
        if (length + 2 >= PATH_LIMIT) return 0;
        search->path[length++] = *at;
        if (*at != '/') continue;
        part = at + 1;
        before_part = length;
    }
    search->path[length] = 0;
    return add_if_present(search, length);
}

static int by_text(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
    if (!(flags & GLOB_APPEND)) *found = (glob_t){.gl_offs = flags & GLOB_DOOFFS ? found->gl_offs : 0};
    size_t old_count = found->gl_pathc;
    char *copy = __duplicate(pattern, strlen(pattern));
    int result = copy ? expand(&(struct search){found, flags, on_error}, 0, copy) : GLOB_NOSPACE;
    free(copy);
    if (result) return result;
    if (found->gl_pathc == old_count) return flags & GLOB_NOCHECK ? add_path(found, pattern) : GLOB_NOMATCH;
    if (!(flags & GLOB_NOSORT))
        qsort(found->gl_pathv + found->gl_offs + old_count, found->gl_pathc - old_count, sizeof(char *), by_text);
    return 0;
}

void globfree(glob_t *found) {
    while (found->gl_pathc) free(found->gl_pathv[found->gl_offs + --found->gl_pathc]);
    free(found->gl_pathv);
    found->gl_pathv = NULL;
}
