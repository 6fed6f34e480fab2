/* qsort and bsearch. The sort is a merge sort: it calls the comparison least often, and keeps equal elements in
 * order, as programs written against glibc have come to expect. */
#include "internal.h"
#include <stdlib.h>
#include <string.h>

/* Larger elements are sorted through pointers, and then moved once. */
#define DIRECT_LIMIT 32

struct sort {
    size_t size;
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *);
    void *context;
    bool is_indirect;
    char *scratch; /* room for all the elements */
};

INLINE int compare(const struct sort *sort, const void *a, const void *b) {
    return sort->compare ? sort->compare(a, b) : sort->compare_with(a, b, sort->context);
}

/* Merges the sorted runs [start, middle) and [middle, end). Both compared elements are in the array [C17 7.22.5].
 * Which run comes next is unpredictable, so the loop chooses by arithmetic and not by a branch. */
INLINE void merge(const struct sort *sort, char *start, char *middle, char *end, size_t size, bool is_plain) {
    int (*plain)(const void *, const void *) = sort->compare;
    char *left = start, *right = middle, *out = sort->scratch;
    do {
        int order = is_plain            ? plain(left, right)
                    : sort->is_indirect ? compare(sort, *(void **)left, *(void **)right)
                                        : compare(sort, left, right);
        size_t from_right = -(size_t)(order > 0);
        __builtin_memcpy(out, left + ((right - left) & from_right), size);
        out += size;
        right += size & from_right;
        left += size & ~from_right;
    } while (left < middle && right < end);

    /* What is left of the right run is in place already. */
    while (left < middle) {
        middle -= size;
        right -= size;
        __builtin_memcpy(right, middle, size);
    }
    size_t merged = out - sort->scratch;
    if (merged > 4 * size) {
        memcpy(start, sort->scratch, merged);
        return;
    }
    for (size_t at = 0; at < merged; at += size) __builtin_memcpy(start + at, sort->scratch + at, size);
}

#define DEFINE_MERGE_SORT(name, size, is_plain) \
    static void name(const struct sort *sort, char *start, size_t count) { \
        size_t half = count / 2; \
        if (half > 1) name(sort, start, half); \
        if (count - half > 1) name(sort, start + half * (size), count - half); \
        merge(sort, start, start + half * (size), start + count * (size), size, is_plain); \
    }

DEFINE_MERGE_SORT(sort_4_bytes, 4, true)
DEFINE_MERGE_SORT(sort_8_bytes, 8, true)
DEFINE_MERGE_SORT(sort_16_bytes, 16, true)
DEFINE_MERGE_SORT(sort_pointers, sizeof(void *), false)
DEFINE_MERGE_SORT(sort_any_size, sort->size, false)

/* `room` holds two pointers for each element, and one element. */
static void sort_indirectly(struct sort *sort, char *base, size_t count, char *room) {
    size_t size = sort->size;
    char **order = (char **)room, *spare = (char *)(order + 2 * count);
    for (size_t i = 0; i < count; i++) order[i] = base + i * size;
    sort->is_indirect = true;
    sort->scratch = (char *)(order + count);
    sort_pointers(sort, room, count);

    for (size_t first = 0; first < count; first++) {
        char *start = base + first * size, *hole = start;
        if (order[first] == start) continue;
        memcpy(spare, start, size);
        for (size_t i = first;; i = (hole - base) / size) {
            char *source = order[i];
            order[i] = hole;
            memcpy(hole, source == start ? spare : source, size);
            if (source == start) break;
            hole = source;
        }
    }
}

static void swap(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

static void sift_down(const struct sort *sort, char *base, size_t parent, size_t count) {
    size_t size = sort->size;
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && compare(sort, base + child * size, base + (child + 1) * size) < 0) child++;
        if (compare(sort, base + parent * size, base + child * size) >= 0) return;
        swap(base + parent * size, base + child * size, size);
    }
}

/* For when memory has run out. */
static NOINLINE void heap_sort(const struct sort *sort, char *base, size_t count) {
    for (size_t parent = count / 2; parent--;) sift_down(sort, base, parent, count);
    while (--count) {
        swap(base, base + count * sort->size, sort->size);
        sift_down(sort, base, 0, count);
    }
}

static void run_sort(struct sort *sort, char *base, size_t count) {
    size_t size = sort->size;
    if (count < 2 || size == 0) return;
    void *local[64];
    size_t needed = size > DIRECT_LIMIT ? 2 * count * sizeof(void *) + size : count * size;
    char *room = sort->scratch = needed <= sizeof local ? (char *)local : malloc(needed);
    if (!room)
        heap_sort(sort, base, count);
    else if (size > DIRECT_LIMIT)
        sort_indirectly(sort, base, count, room);
    else if (size == 4 && sort->compare)
        sort_4_bytes(sort, base, count);
    else if (size == 8 && sort->compare)
        sort_8_bytes(sort, base, count);
    else if (size == 16 && sort->compare)
        sort_16_bytes(sort, base, count);
    else
        sort_any_size(sort, base, count);
    if (room != (char *)local) free(room);
}

void qsort(void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    run_sort(&(struct sort){.size = size, .compare = order}, base, count);
}

void qsort_r(void *base, size_t count, size_t size, int (*order)(const void *, const void *, void *), void *context) {
    run_sort(&(struct sort){.size = size, .compare_with = order, .context = context}, base, count);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, int (*order)(const void *, const void *)) {
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        char *element = (char *)base + middle * size;
        int side = order(key, element);
        if (side == 0) return element;
        if (side < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
