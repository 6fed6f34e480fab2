/* Reading from streams. */
#include "stdio/stream.h"
#include <stdlib.h>
#include <string.h>

/* After a seek the next one may follow soon, so the first read asks for less than the buffer holds. */
#define FIRST_READ_SIZE 4096

static bool start_reading(FILE *stream) {
    if (!(stream->flags & CAN_READ)) return !mark_failed(stream, EBADF);
    if (stream->flags & IS_WRITING) {
        if (__flush_output(stream) != 0) return false;
        stream->write_at = stream->write_end = NULL;
        stream->flags &= ~IS_WRITING;
    }
    if (!stream->buffer) __allocate_buffer(stream);
    return true;
}

static size_t read_device(FILE *stream, void *to, size_t size) {
    if (stream->flags & AT_END) return 0;
    /* A prompt must show before the program waits for its answer. */
    if (stream->fd == 0 && stdout->buffering == _IOLBF) fflush(stdout);
    i64 count = stream->device ? stream->device->read(stream, to, size) : __sys_read(stream->fd, to, size, AT_POSITION);
    if (count == 0) stream->flags |= AT_END;
    if (count < 0) mark_failed(stream, (int)-count);
    return MAX(count, 0);
}

NOINLINE bool __refill(FILE *stream) {
    if (!start_reading(stream)) return false;
    size_t size = stream->capacity - PUSHBACK;
    if (!stream->read_end) size = MIN(size, FIRST_READ_SIZE);
    stream->read_at = stream->buffer + PUSHBACK;
    stream->read_end = stream->read_at + read_device(stream, stream->read_at, size);
    return stream->read_at != stream->read_end;
}

NOINLINE int __read_byte_slowly(FILE *stream) { return __refill(stream) ? *stream->read_at++ : EOF; }

int __unread_byte(int byte, FILE *stream) {
    if (byte == EOF) return EOF;
    if (!stream->read_at) {
        if (!start_reading(stream)) return EOF;
        stream->read_at = stream->read_end = stream->buffer + PUSHBACK;
    }
    if (stream->read_at == stream->buffer) return EOF;
    stream->flags &= ~AT_END;
    return *--stream->read_at = byte;
}

int fgetc(FILE *stream) {
    lock_stream(stream);
    int byte = read_byte(stream);
    unlock_stream(stream);
    return byte;
}

int ungetc(int byte, FILE *stream) {
    lock_stream(stream);
    byte = __unread_byte(byte, stream);
    unlock_stream(stream);
    return byte;
}

int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }
int getc_unlocked(FILE *stream) { return read_byte(stream); }
int getchar_unlocked(void) { return read_byte(stdin); }

static NOINLINE size_t read_bytes(FILE *stream, u8 *to, size_t size) {
    size_t done = 0;
    while (done < size) {
        size_t count = MIN(size - done, (size_t)(stream->read_end - stream->read_at));
        if (count) {
            memcpy(to + done, stream->read_at, count);
            stream->read_at += count;
        } else if (!start_reading(stream)) {
            break;
        } else if (size - done >= stream->capacity - PUSHBACK) {
            if (!(count = read_device(stream, to + done, size - done))) break;
        } else if (!__refill(stream)) {
            break;
        }
        done += count;
    }
    return done;
}

size_t fread(void *to, size_t each, size_t count, FILE *stream) {
    size_t size = each * count;
    if (size == 0) return 0;
    lock_stream(stream);
    if (likely(size <= (size_t)(stream->read_end - stream->read_at))) {
        memcpy(to, stream->read_at, size);
        stream->read_at += size;
    } else {
        count = read_bytes(stream, to, size) / each;
    }
    unlock_stream(stream);
    return count;
}

/* Copies up to `limit` bytes, and stops after a delimiter. */
static size_t read_through(FILE *stream, int delimiter, char *to, size_t limit) {
    size_t done = 0;
    while (done < limit && (stream->read_at != stream->read_end || __refill(stream))) {
        size_t count = MIN(limit - done, (size_t)(stream->read_end - stream->read_at));
        const u8 *found = memchr(stream->read_at, delimiter, count);
        if (found) count = found + 1 - stream->read_at;
        memcpy(to + done, stream->read_at, count);
        stream->read_at += count;
        done += count;
        if (found) break;
    }
    return done;
}

char *fgets(char *line, int size, FILE *stream) {
    if (size <= 0) return NULL;
    lock_stream(stream);
    size_t length = read_through(stream, '\n', line, size - 1);
    unlock_stream(stream);
    if (length == 0 && size > 1) return NULL;
    line[length] = 0;
    return line;
}

static ssize_t read_delimited(char **line, size_t *capacity, int delimiter, FILE *stream) {
    if (!*line) *capacity = 0;
    for (size_t length = 0;;) {
        if (length + 1 >= *capacity) {
            size_t larger = MAX(2 * *capacity, 120);
            char *moved = realloc(*line, larger);
            if (!moved) return mark_failed(stream, ENOMEM);
            *line = moved;
            *capacity = larger;
        }
        length += read_through(stream, delimiter, *line + length, *capacity - 1 - length);
        (*line)[length] = 0;
        if (length == 0) return -1;
        if (length + 1 < *capacity || (*line)[length - 1] == (char)delimiter) return length;
    }
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    if (!line || !capacity) return fail(EINVAL);
    lock_stream(stream);
    ssize_t length = read_delimited(line, capacity, delimiter, stream);
    unlock_stream(stream);
    return length;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) { return getdelim(line, capacity, '\n', stream); }
