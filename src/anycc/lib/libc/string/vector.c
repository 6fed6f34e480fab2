/* The loops over vectors. A load may run past the end of an object, but never into another page. */
#include "string/word.h"

#define VECTOR ((size_t)__sys_vector_size())
#define GROUP (4 * VECTOR)
#define NO_LIMIT ((size_t)-1)

/* Whether a zero byte ends the search too. */
enum operand { BYTES, STRING };

bool __vectors_are_on;
size_t __words_without_vectors;

NOINLINE bool __start_vectors(void) {
    __words_without_vectors = 0;
    return __vectors_are_on = VECTOR != 0;
}

INLINE size_t first_bit(u64 marks) { return (unsigned)__builtin_ctzll(marks); }
INLINE bool is_within(size_t at, size_t size) { return size == NO_LIMIT || at < size; }
INLINE bool vector_fits_page(const void *at) { return ((size_t)at & (PAGE_SIZE - 1)) <= PAGE_SIZE - VECTOR; }
INLINE size_t past_boundary(const void *at, size_t unit) { return (size_t)at & (unit - 1); }

INLINE bool is_one_vector(size_t size) { return size - 1 < VECTOR; }

/* The first marked place, or else the last. No branch depends on what lies beyond a short object. */
INLINE size_t first_or_last(u64 marks, size_t size) { return first_bit(marks | 1ULL << (size - 1)); }

INLINE u64 mark_byte(const u8 *at, u8 byte, enum operand kind) {
    return kind == STRING ? __sys_mark_equal_or_zero(at, byte) : __sys_mark_equal(at, byte);
}

INLINE bool can_skip_group(const u8 *at, size_t last, u8 byte, enum operand kind) {
    return (size_t)at <= last && !(kind == STRING ? __sys_group_equal_or_zero(at, byte) : __sys_group_equal(at, byte));
}

/* Two in a round, or the speed would depend on where the JIT happens to put the loop. */
INLINE const u8 *skip_groups(const u8 *at, size_t last, u8 byte, enum operand kind) {
    for (; can_skip_group(at, last, byte, kind); at += 2 * GROUP)
        if (!can_skip_group(at + GROUP, last, byte, kind)) return at + GROUP;
    return at;
}

/* The byte's index, or at least `size`. That is not 0, and may overstate the object [C17 7.24.5.1]. */
INLINE size_t find_byte(const u8 *start, u8 byte, size_t size, enum operand kind) {
    u64 marks;
    if (likely(vector_fits_page(start))) {
        marks = mark_byte(start, byte, kind);
        if (likely(marks)) return first_bit(marks);
    }
    size_t skipped = past_boundary(start, VECTOR);
    const u8 *at = start - skipped;
    if ((marks = mark_byte(at, byte, kind) >> skipped)) return first_bit(marks);
    size_t last; /* an address */
    if (size == NO_LIMIT || __builtin_add_overflow((size_t)start, size - 1, &last)) last = NO_LIMIT;
    do {
        at += VECTOR;
        if (past_boundary(at, GROUP) == 0) at = skip_groups(at, last, byte, kind);
        if ((size_t)at > last) return size;
    } while (!(marks = mark_byte(at, byte, kind)));
    return at - start + first_bit(marks);
}

NOINLINE size_t __vector_strlen(const char *text) { return find_byte((const u8 *)text, 0, NO_LIMIT, BYTES); }

NOINLINE char *__vector_stpcpy(char *to, const char *from) {
    size_t length = find_byte((const u8 *)from, 0, NO_LIMIT, BYTES);
    if (likely(length < SHORT_MOVE))
        move_short((u8 *)to, (const u8 *)from, length + 1);
    else
        __builtin_memcpy(to, from, length + 1);
    return to + length;
}

NOINLINE char *__vector_strchrnul(const char *text, u8 byte) {
    return (char *)text + find_byte((const u8 *)text, byte, NO_LIMIT, STRING);
}

static NOINLINE void *find_in_long(const void *bytes, u8 byte, size_t size) {
    size_t at = size ? find_byte(bytes, byte, size, BYTES) : 0;
    return at < size ? (u8 *)bytes + at : NULL;
}

void *__vector_memchr(const void *bytes, u8 byte, size_t size) {
    if (unlikely(!is_one_vector(size) || !vector_fits_page(bytes))) return find_in_long(bytes, byte, size);
    u8 *at = (u8 *)bytes + first_or_last(mark_byte(bytes, byte, BYTES), size);
    return *at == byte ? at : NULL;
}

INLINE u64 mark_difference(const u8 *a, const u8 *b, enum operand kind) {
    return kind == STRING ? __sys_mark_unequal_or_zero(a, b) : __sys_mark_unequal(a, b);
}

INLINE bool group_differs(const u8 *a, const u8 *b, enum operand kind) {
    return kind == STRING ? __sys_group_unequal_or_zero(a, b) : __sys_group_unequal(a, b);
}

/* The index of the first difference, or at least `size`. It goes up to the nearer end of a page at a time. */
INLINE size_t find_difference(const u8 *a, const u8 *b, size_t size, enum operand kind) {
    size_t at = 0;
    u64 marks;
    if (likely(size && vector_fits_page(a) && vector_fits_page(b))) {
        marks = mark_difference(a, b, kind);
        if (likely(marks)) return first_bit(marks);
        at = VECTOR - past_boundary(a, VECTOR);
    }
    while (is_within(at, size)) {
        size_t end = at + MIN(rest_of_page(a + at), rest_of_page(b + at));
        if (end < VECTOR) {
            for (; at < end; at++)
                if (a[at] != b[at] || (kind == STRING && !a[at])) return at;
            continue;
        }
        size_t stop = MIN(end, size);
        while (at + GROUP <= stop && !group_differs(a + at, b + at, kind)) at += GROUP;
        for (; at < stop; at += VECTOR) {
            at = MIN(at, end - VECTOR); /* The last vector overlaps the one before it. */
            if ((marks = mark_difference(a + at, b + at, kind))) return at + first_bit(marks);
        }
    }
    return size;
}

INLINE int compare(const u8 *a, const u8 *b, size_t size, enum operand kind) {
    size_t at = find_difference(a, b, size, kind);
    return is_within(at, size) ? a[at] - b[at] : 0;
}

static NOINLINE int compare_long_bytes(const u8 *a, const u8 *b, size_t size) { return compare(a, b, size, BYTES); }
static NOINLINE int compare_long_strings(const u8 *a, const u8 *b, size_t size) { return compare(a, b, size, STRING); }

/* With the long case apart, the short one needs no frame. */
INLINE int compare_bounded(const u8 *a, const u8 *b, size_t size, enum operand kind) {
    if (unlikely(!is_one_vector(size) || !vector_fits_page(a) || !vector_fits_page(b)))
        return kind == STRING ? compare_long_strings(a, b, size) : compare_long_bytes(a, b, size);
    size_t at = first_or_last(mark_difference(a, b, kind), size);
    return a[at] - b[at];
}

int __vector_memcmp(const u8 *a, const u8 *b, size_t size) { return compare_bounded(a, b, size, BYTES); }
NOINLINE int __vector_strncmp(const u8 *a, const u8 *b, size_t limit) { return compare_bounded(a, b, limit, STRING); }
NOINLINE int __vector_strcmp(const u8 *a, const u8 *b) { return compare(a, b, NO_LIMIT, STRING); }

NOINLINE size_t __vector_trim(const u8 *bytes, u8 byte, size_t size) {
    for (; size >= VECTOR; size -= VECTOR) {
        u64 marks = __sys_mark_equal(bytes + size - VECTOR, byte);
        if (marks) return size - VECTOR + (64 - __builtin_clzll(marks));
    }
    return size;
}

/* The middle byte is looked at only where the two ends match. */
INLINE u64 mark_candidates(const u8 *at, u8 first, u8 middle, u8 last, size_t distance) {
    u64 marks = __sys_mark_equal(at, first) & __sys_mark_equal(at + distance, last);
    return likely(!marks) ? 0 : marks & __sys_mark_equal(at + distance / 2, middle);
}

NOINLINE size_t __vector_skip_to_candidate(const u8 *bytes, size_t places, const u8 *needle, size_t length) {
    const u8 *at = bytes, *final = bytes + places - VECTOR;
    size_t distance = length - 1;
    u8 first = needle[0], middle = needle[distance / 2], last = needle[distance];
    u64 marks = mark_candidates(at, first, middle, last, distance);
    if (marks) return first_bit(marks);
    for (at += VECTOR - past_boundary(at, VECTOR); at < final; at += VECTOR)
        if ((marks = mark_candidates(at, first, middle, last, distance))) return at - bytes + first_bit(marks);
    marks = mark_candidates(final, first, middle, last, distance);
    return marks ? final - bytes + first_bit(marks) : places - 1;
}

NOINLINE int __vector_short_strcspn(const char *text, const char *stops) {
    if (!vector_fits_page(text)) return -1;
    u64 marks = __sys_mark_equal(text, 0);
    for (; *stops; stops++) marks |= __sys_mark_equal(text, *stops);
    return marks ? (int)first_bit(marks) : -1;
}
