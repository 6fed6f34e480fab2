/* Streams over memory: fmemopen and open_memstream. */
#include "stdio/stream.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

struct memory {
    char *bytes;
    size_t position, length, capacity;
    bool owns_bytes;
    char **published_bytes; /* set if the stream grows */
    size_t *published_length;
};

static void publish(struct memory *memory) {
    if (!memory->published_bytes) return;
    *memory->published_bytes = memory->bytes;
    *memory->published_length = MIN(memory->position, memory->length);
}

static i64 read_memory(FILE *stream, void *to, size_t size) {
    struct memory *memory = stream->cookie;
    if (memory->position >= memory->length) return 0;
    size = MIN(size, memory->length - memory->position);
    memcpy(to, memory->bytes + memory->position, size);
    memory->position += size;
    return size;
}

static i64 write_memory(FILE *stream, const void *from, size_t size) {
    struct memory *memory = stream->cookie;
    if (stream->flags & APPENDS) memory->position = memory->length;
    if (memory->published_bytes && memory->position + size >= memory->capacity) {
        size_t capacity = MAX(memory->position + size + 1, 2 * memory->capacity);
        char *bytes = realloc(memory->bytes, capacity);
        if (!bytes) return -ENOMEM;
        memory->bytes = bytes;
        memory->capacity = capacity;
    }
    if (memory->position > memory->length) memset(memory->bytes + memory->length, 0, memory->position - memory->length);
    size = MIN(size, memory->capacity - memory->position);
    memcpy(memory->bytes + memory->position, from, size);
    memory->position += size;
    memory->length = MAX(memory->length, memory->position);
    if (memory->length < memory->capacity) memory->bytes[memory->length] = 0;
    publish(memory);
    return size;
}

static i64 seek_memory(FILE *stream, i64 offset, int whence) {
    struct memory *memory = stream->cookie;
    offset += whence == SEEK_CUR ? memory->position : whence == SEEK_END ? memory->length : 0;
    if (offset < 0 || (u64)offset > (memory->published_bytes ? __PTRDIFF_MAX__ : memory->capacity)) return -EINVAL;
    memory->position = offset;
    publish(memory);
    return offset;
}

static int close_memory(FILE *stream) {
    struct memory *memory = stream->cookie;
    if (memory->owns_bytes) free(memory->bytes);
    free(memory);
    return 0;
}

static FILE *open_memory(struct memory initial, int flags) {
    static const struct device device = {read_memory, write_memory, seek_memory, close_memory};
    struct memory *memory = initial.bytes ? malloc(sizeof *memory) : NULL;
    FILE *stream = memory ? __new_stream(-1, flags, &device, memory) : NULL;
    if (stream) {
        *memory = initial;
        publish(memory);
        return stream;
    }
    if (initial.owns_bytes || initial.published_bytes) free(initial.bytes);
    free(memory);
    return NULL;
}

FILE *fmemopen(void *bytes, size_t size, const char *mode) {
    int flags = __parse_open_mode(mode);
    if (flags < 0) return NULL;
    struct memory memory = {bytes ? bytes : calloc(size, 1), .length = size, .capacity = size, .owns_bytes = !bytes};
    if (flags & O_TRUNC) {
        memory.length = 0;
        if (bytes && size) memory.bytes[0] = 0;
    }
    if (flags & O_APPEND) memory.position = memory.length = bytes ? __bounded_length(bytes, size) : 0;
    return open_memory(memory, flags);
}

FILE *open_memstream(char **bytes, size_t *length) {
    struct memory memory = {calloc(1, 1), .capacity = 1, .published_bytes = bytes, .published_length = length};
    return open_memory(memory, O_WRONLY);
}
