/* Streams. The buffer holds either bytes read ahead or bytes to be written, never both. */
#ifndef ANYCC_STREAM_H
#define ANYCC_STREAM_H

#include "sys/sys.h"
#include <stdio.h>

/* What lies under a stream. Results are as in the system layer. */
struct device {
    i64 (*read)(FILE *, void *, size_t);
    i64 (*write)(FILE *, const void *, size_t);
    i64 (*seek)(FILE *, i64, int);
    int (*close)(FILE *);
};

enum {
    CAN_READ = 1,
    CAN_WRITE = 2,
    APPENDS = 4,
    AT_END = 8,
    FAILED = 16,
    OWNS_BUFFER = 32,
    IS_STANDARD = 64,
    IS_WRITING = 128,
};

/* A fourth value for `buffering`: by lines if it is a terminal, else in full. */
#define BUFFERING_UNDECIDED 3

/* Room for ungetc before the bytes that were read. */
#define PUSHBACK 8

struct __anycc_file {
    u8 *read_at, *read_end;   /* equal unless reading */
    u8 *write_at, *write_end; /* putc may fill this without a check; so it is empty unless fully buffered */
    u8 *buffer;
    size_t capacity;
    int flags, buffering, orientation, fd;
    const struct device *device; /* NULL for a descriptor */
    void *cookie;
    int lock, lock_depth;
    void *lock_owner;
    FILE *previous, *next;
    u8 small_buffer[PUSHBACK + 1];
};

void __lock_stream(FILE *stream);
void __unlock_stream(FILE *stream);

INLINE void lock_stream(FILE *stream) {
    if (__builtin_anycc_threaded()) __lock_stream(stream);
}

INLINE void unlock_stream(FILE *stream) {
    if (__builtin_anycc_threaded()) __unlock_stream(stream);
}

FILE *__new_stream(int fd, int open_flags, const struct device *device, void *cookie);
int __parse_open_mode(const char *mode); /* flags for open, or -1 */

/* The caller of these holds the stream's lock. */
int __flush_output(FILE *stream);
int __drop_input(FILE *stream);
bool __refill(FILE *stream);
int __read_byte_slowly(FILE *stream);
int __unread_byte(int byte, FILE *stream);
size_t __write_bytes(FILE *stream, const void *bytes, size_t size);
void __allocate_buffer(FILE *stream);
void __flush_all(void);

INLINE int read_byte(FILE *stream) {
    return likely(stream->read_at != stream->read_end) ? *stream->read_at++ : __read_byte_slowly(stream);
}

INLINE int mark_failed(FILE *stream, int error) {
    stream->flags |= FAILED;
    return fail(error);
}

#endif
