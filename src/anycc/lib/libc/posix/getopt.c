/* getopt and getopt_long. As in GNU's, options may follow operands unless the option string starts with '+'. */
#include "internal.h"
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

static char *cluster; /* the rest of a word such as -abc */

/* The operands that were passed over. Each call first moves the options after them to their front. */
static int first_operand = 1, end_of_operands = 1;

struct parse {
    int argc;
    char **argv;
    const char *letters;
    const struct option *options;
    int *index;
    bool is_quiet;
};

static bool is_operand(const char *word) { return word[0] != '-' || !word[1]; }

static void move_options_forward(char **argv) {
    if (first_operand == end_of_operands) first_operand = end_of_operands = optind;
    for (; end_of_operands < optind; end_of_operands++, first_operand++) {
        char *option = argv[end_of_operands];
        memmove(argv + first_operand + 1, argv + first_operand, (end_of_operands - first_operand) * sizeof *argv);
        argv[first_operand] = option;
    }
}

#define COMPLAIN(parse, format, ...) \
    (void)(opterr && !(parse)->is_quiet && fprintf(stderr, "%s: " format "\n", (parse)->argv[0], __VA_ARGS__))

static int parse_short(const struct parse *parse) {
    char letter = *cluster++;
    const char *entry = letter == ':' ? NULL : strchr(parse->letters, letter);
    bool takes_argument = entry && entry[1] == ':';
    if (takes_argument && *cluster) optarg = cluster;
    if (takes_argument || !*cluster) {
        cluster = NULL;
        optind++;
    }
    if (!entry) {
        optopt = letter;
        COMPLAIN(parse, "invalid option -- '%c'", letter);
        return '?';
    }
    if (!takes_argument || optarg || entry[2] == ':') return letter;
    if (optind < parse->argc) {
        optarg = parse->argv[optind++];
        return letter;
    }
    optopt = letter;
    COMPLAIN(parse, "option requires an argument -- '%c'", letter);
    return parse->is_quiet ? ':' : '?';
}

static const struct option *find_long(const struct option *options, const char *name, bool *is_ambiguous) {
    size_t length = strcspn(name, "=");
    const struct option *found = NULL;
    *is_ambiguous = false;
    for (const struct option *option = options; option->name; option++) {
        if (strncmp(option->name, name, length) != 0) continue;
        if (!option->name[length]) {
            *is_ambiguous = false;
            return option;
        }
        if (!found) found = option;
        *is_ambiguous |= found->has_arg != option->has_arg || found->flag != option->flag || found->val != option->val;
    }
    return found;
}

static int parse_long(const struct parse *parse, const char *dashes) {
    char *word = parse->argv[optind++], *name = word + strlen(dashes), *equals = strchr(name, '=');
    bool is_ambiguous;
    const struct option *option = find_long(parse->options, name, &is_ambiguous);
    if (!option || is_ambiguous) {
        optopt = 0;
        if (option)
            COMPLAIN(parse, "option '%s' is ambiguous", word);
        else
            COMPLAIN(parse, "unrecognized option '%s'", word);
        return '?';
    }
    if (equals && option->has_arg == no_argument) {
        optopt = option->val;
        COMPLAIN(parse, "option '%s%s' doesn't allow an argument", dashes, option->name);
        return '?';
    }
    if (equals) {
        optarg = equals + 1;
    } else if (option->has_arg == required_argument && optind < parse->argc) {
        optarg = parse->argv[optind++];
    } else if (option->has_arg == required_argument) {
        optopt = option->val;
        COMPLAIN(parse, "option '%s%s' requires an argument", dashes, option->name);
        return parse->is_quiet ? ':' : '?';
    }
    if (parse->index) *parse->index = option - parse->options;
    if (!option->flag) return option->val;
    *option->flag = option->val;
    return 0;
}

/* Whether getopt_long_only takes a word with one dash for a long option. */
static bool reads_as_long(const struct parse *parse, const char *name) {
    bool is_ambiguous;
    return !strchr(parse->letters, *name) || (name[1] && find_long(parse->options, name, &is_ambiguous));
}

static int next_option(struct parse parse, bool one_dash_is_enough) {
    char mode = *parse.letters == '+' || *parse.letters == '-' ? *parse.letters++ : getenv("POSIXLY_CORRECT") ? '+' : 0;
    parse.is_quiet = *parse.letters == ':';
    optarg = NULL;
    if (optind == 0) {
        cluster = NULL;
        optind = 1;
    }
    if (cluster) return parse_short(&parse);

    if (end_of_operands > optind) first_operand = end_of_operands = optind;
    move_options_forward(parse.argv);
    while (!mode && optind < parse.argc && is_operand(parse.argv[optind])) end_of_operands = ++optind;
    char *word = optind < parse.argc ? parse.argv[optind] : NULL;
    if (!word || strcmp(word, "--") == 0) {
        optind += word != NULL;
        move_options_forward(parse.argv);
        optind = end_of_operands = first_operand;
        return -1;
    }
    if (is_operand(word)) {
        if (mode == '+') return -1;
        optarg = parse.argv[optind++];
        return 1;
    }
    if (parse.options && word[1] == '-') return parse_long(&parse, "--");
    if (parse.options && one_dash_is_enough && reads_as_long(&parse, word + 1)) return parse_long(&parse, "-");
    cluster = word + 1;
    return parse_short(&parse);
}

int getopt(int argc, char *const argv[], const char *letters) {
    return next_option((struct parse){argc, (char **)argv, letters}, false);
}

int getopt_long(int argc, char *const argv[], const char *letters, const struct option *options, int *index) {
    return next_option((struct parse){argc, (char **)argv, letters, options, index}, false);
}

int getopt_long_only(int argc, char *const argv[], const char *letters, const struct option *options, int *index) {
    return next_option((struct parse){argc, (char **)argv, letters, options, index}, true);
}
