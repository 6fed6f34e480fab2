// Regular expressions and wildcards, on seeded random patterns and on everyday ones.
#define _GNU_SOURCE
#include "digest.h"
#include <fnmatch.h>
#include <glob.h>
#include <regex.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void random_text(char *text, const char *const *pieces, size_t count, int longest) {
    *text = 0;
    for (int left = below(longest + 1); left--;) strcat(text, pieces[below(count)]);
}

static void random_expressions(void) {
    static const char *const extended[] = {"a", "b", "A",      ".",    "*",    "+",   "?",     "|",
                                           "(", ")", "(a|ab)", "[ab]", "[^a]", "{2}", "{0,2}", "{1,}"};
    static const char *const basic[] = {"a",   "b",   ".",        "*",           "\\+",        "+",  "\\|",
                                        "\\(", "\\)", "\\(a*\\)", "[[:upper:]]", "b\\{1,2\\}", "\\w"};
    static const char *const letters[] = {"a", "a", "b", "A", "\n", "+"};
    char pattern[200], text[20];
    for (int i = 0; i < 6000; i++) {
        int flags = (i % 2 ? REG_EXTENDED : 0) | (i % 3 ? 0 : REG_ICASE) | (i % 5 ? 0 : REG_NEWLINE);
        random_text(pattern + 1, i % 2 ? extended : basic, i % 2 ? COUNT(extended) : COUNT(basic), 6);
        // glibc refuses a repeated repetition in a basic expression, which POSIX leaves open.
        if (i % 2 == 0 && (strstr(pattern + 1, "**") || strstr(pattern + 1, "\\+*") || strstr(pattern + 1, "}*")))
            continue;
        pattern[0] = '^';
        if (below(4) == 0) strcat(pattern, "$");
        const char *chosen = pattern + (below(4) != 0);
        regex_t regex;
        int error = regcomp(&regex, chosen, flags);
        record("%s %d: %d", chosen, flags, error);
        for (int round = 0; round < 4; round++) {
            regmatch_t match = {-1, -1};
            random_text(text, letters, COUNT(letters), 8);
            if (!error && regexec(&regex, text, 1, &match, round) == 0)
                record("%s %d %d", text, match.rm_so, match.rm_eo);
        }
        if (!error) regfree(&regex);
    }
    report("regular expressions");
}

static void groups(void) {
    static const char *const cases[][2] = {
        {"([a-z]+)@([a-z.]+)\\.(com|org)", "to: ada@mail.example.org!"},
        {"(a)|(b)", "b"},
        {"(a*)(b?)(c+)", "xaacc"},
        {"((ab)|c)+d", "abcabd"},
        {"\\<(\\w+) \\1\\>", "this is is it"},
        {"^(.*),(.*)$", "a,b,c"},
        {"(a|ab)(c|bcd)", "abcd"},
        {"([0-9]{1,3})(\\.[0-9]{1,3}){3}", "at 10.0.12.255."},
        {"(.)(.?)\\2\\1", "xabbay"},
        {"[]a-]+\\b", "-]a b"},
        {"(x+x+)+y", "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"},
        {"[a", ""},
        {"[z-a]", ""},
        {"[[:what:]]", ""},
        {"a{2,1}", ""},
        {"a{2", ""},
        {"(a)\\2", ""},
        {"a\\", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        regex_t regex;
        regmatch_t matches[4];
        int result = regcomp(&regex, cases[i][0], REG_EXTENDED);
        if (result == 0) result = regexec(&regex, cases[i][1], COUNT(matches), matches, 0);
        printf("%s: %d", cases[i][0], result);
        for (size_t n = 0; result == 0 && n < COUNT(matches); n++) printf(" %d-%d", matches[n].rm_so, matches[n].rm_eo);
        putchar('\n');
    }
}

static void wildcards(void) {
    static const char *const pieces[] = {"a", "B", ".", "/", "*", "*", "?", "[a-b]", "[!a]", "\\*", "\\a"};
    static const char *const letters[] = {"a", "b", ".", "/", "*"};
    char pattern[100], text[20], folder[] = "work-XXXXXX";
    for (int i = 0; i < 30000; i++) {
        random_text(pattern, pieces, COUNT(pieces), 4);
        random_text(text, letters, COUNT(letters), 4);
        int flags = below(32) & (FNM_PATHNAME | FNM_NOESCAPE | FNM_PERIOD | FNM_CASEFOLD);
        // After "*?", glibc takes a period anywhere for a leading one.
        if (strstr(pattern, "*?")) flags &= ~FNM_PERIOD;
        record("%s %s %d: %d", pattern, text, flags, fnmatch(pattern, text, flags));
    }
    report("fnmatch");

    static const char *const files[] = {"a.c", "b.h", ".hidden", "sub/c.c"};
    static const char *const globs[] = {"*", "*/*.c", "[ab].?", ".h*", "*/", "none*", "sub", "s\\ub//*"};
    if (!mkdtemp(folder) || chdir(folder) || mkdir("sub", 0777)) return;
    for (size_t i = 0; i < COUNT(files); i++) fclose(fopen(files[i], "w"));
    for (size_t i = 0; i < COUNT(globs); i++) {
        glob_t found;
        int result = glob(globs[i], i % 4 ? GLOB_MARK : 0, NULL, &found);
        printf("%s: %d", globs[i], result);
        for (size_t n = 0; result == 0 && n < found.gl_pathc; n++) printf(" %s", found.gl_pathv[n]);
        putchar('\n');
        globfree(&found);
    }
    for (size_t i = 0; i < COUNT(files); i++) remove(files[i]);
    SHOW(rmdir("sub") + chdir("..") + rmdir(folder));
}

int main(void) {
    random_expressions();
    groups();
    wildcards();
}
