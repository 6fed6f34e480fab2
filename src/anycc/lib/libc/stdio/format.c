/* The interpreter of printf's formats. */
#include "stdio/format.h"
#include "stdlib/decimal.h"
#include "wide/utf8.h"
#include <limits.h>
#include <string.h>

/* Returns how many of `wanted` bytes fit now. If none ever will, they are counted as gone. */
static size_t make_room(struct output *out, size_t wanted) {
    if (out->at == out->end && out->drain && !out->drain(out)) {
        out->drain = NULL;
        out->failed = true;
    }
    if (out->at == out->end) out->drained += wanted;
    return MIN(wanted, (size_t)(out->end - out->at));
}

NOINLINE void __emit_slowly(struct output *out, const char *bytes, size_t size) {
    for (size_t step; size && (step = make_room(out, size)); size -= step) {
        memcpy(out->at, bytes, step);
        out->at += step;
        bytes += step;
    }
}

NOINLINE void __emit_repeated(struct output *out, char byte, ptrdiff_t count) {
    for (size_t step; count && (step = make_room(out, count)); count -= step) {
        memset(out->at, byte, step);
        out->at += step;
    }
}

ptrdiff_t __open_field(struct output *out, const struct conversion *how, const char *prefix, size_t length) {
    ptrdiff_t padding = how->width - (ptrdiff_t)length;
    for (const char *at = prefix; *at; at++) padding--;
    if (!(how->flags & (LEFT | ZERO_PAD))) emit_repeated(out, ' ', padding);
    for (; *prefix; prefix++) emit_byte(out, *prefix);
    if (how->flags & LEFT) return padding;
    if (how->flags & ZERO_PAD) emit_repeated(out, '0', padding);
    return 0;
}

/* Conversions */

static void format_bytes(struct output *out, struct conversion *how, const char *bytes, size_t size) {
    how->flags &= ~ZERO_PAD;
    ptrdiff_t after = how->width ? __open_field(out, how, "", size) : 0;
    emit(out, bytes, size);
    emit_repeated(out, ' ', after);
}

static NOINLINE void format_counted_characters(struct output *out, struct conversion *how, const char *text) {
    size_t size = 0, characters = 0;
    for (; characters != (size_t)how->precision && text[size]; characters++)
        do size++;
        while (is_continuation(text[size]));
    if (how->width) how->width += size - characters;
    format_bytes(out, how, text, size);
}

static void format_string(struct output *out, struct conversion *how, const char *text) {
    if (!text) text = (unsigned)how->precision >= 6 ? "(null)" : "";
    if (out->is_wide)
        format_counted_characters(out, how, text);
    else
        format_bytes(out, how, text, how->precision < 0 ? strlen(text) : __bounded_length(text, how->precision));
}

/* Takes `count` characters, or with a count of -1 a string. */
static NOINLINE void format_wide(struct output *out, struct conversion *how, const wchar_t *text, ptrdiff_t count) {
    char bytes[4];
    size_t limit = count < 0 ? (size_t)how->precision : (size_t)-1, length = 0;
    ptrdiff_t taken = 0;
    for (; length < limit && (count < 0 ? text[taken] != 0 : taken < count); taken++) {
        int size = __encode_utf8(bytes, text[taken]);
        if (size < 0) {
            out->failed = fail(EILSEQ);
            return;
        }
        if (out->is_wide) size = 1;
        if (length + size > limit) break;
        length += size;
    }
    how->flags &= ~ZERO_PAD;
    ptrdiff_t after = __open_field(out, how, "", length);
    for (ptrdiff_t i = 0; i < taken; i++) emit(out, bytes, __encode_utf8(bytes, text[i]));
    emit_repeated(out, ' ', after);
}

static char *write_in_power_of_two(char *end, u64 value, int bits, bool upper) {
    const char *alphabet = upper ? "0123456789ABCDEF" : "0123456789abcdef";
    for (; value; value >>= bits) *--end = alphabet[value & ((1 << bits) - 1)];
    return end;
}

static void format_integer(struct output *out, struct conversion *how, u64 value) {
    char room[64], *end = room + sizeof room, *start;
    const char *prefix = "";
    int unused_bits = 64 - 8 * how->size, letter = how->letter;
    if (letter == 'd' || letter == 'i') {
        i64 number = (i64)(value << unused_bits) >> unused_bits;
        prefix = number < 0 ? "-" : how->flags & PLUS ? "+" : how->flags & SPACE ? " " : "";
        start = __write_decimal(end, number < 0 ? -(u64)number : (u64)number);
    } else {
        value = value << unused_bits >> unused_bits;
        if (letter == 'u') {
            start = __write_decimal(end, value);
        } else if (letter == 'o') {
            start = write_in_power_of_two(end, value, 3, false);
            if (how->flags & ALTERNATE) *--start = '0';
        } else {
            start = write_in_power_of_two(end, value, (letter | 32) == 'x' ? 4 : 1, letter == 'X');
            if (how->flags & ALTERNATE && value)
                prefix = letter == 'x' ? "0x" : letter == 'X' ? "0X" : letter == 'b' ? "0b" : "0B";
        }
    }
    if (how->precision >= 0)
        how->flags &= ~ZERO_PAD;
    else if (start == end)
        *--start = '0';

    ptrdiff_t count = end - start;
    ptrdiff_t after = how->width || *prefix ? __open_field(out, how, prefix, MAX(count, how->precision)) : 0;
    emit_repeated(out, '0', how->precision - count);
    emit(out, start, count);
    emit_repeated(out, ' ', after);
}

static NOINLINE void format_pointer(struct output *out, struct conversion *how, u64 address) {
    how->letter = 'x';
    how->size = sizeof(void *);
    how->flags |= ALTERNATE;
    if (address)
        format_integer(out, how, address);
    else
        format_bytes(out, how, "(nil)", 5);
}

void __store_integer(void *target, int size, u64 value) {
    switch (size) {
    case 1: *(u8 *)target = value; break;
    case 2: *(u16 *)target = value; break;
    case 4: *(u32 *)target = value; break;
    default: *(u64 *)target = value;
    }
}

/* Arguments */

enum kind { NO_ARGUMENT, INT, LONG_LONG, POINTER, DOUBLE };

union argument {
    u64 integer;
    void *pointer;
    double real;
};

struct arguments {
    va_list list;
    union argument *numbered; /* once a format has used `n$` */
};

INLINE enum kind kind_of(const struct conversion *how) {
    switch (how->letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': case 'b': case 'B':
        return how->size > (int)sizeof(int) ? LONG_LONG : INT;
    case 'c': case 'C':
        return INT;
    case 's': case 'S': case 'p': case 'n':
        return POINTER;
    case 'e': case 'E': case 'f': case 'F': case 'g': case 'G': case 'a': case 'A':
        return DOUBLE;
    default:
        return NO_ARGUMENT;
    }
}

INLINE union argument next_argument(struct arguments *from, enum kind kind) {
    union argument value = {0};
    if (kind == INT) value.integer = va_arg(from->list, int);
    else if (kind == POINTER) value.pointer = va_arg(from->list, void *);
    else if (kind == LONG_LONG) value.integer = va_arg(from->list, long long);
    else if (kind == DOUBLE) value.real = va_arg(from->list, double);
    return value;
}

/* Parsing */

/* Which arguments a conversion takes: 0 for none, NEXT, or a number from 1. */
#define NEXT (-1)

struct sources {
    int value, width, precision;
};

INLINE int parse_number(const char **cursor) {
    i64 value = 0;
    for (; is_digit(**cursor); ++*cursor) value = MIN(value * 10 + (**cursor - '0'), INT_MAX);
    return (int)value;
}

INLINE int parse_position(const char **cursor) {
    const char *at = *cursor;
    int position = parse_number(&at);
    if (*at != '$' || position == 0) return NEXT;
    *cursor = at + 1;
    return position;
}

INLINE int flag_of(char c) {
    switch (c) {
    case '-': return LEFT;
    case '+': return PLUS;
    case ' ': return SPACE;
    case '#': return ALTERNATE;
    case '0': return ZERO_PAD;
    default: return 0;
    }
}

const char *__parse_length_and_letter(const char *at, struct conversion *how) {
    how->size = sizeof(int);
    how->is_long = false;
    switch (*at++) {
    case 'h':
        how->size = *at == 'h' ? 1 : sizeof(short);
        at += *at == 'h';
        break;
    case 'l':
        how->is_long = *at != 'l';
        how->size = how->is_long ? sizeof(long) : sizeof(long long);
        at += !how->is_long;
        break;
    case 'j': case 'L': case 'q':
        how->size = sizeof(long long);
        break;
    case 'z': case 't':
        how->size = sizeof(size_t);
        break;
    case 'w': {
        bool is_fast = *at == 'f';
        at += is_fast;
        int size = parse_number(&at) / 8;
        how->size = is_fast && (size == 2 || size == 4) ? (int)sizeof(size_t) : MAX(1, MIN(size, 8));
        break;
    }
    default:
        at--;
    }
    how->letter = *at;
    return at + (*at != 0);
}

/* '%' position? flag* width? ('.' precision)? length? letter, from after the '%'. */
static const char *parse_conversion(const char *at, struct conversion *how, struct sources *sources) {
    *sources = (struct sources){NEXT, 0, 0};
    how->flags = how->width = 0;
    how->precision = -1;
    if (*at > '9') return __parse_length_and_letter(at, how);

    sources->value = parse_position(&at);
    for (; flag_of(*at) || *at == '\''; at++) how->flags |= flag_of(*at);
    if (*at == '*') {
        at++;
        sources->width = parse_position(&at);
    } else {
        how->width = parse_number(&at);
    }
    if (*at == '.' && *++at == '*') {
        at++;
        sources->precision = parse_position(&at);
    } else if (at[-1] == '.') {
        how->precision = parse_number(&at);
    }
    return __parse_length_and_letter(at, how);
}

/* Numbered arguments can be fetched only once the whole format has given their types. */
static NOINLINE bool fetch_numbered(struct arguments *from, const char *format, union argument *values) {
    u8 kinds[NL_ARGMAX + 1] = {0};
    int last = 0;
    while ((format = strchr(format, '%'))) {
        struct conversion how;
        struct sources sources;
        format = parse_conversion(format + 1, &how, &sources);
        if (kind_of(&how) == NO_ARGUMENT) continue;
        last = MAX(MAX(last, sources.value), MAX(sources.width, sources.precision));
        if (last > NL_ARGMAX || sources.value == NEXT || sources.width == NEXT || sources.precision == NEXT)
            return false;
        kinds[sources.width] = kinds[sources.precision] = INT;
        kinds[sources.value] = kind_of(&how);
    }
    for (int i = 1; i <= last; i++) values[i] = next_argument(from, kinds[i] ? kinds[i] : INT);
    from->numbered = values;
    return true;
}

INLINE union argument fetch(struct arguments *from, int source, enum kind kind) {
    return unlikely(from->numbered) && kind != NO_ARGUMENT ? from->numbered[source] : next_argument(from, kind);
}

static NOINLINE void fetch_width_and_precision(struct arguments *from, struct sources sources, struct conversion *how) {
    if (sources.width) {
        int width = (int)fetch(from, sources.width, INT).integer;
        if (width < 0) how->flags |= LEFT;
        how->width = width == INT_MIN ? INT_MAX : width < 0 ? -width : width;
    }
    if (sources.precision) {
        int precision = (int)fetch(from, sources.precision, INT).integer;
        how->precision = MAX(precision, -1);
    }
}

static size_t bytes_so_far(const struct output *out) { return out->drained + (out->at - out->start); }

static NOINLINE void format_rare(struct output *out, struct conversion *how, union argument value, const char *text,
                                 const char *end) {
    wchar_t character = (wchar_t)value.integer;
    switch (how->letter) {
    case 'c': case 'C': format_wide(out, how, &character, 1); break;
    case 's': case 'S': format_wide(out, how, value.pointer ? value.pointer : L"(null)", -1); break;
    case 'p': format_pointer(out, how, (size_t)value.pointer); break;
    case 'n': __store_integer(value.pointer, how->size, bytes_so_far(out)); break;
    case 'm': format_string(out, how, strerror(errno)); break;
    case '%': emit_byte(out, '%'); break;
    case 0: out->failed = fail(EINVAL); break;
    default: emit(out, text, end - text);
    }
}

int __format(struct output *out, const char *format, va_list list) {
    union argument numbered[NL_ARGMAX + 1];
    struct arguments from;
    va_copy(from.list, list);
    from.numbered = NULL;
    for (const char *at = format; !out->failed;) {
        const char *text = at;
        while (*at && *at != '%') at++;
        if (at != text) emit(out, text, at - text);
        if (!*at) break;

        struct conversion how;
        struct sources sources;
        text = at;
        at = parse_conversion(at + 1, &how, &sources);
        enum kind kind = kind_of(&how);
        if (kind != NO_ARGUMENT) {
            if (unlikely(sources.value != NEXT) && !from.numbered && !fetch_numbered(&from, format, numbered))
                return fail(EINVAL);
            if (unlikely(sources.width | sources.precision)) fetch_width_and_precision(&from, sources, &how);
        }
        union argument value = fetch(&from, sources.value, kind);

        char byte = (char)value.integer;
        if (kind == DOUBLE)
            __format_float(out, &how, value.real);
        else if (how.letter == 's' && !how.is_long)
            format_string(out, &how, value.pointer);
        else if (how.letter == 'c' && !how.is_long)
            format_bytes(out, &how, &byte, 1);
        else if ((kind == INT || kind == LONG_LONG) && (how.letter | 32) != 'c')
            format_integer(out, &how, value.integer);
        else
            format_rare(out, &how, value, text, at);
    }
    va_end(from.list);
    if (out->failed) return -1;
    return bytes_so_far(out) > INT_MAX ? fail(EOVERFLOW) : (int)bytes_so_far(out);
}
