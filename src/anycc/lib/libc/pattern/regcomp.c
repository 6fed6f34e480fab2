/* Compiles POSIX's basic and extended regular expressions, with GNU's escapes. */
#include "pattern/pattern.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_PROGRAM (1 << 20)
#define DEEPEST_GROUP 500
#define UNBOUNDED (-1)

struct compiler {
    const char *at;
    struct __anycc_regex *program;
    int capacity, group_count, depth, error;
    unsigned closed_groups;
    bool is_extended;
};

static void refuse(struct compiler *compiler, int error) {
    if (!compiler->error) compiler->error = error;
}

/* Opens a gap of `count` instructions at `position`. */
static struct instruction *make_gap(struct compiler *compiler, int position, int count) {
    struct __anycc_regex *program = compiler->program;
    if (!compiler->error && program->length + count > compiler->capacity) {
        compiler->capacity = 2 * (program->length + count);
        bool fits = program->length + count <= LONGEST_PROGRAM;
        struct instruction *code = fits ? realloc(program->code, compiler->capacity * sizeof *code) : NULL;
        if (code)
            program->code = code;
        else
            refuse(compiler, REG_ESPACE);
    }
    if (compiler->error) return NULL;
    struct instruction *gap = program->code + position;
    memmove(gap + count, gap, (program->length - position) * sizeof *gap);
    program->length += count;
    return gap;
}

static void insert(struct compiler *compiler, int position, enum opcode opcode, int operand) {
    struct instruction *gap = make_gap(compiler, position, 1);
    if (gap) *gap = (struct instruction){opcode, operand};
}

static void emit(struct compiler *compiler, enum opcode opcode, int operand) {
    insert(compiler, compiler->program->length, opcode, operand);
}

static void emit_bracket(struct compiler *compiler, const char **cursor) {
    struct __anycc_regex *program = compiler->program;
    struct byte_set *sets = realloc(program->sets, (program->set_count + 1) * sizeof *sets);
    if (sets) program->sets = sets;
    int flags =
        (program->flags & REG_ICASE ? FOLDS_CASE : 0) | (program->flags & REG_NEWLINE ? NEGATION_SKIPS_NEWLINE : 0);
    refuse(compiler, sets ? __parse_bracket(cursor, flags, &sets[program->set_count]) : REG_ESPACE);
    emit(compiler, MATCH_SET, program->set_count++);
}

static void emit_set(struct compiler *compiler, const char *bracket) { emit_bracket(compiler, &bracket); }

static void emit_literal(struct compiler *compiler, char byte) {
    if (is_letter(byte) && compiler->program->flags & REG_ICASE)
        emit_set(compiler, (char[]){byte, ']', 0});
    else
        emit(compiler, MATCH_BYTE, (u8)byte);
}

/* In a basic expression, these operators need a backslash; in an extended one, they must not have it. */
static int length_of_operator(const struct compiler *compiler, const char *at, char operator) {
    return compiler->is_extended ? *at == operator : at[0] == '\\' && at[1] == operator ? 2 : 0;
}

static bool accept(struct compiler *compiler, char operator) {
    int length = length_of_operator(compiler, compiler->at, operator);
    compiler->at += length;
    return length;
}

static bool ends_branch(const struct compiler *compiler, const char *at) {
    bool may_close = compiler->depth > 0 || !compiler->is_extended;
    return !*at || length_of_operator(compiler, at, '|') || (may_close && length_of_operator(compiler, at, ')'));
}

static void parse_alternatives(struct compiler *compiler);

static void parse_group(struct compiler *compiler) {
    int group = ++compiler->group_count;
    if (++compiler->depth > DEEPEST_GROUP) refuse(compiler, REG_ESPACE);
    emit(compiler, SAVE, 2 * group);
    parse_alternatives(compiler);
    if (!accept(compiler, ')')) refuse(compiler, REG_EPAREN);
    emit(compiler, SAVE, 2 * group + 1);
    compiler->depth--;
    if (group <= 9) compiler->closed_groups |= 1 << group;
}

static void parse_escape(struct compiler *compiler) {
    char letter = *compiler->at;
    compiler->at += letter != 0;
    switch (letter) {
    case 0: refuse(compiler, REG_EESCAPE); break;
    case 'w': emit_set(compiler, "[:alnum:]_]"); break;
    case 'W': emit_set(compiler, "^[:alnum:]_]"); break;
    case 's': emit_set(compiler, "[:space:]]"); break;
    case 'S': emit_set(compiler, "^[:space:]]"); break;
    case 'b': case 'B': case '<': case '>': case '`': case '\'': emit(compiler, ASSERT, letter); break;
    case '1': case '2': case '3': case '4': case '5': case '6': case '7': case '8': case '9':
        if (!(compiler->closed_groups >> (letter - '0') & 1)) refuse(compiler, REG_ESUBREG);
        compiler->program->has_back_references = true;
        emit(compiler, MATCH_GROUP, letter - '0');
        break;
    default: emit_literal(compiler, letter);
    }
}

/* atom: group | bracket | '.' | anchor | escape | byte */
static void parse_atom(struct compiler *compiler, bool is_first) {
    if (accept(compiler, '(')) {
        parse_group(compiler);
        return;
    }
    if (accept(compiler, '{') || (compiler->is_extended && strchr("*+?", *compiler->at))) {
        refuse(compiler, REG_BADRPT);
        return;
    }
    char byte = *compiler->at++;
    if (byte == '[')
        emit_bracket(compiler, &compiler->at);
    else if (byte == '.')
        emit_set(compiler, compiler->program->flags & REG_NEWLINE ? "^\n]" : "\1-\377]");
    else if (byte == '\\')
        parse_escape(compiler);
    else if (byte == '^' ? compiler->is_extended || is_first
                         : byte == '$' && (compiler->is_extended || ends_branch(compiler, compiler->at)))
        emit(compiler, ASSERT, byte);
    else
        emit_literal(compiler, byte);
}

static int parse_count(struct compiler *compiler, int otherwise) {
    if (!is_digit(*compiler->at)) return otherwise;
    int count = 0;
    for (; is_digit(*compiler->at); compiler->at++) count = MIN(count * 10 + (*compiler->at - '0'), RE_DUP_MAX + 1);
    return count;
}

/* repetition: '*' | '+' | '?' | '{' count? (',' count?)? '}' */
static bool parse_repetition(struct compiler *compiler, int *least, int *most) {
    *least = 0;
    *most = UNBOUNDED;
    if (*compiler->at == '*') return ++compiler->at;
    if (accept(compiler, '+')) return *least = 1;
    if (accept(compiler, '?')) return *most = 1;
    if (!accept(compiler, '{')) return false;
    const char *start = compiler->at;
    *least = *most = parse_count(compiler, 0);
    if (*compiler->at == ',') {
        compiler->at++;
        *most = parse_count(compiler, UNBOUNDED);
    }
    bool is_empty = compiler->at == start;
    if (!accept(compiler, '}')) refuse(compiler, strchr(start, '}') ? REG_BADBR : REG_EBRACE);
    if (is_empty || MAX(*least, *most) > RE_DUP_MAX || (*most != UNBOUNDED && *most < *least))
        refuse(compiler, REG_BADBR);
    return !compiler->error;
}

/* Repeats the code from `start` on, by copying it: first the copies that must match, then those that may. */
static void repeat(struct compiler *compiler, int start, int least, int most) {
    struct __anycc_regex *program = compiler->program;
    int size = program->length - start, copies = most == UNBOUNDED ? MAX(least, 1) : most;
    if (most == 0) program->length = start;
    if (most == 0 || size == 0) return;
    if (least == 0) insert(compiler, start++, PREFER_NEXT, most == UNBOUNDED ? size + 2 : most * (size + 1LL));
    for (int copy = 1; copy < copies && !compiler->error; copy++) {
        if (copy >= least) emit(compiler, PREFER_NEXT, (most - copy) * (size + 1LL));
        struct instruction *gap = make_gap(compiler, program->length, size);
        if (gap) memcpy(gap, program->code + start, size * sizeof *gap);
    }
    if (most == UNBOUNDED) emit(compiler, PREFER_JUMP, -size);
}

/* branch: (atom repetition*)* */
static void parse_branch(struct compiler *compiler) {
    struct __anycc_regex *program = compiler->program;
    for (bool is_first = true; !compiler->error && !ends_branch(compiler, compiler->at); is_first = false) {
        int start = program->length, least, most;
        parse_atom(compiler, is_first);
        if (compiler->error || program->code[start].opcode == ASSERT) continue;
        while (!compiler->error && parse_repetition(compiler, &least, &most)) repeat(compiler, start, least, most);
    }
}

/* alternatives: branch ('|' branch)*
 * Until the end is known, each jump to it holds the place of the one before. */
static void parse_alternatives(struct compiler *compiler) {
    struct __anycc_regex *program = compiler->program;
    int last_jump = -1;
    for (;;) {
        int start = program->length;
        parse_branch(compiler);
        if (compiler->error || !accept(compiler, '|')) break;
        insert(compiler, start, PREFER_NEXT, program->length - start + 2);
        emit(compiler, JUMP, last_jump);
        last_jump = program->length - 1;
    }
    while (!compiler->error && last_jump >= 0) {
        int earlier = program->code[last_jump].operand;
        program->code[last_jump].operand = program->length - last_jump;
        last_jump = earlier;
    }
}

static void destroy(regex_t *regex) {
    if (!regex->__program) return;
    free(regex->__program->code);
    free(regex->__program->sets);
    free(regex->__program);
    regex->__program = NULL;
}

int regcomp(regex_t *regex, const char *pattern, int flags) {
    if (!(regex->__program = calloc(1, sizeof *regex->__program))) return REG_ESPACE;
    regex->__program->flags = flags;
    struct compiler compiler = {pattern, regex->__program, .is_extended = flags & REG_EXTENDED};
    emit(&compiler, SAVE, 0);
    parse_alternatives(&compiler);
    if (*compiler.at) refuse(&compiler, REG_EPAREN);
    emit(&compiler, SAVE, 1);
    emit(&compiler, ACCEPT, 0);
    regex->re_nsub = compiler.group_count;
    if (compiler.error) destroy(regex);
    return compiler.error;
}

void regfree(regex_t *regex) { destroy(regex); }

size_t regerror(int error, const regex_t *regex, char *buffer, size_t size) {
    static const char *const texts[] = {
        "Success",
        [REG_NOMATCH] = "No match",
        [REG_BADPAT] = "Invalid regular expression",
        [REG_ECOLLATE] = "Invalid collating element",
        [REG_ECTYPE] = "Unknown character class",
        [REG_EESCAPE] = "Trailing backslash",
        [REG_ESUBREG] = "Invalid back reference",
        [REG_EBRACK] = "Unmatched [",
        [REG_EPAREN] = "Unmatched ( or )",
        [REG_EBRACE] = "Unmatched {",
        [REG_BADBR] = "Invalid count of repetitions",
        [REG_ERANGE] = "Invalid range",
        [REG_ESPACE] = "Out of memory",
        [REG_BADRPT] = "Nothing to repeat",
    };
    return snprintf(buffer, size, "%s", (unsigned)error < COUNT_OF(texts) ? texts[error] : "Unknown error") + 1;
}
