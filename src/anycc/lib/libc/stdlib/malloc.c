/* The heap.
 *
 * A small block lies in a span: 64 KB from the system, cut into blocks of one size class. A span goes back to the
 * system once it is empty and enough others are spare. A large block is an allocation of its own. The 8 bytes before
 * a block give its class and lead to its span or allocation.
 *
 * With threads, each keeps some free blocks of each class, and takes the heap's lock only to trade a batch. */
#include "sys/sys.h"
#include <malloc.h>
#include <string.h>

#define ALIGNMENT 16
#define SPAN_SIZE (64 * 1024)
#define MIN_SPARE_SPANS 16
#define BYTES_TO_CUT 4096

/* With their tags, blocks take every multiple of 16 bytes up to 1 KB, then eight sizes for each doubling. */
#define FINE_CLASSES 64
#define CLASSES (FINE_CLASSES + 3 * 8)
#define FINE_LIMIT (FINE_CLASSES * ALIGNMENT - sizeof(struct tag))
#define SMALL_LIMIT (8192 - sizeof(struct tag))
#define LARGE CLASSES

struct tag {
    u32 offset; /* from the start of the span or allocation to the block */
    u32 class;
};

struct large_header {
    u64 size;
    struct tag tag;
};

struct block {
    struct block *next;
};

struct span {
    struct block *free;
    u32 used;
    bool is_full; /* and so in no list */
    u32 class;
    u32 uncut; /* the offset of the first block that has never been handed out */
    struct span *previous, *next;
};

struct cache {
    struct block *first;
    u32 count;
};

static struct span *spans_with_room[CLASSES];
static struct span *spare_spans;
static size_t spare_count, live_count;
static int heap_lock;
static _Thread_local struct cache caches[FINE_CLASSES];

INLINE struct tag *tag_of(void *block) { return (struct tag *)block - 1; }
INLINE struct large_header *header_of(void *block) { return (struct large_header *)block - 1; }
INLINE void *origin_of(void *block) { return (char *)block - tag_of(block)->offset; }
INLINE size_t fine_class(size_t size) { return (size + sizeof(struct tag) - 1) / ALIGNMENT; }
INLINE size_t padding_at(const char *address, size_t alignment) { return -(size_t)address & (alignment - 1); }

static u32 coarse_class(size_t size) {
    u32 last = size + sizeof(struct tag) - 1;
    u32 power = 31 - __builtin_clz(last);
    return FINE_CLASSES + (power - 10) * 8 + (last >> (power - 3) & 7);
}

INLINE u32 stride_of(u32 class) {
    if (class < FINE_CLASSES) return (class + 1) * ALIGNMENT;
    return (9 + class % 8) << (7 + (class - FINE_CLASSES) / 8);
}

INLINE size_t usable_size(void *block) {
    u32 class = tag_of(block)->class;
    return class == LARGE ? (size_t)header_of(block)->size : stride_of(class) - sizeof(struct tag);
}

/* Spans */

static void unlink_span(struct span *span) {
    if (span->next) span->next->previous = span->previous;
    if (span->previous)
        span->previous->next = span->next;
    else
        spans_with_room[span->class] = span->next;
}

/* The first span keeps its place, so that it fills up before another starts to. */
static void link_span(struct span *span) {
    struct span **link = &spans_with_room[span->class];
    span->previous = *link;
    if (*link) link = &(*link)->next;
    span->next = *link;
    if (span->next) span->next->previous = span;
    *link = span;
}

static struct span *add_span(u32 class) {
    struct span *span = spare_spans;
    if (span) {
        spare_spans = span->next;
        spare_count--;
    } else if (!(span = __sys_allocate(SPAN_SIZE, false))) {
        return NULL;
    }
    live_count++;
    u32 first = sizeof(struct span) + sizeof(struct tag);
    *span = (struct span){.class = class, .uncut = first + padding_at((char *)span + first, ALIGNMENT)};
    link_span(span);
    return span;
}

/* Cuts about a page's worth of new blocks, so that memory is touched only as it is needed. */
static void cut_blocks(struct span *span) {
    u32 class = span->class, stride = stride_of(class), offset = span->uncut;
    u32 end = MIN(offset + BYTES_TO_CUT, SPAN_SIZE - stride);
    struct block **link = &span->free;
    for (; offset <= end; offset += stride) {
        struct block *block = (struct block *)((char *)span + offset);
        tag_of(block)->offset = offset;
        tag_of(block)->class = class;
        *link = block;
        link = &block->next;
    }
    *link = NULL;
    span->uncut = offset;
}

INLINE void *pop_block(struct span *span) {
    struct block *block = span->free;
    span->free = block->next;
    span->used++;
    return block;
}

static NOINLINE void *take_from_next_span(u32 class) {
    for (;;) {
        struct span *span = spans_with_room[class];
        if (!span && !(span = add_span(class))) return fail_null(ENOMEM);
        if (!span->free) cut_blocks(span);
        if (span->free) return pop_block(span);
        unlink_span(span);
        span->is_full = true;
    }
}

INLINE void *take_block(size_t class) {
    struct span *span = spans_with_room[class];
    return likely(span && span->free) ? pop_block(span) : take_from_next_span(class);
}

/* A heap that halves and doubles, as a garbage-collected one does, finds its spans among the spare ones. */
static NOINLINE void refile_span(struct span *span) {
    if (span->is_full) {
        span->is_full = false;
        link_span(span);
    } else if (span->previous) {
        unlink_span(span);
        live_count--;
        span->next = spare_spans;
        spare_spans = span;
        for (spare_count++; spare_count > MAX(live_count, MIN_SPARE_SPANS); spare_count--) {
            span = spare_spans;
            spare_spans = span->next;
            __sys_free(span);
        }
    }
}

INLINE void return_block(struct block *block) {
    struct span *span = origin_of(block);
    block->next = span->free;
    span->free = block;
    if (unlikely(--span->used == 0 ? span->previous != NULL : span->is_full)) refile_span(span);
}

/* Threads' caches */

#define BATCH 16

static NOINLINE void *refill_cache(u32 class) {
    struct cache *cache = &caches[class];
    lock(&heap_lock);
    void *result = take_block(class);
    struct span *span = spans_with_room[class];
    for (; result && span->free && cache->count < BATCH; cache->count++) {
        struct block *block = pop_block(span);
        block->next = cache->first;
        cache->first = block;
    }
    unlock(&heap_lock);
    return result;
}

static NOINLINE void drain_cache(struct cache *cache, u32 keep) {
    lock(&heap_lock);
    for (; cache->count > keep; cache->count--) {
        struct block *block = cache->first;
        cache->first = block->next;
        return_block(block);
    }
    unlock(&heap_lock);
}

void __release_thread_cache(void) {
    for (int class = 0; class < FINE_CLASSES; class++)
        if (caches[class].count) drain_cache(&caches[class], 0);
}

/* Large blocks */

static void *place_large(char *origin, size_t offset, size_t size) {
    char *block = origin + offset;
    *header_of(block) = (struct large_header){size, {offset, LARGE}};
    return block;
}

static size_t large_offset(char *origin, size_t alignment) {
    return sizeof(struct large_header) + padding_at(origin + sizeof(struct large_header), alignment);
}

static NOINLINE void *allocate_large(size_t size, size_t alignment, bool zeroed) {
    if (alignment > 1u << 30 || size > __PTRDIFF_MAX__ - 2 * alignment) return fail_null(ENOMEM);
    char *origin = __sys_allocate(size + sizeof(struct large_header) + alignment, zeroed);
    return origin ? place_large(origin, large_offset(origin, alignment), size) : fail_null(ENOMEM);
}

static void *resize_large(void *block, size_t size) {
    size_t old_offset = tag_of(block)->offset, kept = MIN(size, usable_size(block));
    if (size > __PTRDIFF_MAX__ - old_offset - ALIGNMENT) return fail_null(ENOMEM);
    char *origin = __sys_reallocate(origin_of(block), size + old_offset + ALIGNMENT);
    if (!origin) return fail_null(ENOMEM);
    size_t offset = large_offset(origin, ALIGNMENT);
    if (offset != old_offset) memmove(origin + offset, origin + old_offset, kept);
    return place_large(origin, offset, size);
}

static NOINLINE void *allocate_coarse(size_t size) {
    if (size > SMALL_LIMIT) return allocate_large(size, ALIGNMENT, false);
    lock(&heap_lock);
    void *block = take_block(coarse_class(size));
    unlock(&heap_lock);
    return block;
}

static NOINLINE void release_coarse(void *block) {
    if (tag_of(block)->class == LARGE) {
        __sys_free(origin_of(block));
        return;
    }
    lock(&heap_lock);
    return_block(block);
    unlock(&heap_lock);
}

/* The interface */

INLINE void *allocate(size_t size) {
    if (unlikely(size > FINE_LIMIT)) return allocate_coarse(size);
    size_t class = fine_class(size);
    if (!__builtin_anycc_threaded()) return take_block(class);
    struct cache *cache = &caches[class];
    struct block *block = cache->first;
    if (unlikely(!block)) return refill_cache(class);
    cache->first = block->next;
    cache->count--;
    return block;
}

INLINE void release(struct block *block) {
    u32 class = tag_of(block)->class;
    if (unlikely(class >= FINE_CLASSES)) {
        release_coarse(block);
    } else if (!__builtin_anycc_threaded()) {
        return_block(block);
    } else {
        struct cache *cache = &caches[class];
        block->next = cache->first;
        cache->first = block;
        if (unlikely(++cache->count > 3 * BATCH)) drain_cache(cache, BATCH);
    }
}

void *malloc(size_t size) { return allocate(size); }

void free(void *block) {
    if (block) release(block);
}

void *calloc(size_t count, size_t each) {
    size_t size;
    if (__builtin_mul_overflow(count, each, &size)) return fail_null(ENOMEM);
    if (size > SMALL_LIMIT) return allocate_large(size, ALIGNMENT, true);
    void *block = allocate(size);
    return block ? memset(block, 0, size) : NULL;
}

static NOINLINE void *resize(void *block, size_t size) {
    if (size == 0) {
        free(block);
        return NULL;
    }
    size_t room = usable_size(block);
    if (size <= room && size + ALIGNMENT > room / 2) return block;
    if (size > SMALL_LIMIT && tag_of(block)->class == LARGE) return resize_large(block, size);
    void *moved = malloc(size);
    if (!moved) return size <= room ? block : NULL;
    memcpy(moved, block, MIN(size, room));
    free(block);
    return moved;
}

void *realloc(void *block, size_t size) { return block ? resize(block, size) : allocate(size); }

void *reallocarray(void *block, size_t count, size_t each) {
    size_t size;
    return __builtin_mul_overflow(count, each, &size) ? fail_null(ENOMEM) : realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    if (alignment == 0 || alignment & (alignment - 1)) return fail_null(EINVAL);
    return alignment <= ALIGNMENT ? malloc(size) : allocate_large(size, alignment, false);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
    if (alignment < sizeof(void *)) return EINVAL;
    void *block = aligned_alloc(alignment, size);
    if (!block) return errno;
    *result = block;
    return 0;
}

void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
size_t malloc_usable_size(void *block) { return block ? usable_size(block) : 0; }
void free_sized(void *block, size_t size) { free(block); }
void free_aligned_sized(void *block, size_t alignment, size_t size) { free(block); }
size_t memalignment(const void *address) { return (size_t)address & -(size_t)address; }
