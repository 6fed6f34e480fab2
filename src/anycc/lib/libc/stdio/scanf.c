/* The scanf family. */
#include "stdio/format.h"
#include "stdio/stream.h"
#include "wide/utf8.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum outcome { MATCHED, MISMATCH, NO_INPUT };

struct input {
    FILE *stream;
    const char *text;
    size_t consumed;
    size_t allowed; /* what is left of the field's width */
    bool is_wide;
};

/* The bytes of one field, on the stack until they outgrow it. */
struct field {
    char *bytes;
    size_t length, capacity;
    bool failed;
    char local[96];
};

INLINE int peek(struct input *in) {
    FILE *stream = in->stream;
    if (!stream) return *in->text ? (u8)*in->text : EOF;
    return stream->read_at != stream->read_end || __refill(stream) ? *stream->read_at : EOF;
}

INLINE int advance(struct input *in) {
    int byte = in->stream ? *in->stream->read_at++ : (u8)*in->text++;
    in->consumed += !(in->is_wide && is_continuation(byte));
    return byte;
}

INLINE int peek_in_field(struct input *in) { return in->allowed ? peek(in) : EOF; }

static void skip_spaces(struct input *in) {
    while (is_space(peek(in))) advance(in);
}

static NOINLINE bool grow_field(struct field *field) {
    char *larger = malloc(2 * field->capacity);
    if (!larger) return false;
    memcpy(larger, field->bytes, field->length);
    if (field->bytes != field->local) free(field->bytes);
    field->bytes = larger;
    field->capacity *= 2;
    return true;
}

static void append(struct field *field, const void *bytes, size_t size) {
    if (field->length + size >= field->capacity && !grow_field(field)) {
        field->failed = true;
        return;
    }
    for (size_t i = 0; i < size; i++) field->bytes[field->length++] = ((const char *)bytes)[i];
}

/* Numbers: the longest run that could begin one is gathered, and strtod or strtoull then judges it. */

static void take(struct input *in, struct field *field) {
    char byte = advance(in);
    in->allowed--;
    if (likely(field->length + 1 < field->capacity))
        field->bytes[field->length++] = byte;
    else
        append(field, &byte, 1);
}

static bool take_if(struct input *in, struct field *field, int lower_case) {
    if (to_lower(peek_in_field(in)) != lower_case) return false;
    take(in, field);
    return true;
}

static void take_sign(struct input *in, struct field *field) {
    if (!take_if(in, field, '-')) take_if(in, field, '+');
}

static bool take_digits(struct input *in, struct field *field, unsigned base) {
    size_t before = field->length;
    while (digit_value(peek_in_field(in)) < base) take(in, field);
    return field->length > before;
}

static bool take_word(struct input *in, struct field *field, const char *word) {
    while (*word && take_if(in, field, *word)) word++;
    return !*word;
}

static bool scan_integer(struct input *in, struct field *field, const struct conversion *how, void *target) {
    int letter = how->letter | 32;
    unsigned base = letter == 'x' || letter == 'p' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
    if (letter == 'p' && peek_in_field(in) == '(') {
        if (!take_word(in, field, "(nil)")) return false;
        if (target) *(void **)target = NULL;
        return true;
    }
    take_sign(in, field);
    bool has_zero = take_if(in, field, '0');
    if (has_zero && letter == 'i') base = 8;
    if (has_zero && (base == 16 || letter == 'i') && take_if(in, field, 'x')) base = 16;
    if (has_zero && base == 2 && take_if(in, field, 'b')) field->length--;
    if (!take_digits(in, field, base) && !has_zero) return false;

    field->bytes[field->length] = 0;
    bool is_signed = letter == 'd' || letter == 'i';
    u64 value = is_signed ? (u64)strtoll(field->bytes, NULL, base) : strtoull(field->bytes, NULL, base);
    if (target) __store_integer(target, letter == 'p' ? (int)sizeof(void *) : how->size, value);
    return true;
}

static bool take_float(struct input *in, struct field *field) {
    take_sign(in, field);
    if (take_if(in, field, 'i'))
        return take_word(in, field, "nf") && (!take_if(in, field, 'i') || take_word(in, field, "nity"));
    if (take_if(in, field, 'n')) {
        if (!take_word(in, field, "an")) return false;
        if (!take_if(in, field, '(')) return true;
        while (take_digits(in, field, 36) || take_if(in, field, '_')) {}
        return take_if(in, field, ')');
    }
    bool has_digits = take_if(in, field, '0');
    unsigned base = has_digits && take_if(in, field, 'x') ? 16 : 10;
    has_digits = take_digits(in, field, base) || (has_digits && base == 10);
    if (take_if(in, field, '.')) has_digits |= take_digits(in, field, base);
    if (has_digits && take_if(in, field, base == 16 ? 'p' : 'e')) {
        take_sign(in, field);
        take_digits(in, field, 10);
    }
    return has_digits;
}

static bool scan_float(struct input *in, struct field *field, const struct conversion *how, void *target) {
    if (!take_float(in, field)) return false;
    field->bytes[field->length] = 0;
    if (!target) return true;
    if (how->is_long || how->size == sizeof(long long))
        *(double *)target = strtod(field->bytes, NULL);
    else
        *(float *)target = strtof(field->bytes, NULL);
    return true;
}

/* Text */

/* The members of a %[ conversion: a table for bytes, and its text for the characters above them. */
struct set {
    bool has[256], is_negated;
    const char *start, *end;
};

static int next_member(const char **cursor, bool decode) {
    mbstate_t state = {0};
    int character;
    do character = decode ? __decode_utf8(&state, **cursor) : (u8)**cursor;
    while (*++*cursor && character == UTF8_INCOMPLETE);
    return character;
}

static void next_range(const char **cursor, const char *end, bool decode, int *low, int *high) {
    *low = *high = next_member(cursor, decode);
    const char *after = *cursor + 1;
    if (after >= end || **cursor != '-') return;
    int last = next_member(&after, decode);
    if (last < *low) return;
    *high = last;
    *cursor = after;
}

static const char *parse_set(const char *format, struct set *set) {
    set->is_negated = *format == '^';
    set->start = format + set->is_negated;
    if (!*set->start || !(set->end = strchr(set->start + 1, ']'))) return NULL;
    memset(set->has, set->is_negated, sizeof set->has);
    int low, high;
    for (const char *at = set->start; at < set->end;)
        for (next_range(&at, set->end, false, &low, &high); low <= high; low++) set->has[low] = !set->is_negated;
    return set->end + 1;
}

static bool has_character(const struct set *set, int character) {
    int low, high;
    for (const char *at = set->start; at < set->end;) {
        next_range(&at, set->end, true, &low, &high);
        if (low <= character && character <= high) return !set->is_negated;
    }
    return set->is_negated;
}

/* Reads one multibyte character; or puts it back and gives 0 if it is not in the set. */
static NOINLINE int take_multibyte(struct input *in, const struct set *set, char bytes[4], int *size) {
    mbstate_t state = {0};
    int character = UTF8_INCOMPLETE;
    size_t consumed = in->consumed;
    for (*size = 0; character == UTF8_INCOMPLETE && peek(in) != EOF; ++*size)
        character = __decode_utf8(&state, bytes[*size] = advance(in));
    if (character < 0) return fail(EILSEQ);
    if (!set || has_character(set, character)) return character;
    in->consumed = consumed;
    if (!in->stream) in->text -= *size;
    while (in->stream && *size) __unread_byte((u8)bytes[--*size], in->stream);
    return 0;
}

static bool scan_text(struct input *in, struct field *field, const struct conversion *how, const struct set *set) {
    for (int byte; (byte = peek_in_field(in)) != EOF;) {
        if (byte >= 0x80 && (how->is_long || in->is_wide)) {
            char bytes[4];
            int size, character = take_multibyte(in, set, bytes, &size);
            if (character < 0) return false;
            if (character == 0) break;
            in->allowed--;
            append(field, how->is_long ? (void *)&(wchar_t){character} : bytes, how->is_long ? sizeof(wchar_t) : size);
        } else if (set ? !set->has[byte] : how->letter == 's' && is_space(byte)) {
            break;
        } else if (how->is_long) {
            in->allowed--;
            append(field, &(wchar_t){advance(in)}, sizeof(wchar_t));
        } else {
            take(in, field);
        }
    }
    if (field->length == 0) return false;
    if (how->letter != 'c') append(field, &(wchar_t){0}, how->is_long ? sizeof(wchar_t) : 1);
    return true;
}

static bool store_text(const struct field *field, void *target, bool allocates) {
    if (field->failed) return false;
    if (target && allocates) return (*(char **)target = __duplicate(field->bytes, field->length));
    if (target) memcpy(target, field->bytes, field->length);
    return true;
}

/* The format */

static enum outcome scan_field(struct input *in, const struct conversion *how, const struct set *set, void *target,
                               bool allocates) {
    if (how->letter != 'c' && !set) skip_spaces(in);
    if (peek(in) == EOF) return NO_INPUT;
    in->allowed = how->width ? (size_t)how->width : how->letter == 'c' ? 1 : (size_t)-1;

    struct field field;
    field.bytes = field.local;
    field.length = 0;
    field.capacity = sizeof field.local;
    field.failed = false;
    bool matched = false;
    switch (how->letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'p':
        matched = scan_integer(in, &field, how, target);
        break;
    case 'e': case 'E': case 'f': case 'F': case 'g': case 'G': case 'a': case 'A':
        matched = scan_float(in, &field, how, target);
        break;
    case 'c': case 's': case '[':
        matched = scan_text(in, &field, how, set) && store_text(&field, target, allocates);
        break;
    }
    if (field.bytes != field.local) free(field.bytes);
    return matched && !field.failed ? MATCHED : MISMATCH;
}

static enum outcome match_literal(struct input *in, char expected) {
    int byte = peek(in);
    if (byte != (u8)expected) return byte == EOF ? NO_INPUT : MISMATCH;
    advance(in);
    return MATCHED;
}

static int parse_width(const char **cursor) {
    i64 value = 0;
    for (; is_digit(**cursor); ++*cursor) value = MIN(value * 10 + (**cursor - '0'), INT_MAX);
    return (int)value;
}

static void *numbered_target(va_list arguments, int position) {
    va_list rest;
    va_copy(rest, arguments);
    while (--position) va_arg(rest, void *);
    void *target = va_arg(rest, void *);
    va_end(rest);
    return target;
}

int __scan(FILE *stream, const char *text, const char *format, va_list arguments, bool is_wide) {
    struct input in = {stream, text, .is_wide = is_wide};
    enum outcome outcome = MATCHED;
    int assigned = 0;
    if (stream) lock_stream(stream);
    while (*format && outcome == MATCHED) {
        char c = *format++;
        if (is_space(c) || (c == '%' && *format == '%')) skip_spaces(&in);
        if (is_space(c)) continue;
        if (c != '%' || *format == '%') {
            outcome = match_literal(&in, c);
            format += c == '%';
            continue;
        }

        /* '%' (position '$')? '*'? width? 'm'? length? letter */
        const char *after_number = format;
        int position = parse_width(&after_number);
        if (*after_number == '$')
            format = after_number + 1;
        else
            position = 0;
        bool discards = *format == '*';
        format += discards;
        struct conversion how = {.width = parse_width(&format)};
        bool allocates = *format == 'm';
        format = __parse_length_and_letter(format + allocates, &how);
        if (how.letter == 'S' || how.letter == 'C') {
            how.letter |= 32;
            how.is_long = true;
        }
        struct set set;
        if (!how.letter || (how.letter == '[' && !(format = parse_set(format, &set)))) break;

        void *target = discards ? NULL : position ? numbered_target(arguments, position) : va_arg(arguments, void *);
        if (how.letter == 'n') {
            if (target) __store_integer(target, how.size, in.consumed);
            continue;
        }
        outcome = scan_field(&in, &how, how.letter == '[' ? &set : NULL, target, allocates);
        assigned += outcome == MATCHED && !discards;
    }
    if (stream) unlock_stream(stream);
    return outcome == NO_INPUT && assigned == 0 ? EOF : assigned;
}

int vfscanf(FILE *stream, const char *format, va_list list) { return __scan(stream, NULL, format, list, false); }
int vsscanf(const char *text, const char *format, va_list list) { return __scan(NULL, text, format, list, false); }
int vscanf(const char *format, va_list list) { return vfscanf(stdin, format, list); }
int scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vfscanf(stdin, format, arguments)); }
int fscanf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfscanf(stream, format, arguments)); }
int sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsscanf(text, format, arguments)); }
