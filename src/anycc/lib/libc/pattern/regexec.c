/* Runs a regular expression. The match is the longest of the leftmost ones; among the paths to it, groups come from
 * the one that prefers earlier alternatives and longer repetitions.
 *
 * All paths advance together, a byte at a time, and paths that meet merge, so the time is linear in the text. With
 * back references, paths merge only if their groups agree too. */
#include "pattern/pattern.h"
#include <stdlib.h>
#include <string.h>

/* A path is a row of ints: these, and then the saved positions. */
enum { INSTRUCTION, MATCHED_OF_GROUP, SAME_INSTRUCTION /* the list's last path there, or -1 */, SAVED };

#define MOST_INTS (1 << 24)

struct list {
    int *rows;
    int count, capacity;
};

struct machine {
    const struct __anycc_regex *program;
    const u8 *text;
    int flags, width;
    struct list current, next, pending;
    int *last_at; /* for each instruction, a row of `next`; it counts only if that row agrees */
    bool failed;
};

INLINE int *row_of(const struct machine *machine, const struct list *list, int index) {
    return list->rows + index * machine->width;
}

static int *append(struct machine *machine, struct list *list, const int *path) {
    if (list->count == list->capacity) {
        int capacity = 2 * list->capacity + 16;
        bool fits = (i64)capacity * machine->width <= MOST_INTS;
        int *rows = fits ? realloc(list->rows, capacity * machine->width * sizeof *rows) : NULL;
        machine->failed |= !rows;
        if (!rows) return NULL;
        *list = (struct list){rows, list->count, capacity};
    }
    return memcpy(row_of(machine, list, list->count++), path, machine->width * sizeof *path);
}

static bool holds(const struct machine *machine, int assertion, int position) {
    int before = position ? machine->text[position - 1] : 0, after = machine->text[position];
    bool has_lines = machine->program->flags & REG_NEWLINE;
    switch (assertion) {
    case '^': return position ? has_lines && before == '\n' : !(machine->flags & REG_NOTBOL);
    case '$': return after ? has_lines && after == '\n' : !(machine->flags & REG_NOTEOL);
    case '`': return position == 0;
    case '\'': return after == 0;
    case '<': return !is_word_byte(before) && is_word_byte(after);
    case '>': return is_word_byte(before) && !is_word_byte(after);
    default: return (is_word_byte(before) != is_word_byte(after)) == (assertion == 'b');
    }
}

/* Adds the path to `next`, unless one that is as good is there. */
static bool is_new(struct machine *machine, int *path) {
    int last = machine->last_at[path[INSTRUCTION]];
    if (last >= machine->next.count || row_of(machine, &machine->next, last)[INSTRUCTION] != path[INSTRUCTION])
        last = -1;
    for (int index = last; index >= 0;) {
        const int *other = row_of(machine, &machine->next, index);
        if (!machine->program->has_back_references) return false;
        size_t groups_size = (machine->width - SAVED - 2) * sizeof *path;
        if (other[MATCHED_OF_GROUP] == path[MATCHED_OF_GROUP] &&
            !memcmp(other + SAVED + 2, path + SAVED + 2, groups_size))
            return false;
        index = other[SAME_INSTRUCTION];
    }
    path[SAME_INSTRUCTION] = last;
    machine->last_at[path[INSTRUCTION]] = machine->next.count;
    return append(machine, &machine->next, path);
}

/* Takes one step that needs no byte. False means that the path waits for one, or has died. */
static bool step(struct machine *machine, int *path, int position) {
    struct instruction instruction = machine->program->code[path[INSTRUCTION]];
    int distance = 1, *other, *group = path + SAVED + 2 * MAX(instruction.operand, 0);
    switch (instruction.opcode) {
    case JUMP: distance = instruction.operand; break;
    case SAVE:
        if (SAVED + instruction.operand < machine->width) path[SAVED + instruction.operand] = position;
        break;
    case ASSERT:
        if (!holds(machine, instruction.operand, position)) return false;
        break;
    case PREFER_NEXT:
    case PREFER_JUMP:
        if (instruction.opcode == PREFER_JUMP) distance = instruction.operand;
        if ((other = append(machine, &machine->pending, path)))
            other[INSTRUCTION] += 1 + instruction.operand - distance;
        break;
    case MATCH_GROUP:
        if (group[0] < 0 || path[MATCHED_OF_GROUP] != group[1] - group[0]) return false;
        path[MATCHED_OF_GROUP] = 0;
        break;
    default: return false;
    }
    path[INSTRUCTION] += distance;
    return true;
}

/* Adds to `next` every path that follows from this one without a byte, best first. */
static void spread(struct machine *machine, int *path, int position) {
    for (;;) {
        while (is_new(machine, path) && step(machine, path, position)) {}
        if (machine->pending.count == 0) return;
        memcpy(path, row_of(machine, &machine->pending, --machine->pending.count), machine->width * sizeof *path);
    }
}

static bool takes_byte(const struct machine *machine, int *path, u8 byte) {
    struct instruction instruction = machine->program->code[path[INSTRUCTION]];
    if (instruction.opcode == MATCH_GROUP) {
        const int *group = path + SAVED + 2 * instruction.operand;
        if (group[0] < 0 || path[MATCHED_OF_GROUP] >= group[1] - group[0]) return false;
        int expected = machine->text[group[0] + path[MATCHED_OF_GROUP]++];
        return expected == byte || (machine->program->flags & REG_ICASE && to_lower(expected) == to_lower(byte));
    }
    path[INSTRUCTION]++;
    if (instruction.opcode == MATCH_SET) return has_byte(&machine->program->sets[instruction.operand], byte);
    return instruction.opcode == MATCH_BYTE && instruction.operand == byte;
}

/* Where a match could start, judging by the program's first test. */
static int skip_ahead(const struct machine *machine, int position) {
    const struct instruction *first = machine->program->code;
    while (first->opcode == SAVE) first++;
    const u8 *at = machine->text + position;
    if (first->opcode == MATCH_BYTE)
        while (*at && *at != first->operand) at++;
    if (first->opcode == MATCH_SET)
        while (*at && !has_byte(&machine->program->sets[first->operand], *at)) at++;
    return at - machine->text;
}

/* Paths are in the order of their starts. `best` and `path` have room for one path each. */
static bool run(struct machine *machine, int *best, int *path) {
    bool found = false;
    for (int position = 0;; position++) {
        if (!found) {
            if (machine->next.count == 0) position = skip_ahead(machine, position);
            memset(path, -1, machine->width * sizeof *path);
            path[INSTRUCTION] = path[MATCHED_OF_GROUP] = 0;
            spread(machine, path, position);
        }
        struct list reached = machine->next;
        machine->next = (struct list){machine->current.rows, 0, machine->current.capacity};
        machine->current = reached;

        u8 byte = machine->text[position];
        for (int index = 0; index < reached.count; index++) {
            int *row = row_of(machine, &reached, index);
            if (found && row[SAVED] > best[SAVED]) break;
            if (machine->program->code[row[INSTRUCTION]].opcode != ACCEPT) {
                if (byte && takes_byte(machine, row, byte)) spread(machine, row, position + 1);
            } else if (!found || row[SAVED] < best[SAVED] || position > best[SAVED + 1]) {
                memcpy(best, row, machine->width * sizeof *row);
                found = true;
            }
        }
        if (!byte || machine->failed || (found && machine->next.count == 0)) return found;
    }
}

int regexec(const regex_t *regex, const char *text, size_t count, regmatch_t matches[], int flags) {
    const struct __anycc_regex *program = regex->__program;
    if (program->flags & REG_NOSUB) count = 0;
    size_t groups = program->has_back_references ? regex->re_nsub + 1 : MAX(1, MIN(count, regex->re_nsub + 1));
    struct machine machine = {program, (const u8 *)text, flags, SAVED + 2 * groups};
    machine.last_at = calloc(program->length + 2 * machine.width, sizeof(int));
    if (!machine.last_at) return REG_ESPACE;

    int *best = machine.last_at + program->length;
    bool found = run(&machine, best, best + machine.width);
    for (size_t i = 0; found && i < count; i++)
        matches[i] = i < groups ? (regmatch_t){best[SAVED + 2 * i], best[SAVED + 2 * i + 1]} : (regmatch_t){-1, -1};
    free(machine.current.rows);
    free(machine.next.rows);
    free(machine.pending.rows);
    free(machine.last_at);
    return machine.failed ? REG_ESPACE : found ? 0 : REG_NOMATCH;
}
