/* Writing to streams. */
#include "stdio/stream.h"
#include <string.h>

static size_t write_device(FILE *stream, const u8 *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        i64 count = stream->device ? stream->device->write(stream, bytes + done, size - done)
                                   : __sys_write(stream->fd, bytes + done, size - done, AT_POSITION);
        if (count <= 0) {
            mark_failed(stream, count ? (int)-count : ENOSPC);
            break;
        }
        done += count;
    }
    return done;
}

int __flush_output(FILE *stream) {
    if (!(stream->flags & IS_WRITING)) return 0;
    size_t size = stream->write_at - stream->buffer;
    stream->write_at = stream->buffer;
    return write_device(stream, stream->buffer, size) == size ? 0 : EOF;
}

static bool start_writing(FILE *stream) {
    if (!(stream->flags & CAN_WRITE)) return !mark_failed(stream, EBADF);
    if (stream->read_at != stream->read_end) __drop_input(stream);
    if (stream->buffering == BUFFERING_UNDECIDED) stream->buffering = __sys_is_terminal(stream->fd) ? _IOLBF : _IOFBF;
    if (!stream->buffer) __allocate_buffer(stream);
    stream->read_at = stream->read_end = NULL;
    stream->write_at = stream->buffer;
    stream->write_end = stream->buffer + (stream->buffering == _IOFBF ? stream->capacity : 0);
    stream->flags |= IS_WRITING;
    __flush_at_exit = __flush_all;
    __finish_at_unload();
    return true;
}

static NOINLINE size_t write_slowly(FILE *stream, const u8 *bytes, size_t size) {
    if (!(stream->flags & IS_WRITING) && !start_writing(stream)) return 0;
    if (stream->buffering == _IONBF) return write_device(stream, bytes, size);
    if (size > (size_t)(stream->buffer + stream->capacity - stream->write_at)) {
        if (__flush_output(stream) != 0) return 0;
        if (size >= stream->capacity / 2) return write_device(stream, bytes, size);
    }
    memcpy(stream->write_at, bytes, size);
    stream->write_at += size;
    if (stream->buffering == _IOLBF && memchr(bytes, '\n', size) && __flush_output(stream) != 0) return 0;
    return size;
}

size_t __write_bytes(FILE *stream, const void *bytes, size_t size) {
    if (unlikely((ptrdiff_t)size >= stream->write_end - stream->write_at)) return write_slowly(stream, bytes, size);
    memcpy(stream->write_at, bytes, size);
    stream->write_at += size;
    return size;
}

static NOINLINE int write_byte_slowly(u8 byte, FILE *stream) { return write_slowly(stream, &byte, 1) ? byte : EOF; }

INLINE int write_byte(int byte, FILE *stream) {
    if (unlikely(stream->write_at >= stream->write_end)) return write_byte_slowly(byte, stream);
    return *stream->write_at++ = byte;
}

int fputc(int byte, FILE *stream) {
    lock_stream(stream);
    byte = write_byte(byte, stream);
    unlock_stream(stream);
    return byte;
}

int putc(int byte, FILE *stream) { return fputc(byte, stream); }
int putchar(int byte) { return fputc(byte, stdout); }
int putc_unlocked(int byte, FILE *stream) { return write_byte(byte, stream); }
int putchar_unlocked(int byte) { return write_byte(byte, stdout); }

size_t fwrite(const void *bytes, size_t each, size_t count, FILE *stream) {
    size_t size = each * count;
    if (size == 0) return 0;
    lock_stream(stream);
    size_t written = __write_bytes(stream, bytes, size);
    unlock_stream(stream);
    return written == size ? count : written / each;
}

int fputs(const char *text, FILE *stream) {
    size_t length = strlen(text);
    return fwrite(text, 1, length, stream) == length ? 1 : EOF;
}

int puts(const char *text) {
    FILE *stream = stdout;
    size_t length = strlen(text);
    lock_stream(stream);
    bool written = __write_bytes(stream, text, length) == length && write_byte('\n', stream) != EOF;
    unlock_stream(stream);
    return written ? (int)MIN(length + 1, __INT_MAX__) : EOF;
}
