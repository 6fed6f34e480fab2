/* What wildcards and regular expressions share. Both match bytes, as in the "C" locale. */
#ifndef ANYCC_PATTERN_H
#define ANYCC_PATTERN_H

#include "internal.h"
#include <regex.h>

struct byte_set {
    u32 bits[8];
};

INLINE bool has_byte(const struct byte_set *set, u8 byte) { return set->bits[byte / 32] >> byte % 32 & 1; }
INLINE void add_byte(struct byte_set *set, u8 byte) { set->bits[byte / 32] |= 1u << byte % 32; }
INLINE bool is_word_byte(int byte) { return is_letter(byte) || is_digit(byte) || byte == '_'; }

enum { FOLDS_CASE = 1, BANG_NEGATES = 2, BACKSLASH_ESCAPES = 4, NEGATION_SKIPS_NEWLINE = 8 };

/* Reads a bracket expression from just after its '['. Returns 0 or one of regcomp's errors. */
int __parse_bracket(const char **cursor, int flags, struct byte_set *set);
bool __match_wildcards(const char *pattern, const char *text, int flags);

/* A regular expression is a program for a machine that may take several paths. Jumps are relative. */
enum opcode {
    MATCH_BYTE,     /* operand: the byte */
    MATCH_SET,      /* operand: an index of `sets` */
    MATCH_GROUP,    /* operand: the group whose text must come again */
    ASSERT,         /* operand: '^', '$', or the letter of an escape such as \b */
    SAVE,           /* operand: twice a group's number, plus one for its end */
    JUMP,
    PREFER_NEXT,    /* take both the next instruction and the jump, in this order */
    PREFER_JUMP,
    ACCEPT,
};

struct instruction {
    enum opcode opcode;
    int operand;
};

struct __anycc_regex {
    struct instruction *code;
    struct byte_set *sets;
    int length, set_count, flags;
    bool has_back_references;
};

#endif
