/* Finding bytes, sets of bytes and strings in strings. */
#include "string/word.h"
#include <string.h>

static NOINLINE char *find_by_words(const char *text, u8 byte) {
    u64 pattern = repeat_byte(byte);
    size_t skipped = (size_t)text % WORD;
    const char *at = text - skipped;
    u64 before = (1ULL << skipped * 8) - 1, word = load_word(at);
    u64 marks = zero_bytes(word | before) | zero_bytes((word ^ pattern) | before);
    while (!marks) {
        at += WORD;
        if (use_vectors()) return __vector_strchrnul(at, byte);
        word = load_word(at);
        marks = zero_bytes(word) | zero_bytes(word ^ pattern);
    }
    return (char *)at + first_marked(marks);
}

char *__find_byte_or_end(const char *text, int byte) {
    return vectors_are_on() ? __vector_strchrnul(text, byte) : find_by_words(text, byte);
}

char *strchr(const char *text, int byte) {
    char *found = __find_byte_or_end(text, byte);
    return *found == (char)byte ? found : NULL;
}

char *strrchr(const char *text, int byte) { return __find_last_byte(text, byte, strlen(text) + 1); }
char *strchrnul(const char *text, int byte) { return __find_byte_or_end(text, byte); }
char *index(const char *text, int byte) { return strchr(text, byte); }
char *rindex(const char *text, int byte) { return strrchr(text, byte); }

size_t strspn(const char *text, const char *accepted) {
    bool is_accepted[256] = {0};
    for (; *accepted; accepted++) is_accepted[(u8)*accepted] = true;
    size_t length = 0;
    while (is_accepted[(u8)text[length]]) length++;
    return length;
}

static NOINLINE size_t find_stop_by_table(const char *text, const char *stops) {
    bool is_stop[256] = {true};
    for (; *stops; stops++) is_stop[(u8)*stops] = true;
    size_t length = 0;
    while (!is_stop[(u8)text[length]]) length++;
    return length;
}

size_t strcspn(const char *text, const char *stops) {
    if (!stops[0] || !stops[1]) return __find_byte_or_end(text, stops[0]) - text;
    int length = use_vectors() ? __vector_short_strcspn(text, stops) : -1;
    return length >= 0 ? (size_t)length : find_stop_by_table(text, stops);
}

char *strpbrk(const char *text, const char *stops) {
    text += strcspn(text, stops);
    return *text ? (char *)text : NULL;
}

static char *next_token(char *text, const char *separators, char **rest) {
    if (!text && !(text = *rest)) return NULL;
    text += strspn(text, separators);
    char *end = text + strcspn(text, separators);
    *rest = *end ? end + 1 : end;
    *end = 0;
    return end == text ? NULL : text;
}

char *strtok(char *text, const char *separators) {
    static _Thread_local char *rest;
    return next_token(text, separators, &rest);
}

char *strtok_r(char *text, const char *separators, char **rest) { return next_token(text, separators, rest); }

char *strsep(char **rest, const char *separators) {
    char *text = *rest;
    if (!text) return NULL;
    char *end = text + strcspn(text, separators);
    *rest = *end ? end + 1 : NULL;
    *end = 0;
    return text;
}

/* The start of the needle's greatest suffix, in the order of bytes or in its reverse, and that suffix's period. */
static size_t greatest_suffix(const u8 *needle, size_t length, bool reversed, size_t *period) {
    size_t best = 0, rival = 1, matched = 0;
    *period = 1;
    while (rival + matched < length) {
        int ours = needle[best + matched], theirs = needle[rival + matched];
        if (ours == theirs) {
            if (++matched < *period) continue;
            rival += *period;
        } else if ((theirs < ours) != reversed) {
            rival += matched + 1;
            *period = rival - best;
        } else {
            best = rival++;
            *period = 1;
        }
        matched = 0;
    }
    return best;
}

/* Crochemore and Perrin's two-way search: linear time in constant space, whatever the input. */
static NOINLINE void *search_two_way(const u8 *haystack, size_t size, const u8 *needle, size_t length) {
    size_t period, other_period;
    size_t split = greatest_suffix(needle, length, false, &period);
    size_t other_split = greatest_suffix(needle, length, true, &other_period);
    if (other_split > split) {
        split = other_split;
        period = other_period;
    }
    bool is_periodic = memcmp(needle, needle + period, split) == 0;
    if (!is_periodic) period = MAX(split, length - split) + 1;

    for (size_t at = 0, known = 0; at + length <= size;) {
        size_t right = MAX(split, known);
        while (right < length && needle[right] == haystack[at + right]) right++;
        if (right < length) {
            at += right - split + 1;
            known = 0;
            continue;
        }
        if (known >= split || memcmp(needle + known, haystack + at + known, split - known) == 0)
            return (void *)(haystack + at);
        at += period;
        known = is_periodic ? length - period : 0;
    }
    return NULL;
}

/* Tries the places where the first and last bytes match, until too many of them prove false. */
void *__find_bytes(const void *bytes, size_t size, const void *sought, size_t length) {
    const u8 *haystack = bytes, *needle = sought;
    if (length > size) return NULL;
    if (length <= 1) return length ? memchr(haystack, needle[0], size) : (void *)haystack;
    u64 first = repeat_byte(needle[0]), last = repeat_byte(needle[length - 1]);
    size_t places = size - length + 1, wasted = 0;
    for (size_t at = 0; at < places; at++) {
        for (; at + WORD < places; at += WORD) {
            if (places - at >= LARGEST_VECTOR && use_vectors()) {
                at += __vector_skip_to_candidate(haystack + at, places - at, needle, length);
                break;
            }
            u64 marks = zero_bytes((load_word(haystack + at) ^ first) | (load_word(haystack + at + length - 1) ^ last));
            if (!marks) continue;
            at += first_marked(marks);
            break;
        }
        if (haystack[at] != needle[0]) continue;
        if (memcmp(haystack + at, needle, length) == 0) return (void *)(haystack + at);
        wasted += length;
        if (wasted / 8 > at + length) return search_two_way(haystack + at, size - at, needle, length);
    }
    return NULL;
}

void *memmem(const void *haystack, size_t size, const void *needle, size_t length) {
    return __find_bytes(haystack, size, needle, length);
}

/* The haystack is measured in growing pieces, so an early match does not pay for a long string. */
char *strstr(const char *haystack, const char *needle) {
    size_t length = strlen(needle);
    for (size_t piece = 2 * length + 512;; piece = MIN(4 * piece, 2 * length + 16384)) {
        size_t size = __bounded_length(haystack, piece);
        char *found = __find_bytes(haystack, size, needle, length);
        if (found || size < piece) return found;
        haystack += size - length;
    }
}

char *strcasestr(const char *haystack, const char *needle) {
    size_t length = strlen(needle);
    for (; __compare_folded(haystack, needle, length) != 0; haystack++)
        if (!*haystack) return NULL;
    return (char *)haystack;
}
