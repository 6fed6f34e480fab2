/* Opening, closing, buffering and positioning streams. */
#include "stdio/stream.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>

#define FILE_BUFFER_SIZE (32 * 1024 + PUSHBACK)

static u8 output_buffer[FILE_BUFFER_SIZE];

static FILE standard_streams[] = {
    {.fd = 0, .flags = IS_STANDARD | CAN_READ, .buffering = BUFFERING_UNDECIDED},
    {.fd = 1, .flags = IS_STANDARD | CAN_WRITE, .buffering = BUFFERING_UNDECIDED,
     .buffer = output_buffer, .capacity = sizeof output_buffer},
    {.fd = 2, .flags = IS_STANDARD | CAN_WRITE, .buffering = _IONBF},
};

FILE *stdin = &standard_streams[0], *stdout = &standard_streams[1], *stderr = &standard_streams[2];

static FILE *other_streams;
static int list_lock;

/* Locks */

static bool holds_lock(FILE *stream) { return stream->lock_owner == &__this_thread; }

void __lock_stream(FILE *stream) {
    if (!holds_lock(stream)) {
        lock(&stream->lock);
        stream->lock_owner = &__this_thread;
    }
    stream->lock_depth++;
}

void __unlock_stream(FILE *stream) {
    if (--stream->lock_depth) return;
    stream->lock_owner = NULL;
    unlock(&stream->lock);
}

void flockfile(FILE *stream) { lock_stream(stream); }
void funlockfile(FILE *stream) { unlock_stream(stream); }

int ftrylockfile(FILE *stream) {
    if (!__builtin_anycc_threaded()) return 0;
    if (!holds_lock(stream) && !try_lock(&stream->lock)) return -1;
    stream->lock_owner = &__this_thread;
    stream->lock_depth++;
    return 0;
}

/* Buffers */

void __allocate_buffer(FILE *stream) {
    if (stream->buffering != _IONBF && (stream->buffer = malloc(FILE_BUFFER_SIZE))) {
        stream->capacity = FILE_BUFFER_SIZE;
        stream->flags |= OWNS_BUFFER;
        return;
    }
    stream->buffering = _IONBF;
    stream->buffer = stream->small_buffer;
    stream->capacity = sizeof stream->small_buffer;
}

static void forget_buffered_bytes(FILE *stream) {
    stream->read_at = stream->read_end = stream->write_at = stream->write_end = NULL;
    stream->flags &= ~IS_WRITING;
}

static void release_buffer(FILE *stream) {
    forget_buffered_bytes(stream);
    if (stream->flags & OWNS_BUFFER) free(stream->buffer);
    stream->flags &= ~OWNS_BUFFER;
    stream->buffer = NULL;
    stream->capacity = 0;
}

static i64 seek_device(FILE *stream, i64 offset, int whence) {
    return stream->device ? stream->device->seek(stream, offset, whence) : __sys_seek(stream->fd, offset, whence);
}

/* Gives back what was read ahead. A pipe cannot take it, so then it stays in the buffer. */
int __drop_input(FILE *stream) {
    if (stream->read_at != stream->read_end && seek_device(stream, stream->read_at - stream->read_end, SEEK_CUR) < 0)
        return EOF;
    stream->read_at = stream->read_end = NULL;
    return 0;
}

static int flush_stream(FILE *stream) {
    if (stream->flags & IS_WRITING) return __flush_output(stream);
    __drop_input(stream);
    return 0;
}

/* A stream that is not writing may be locked for good by a thread that waits for input. */
static int flush_if_writing(FILE *stream) {
    if (!(stream->flags & IS_WRITING)) return 0;
    lock_stream(stream);
    int result = __flush_output(stream);
    unlock_stream(stream);
    return result;
}

static NOINLINE int flush_other_streams(void) {
    int result = 0;
    lock(&list_lock);
    for (FILE *stream = other_streams; stream; stream = stream->next) result |= flush_if_writing(stream);
    unlock(&list_lock);
    return result;
}

static int flush_every_stream(void) {
    int result = other_streams ? flush_other_streams() : 0;
    for (size_t i = 0; i < COUNT_OF(standard_streams); i++) result |= flush_if_writing(&standard_streams[i]);
    return result;
}

void __flush_all(void) { flush_every_stream(); }

int fflush(FILE *stream) {
    if (!stream) return flush_every_stream();
    lock_stream(stream);
    int result = flush_stream(stream);
    unlock_stream(stream);
    return result;
}

int setvbuf(FILE *stream, char *buffer, int buffering, size_t size) {
    if (buffering != _IOFBF && buffering != _IOLBF && buffering != _IONBF) return fail(EINVAL);
    lock_stream(stream);
    int result = stream->flags & IS_WRITING ? __flush_output(stream) : __drop_input(stream);
    if (result == 0) {
        release_buffer(stream);
        stream->buffering = buffering;
        if (buffer && buffering != _IONBF && size > PUSHBACK) {
            stream->buffer = (u8 *)buffer;
            stream->capacity = size;
        }
    }
    unlock_stream(stream);
    return result;
}

void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ); }
void setlinebuf(FILE *stream) { setvbuf(stream, NULL, _IOLBF, 0); }

/* Opening and closing */

int __parse_open_mode(const char *mode) {
    int flags;
    switch (*mode) {
    case 'r': flags = O_RDONLY; break;
    case 'w': flags = O_WRONLY | O_CREAT | O_TRUNC; break;
    case 'a': flags = O_WRONLY | O_CREAT | O_APPEND; break;
    default: return fail(EINVAL);
    }
    for (; *mode && *mode != ','; mode++) {
        if (*mode == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
        if (*mode == 'x') flags |= O_EXCL;
        if (*mode == 'e') flags |= O_CLOEXEC;
    }
    return flags;
}

static int stream_flags(int open_flags) {
    int access = open_flags & O_ACCMODE;
    return (access != O_WRONLY ? CAN_READ : 0) | (access != O_RDONLY ? CAN_WRITE : 0) |
           (open_flags & O_APPEND ? APPENDS : 0);
}

FILE *__new_stream(int fd, int open_flags, const struct device *device, void *cookie) {
    FILE *stream = malloc(sizeof *stream);
    if (!stream) return NULL;
    *stream = (FILE){.fd = fd, .flags = stream_flags(open_flags), .device = device, .cookie = cookie};
    stream->buffering = device ? _IOFBF : BUFFERING_UNDECIDED;
    lock(&list_lock);
    stream->next = other_streams;
    if (other_streams) other_streams->previous = stream;
    other_streams = stream;
    unlock(&list_lock);
    return stream;
}

static int open_descriptor(const char *path, int flags) {
    int fd = posix_result(__sys_open(path, flags, 0666));
    if (fd >= 0 && flags & O_APPEND && (flags & O_ACCMODE) == O_WRONLY) __sys_seek(fd, 0, SEEK_END);
    return fd;
}

FILE *fopen(const char *path, const char *mode) {
    int flags = __parse_open_mode(mode);
    int fd = flags < 0 ? -1 : open_descriptor(path, flags);
    if (fd < 0) return NULL;
    FILE *stream = __new_stream(fd, flags, NULL, NULL);
    if (!stream) __sys_close(fd);
    return stream;
}

static bool allows(int fd, int wanted) {
    int actual = posix_result(__sys_open_flags(fd));
    if (actual < 0) return false;
    if (stream_flags(wanted) & ~stream_flags(actual) & (CAN_READ | CAN_WRITE)) return !fail(EINVAL);
    return true;
}

FILE *fdopen(int fd, const char *mode) {
    int flags = __parse_open_mode(mode);
    if (flags < 0 || !allows(fd, flags)) return NULL;
    if (flags & O_APPEND) __sys_seek(fd, 0, SEEK_END);
    return __new_stream(fd, flags, NULL, NULL);
}

/* The stream keeps its descriptor's number, so that descriptor 1 follows a reopened stdout. */
static bool reopen_descriptor(FILE *stream, const char *path, int flags) {
    if (!path) return allows(stream->fd, flags);
    int fd = open_descriptor(path, flags);
    if (fd < 0) return false;
    if (stream->device) stream->device->close(stream);
    if (!stream->device && stream->fd >= 0 && fd != stream->fd && __sys_duplicate_to(fd, stream->fd) >= 0)
        __sys_close(fd);
    else
        stream->fd = fd;
    stream->device = NULL;
    return true;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
    int flags = __parse_open_mode(mode);
    lock_stream(stream);
    flush_stream(stream);
    bool reopened = flags >= 0 && reopen_descriptor(stream, path, flags);
    if (reopened && path) {
        release_buffer(stream);
        stream->buffering = BUFFERING_UNDECIDED;
        stream->orientation = 0;
    }
    if (reopened) stream->flags = (stream->flags & (IS_STANDARD | OWNS_BUFFER | IS_WRITING)) | stream_flags(flags);
    unlock_stream(stream);
    if (reopened) return stream;
    int error = errno;
    fclose(stream);
    return fail_null(error);
}

int fclose(FILE *stream) {
    lock_stream(stream);
    int result = flush_stream(stream);
    if (posix_result(stream->device ? stream->device->close(stream) : __sys_close(stream->fd)) < 0) result = EOF;
    release_buffer(stream);
    stream->flags &= IS_STANDARD;
    stream->fd = -1;
    unlock_stream(stream);
    if (stream->flags & IS_STANDARD) return result;

    lock(&list_lock);
    if (stream->next) stream->next->previous = stream->previous;
    *(stream->previous ? &stream->previous->next : &other_streams) = stream->next;
    unlock(&list_lock);
    free(stream);
    return result;
}

/* Positions */

static int seek_stream(FILE *stream, i64 offset, int whence) {
    if (whence < SEEK_SET || whence > SEEK_END) return fail(EINVAL);
    lock_stream(stream);
    int result = stream->flags & IS_WRITING ? __flush_output(stream) : 0;
    if (whence == SEEK_CUR) offset -= stream->read_end - stream->read_at;
    if (result == 0 && posix_result(seek_device(stream, offset, whence)) < 0) result = -1;
    if (result == 0) {
        forget_buffered_bytes(stream);
        stream->flags &= ~AT_END;
    }
    unlock_stream(stream);
    return result;
}

static i64 tell_stream(FILE *stream) {
    lock_stream(stream);
    i64 pending = stream->flags & IS_WRITING ? stream->write_at - stream->buffer : stream->read_at - stream->read_end;
    i64 position = posix_result(seek_device(stream, 0, pending > 0 && stream->flags & APPENDS ? SEEK_END : SEEK_CUR));
    unlock_stream(stream);
    return position < 0 ? -1 : position + pending;
}

int fseek(FILE *stream, long offset, int whence) { return seek_stream(stream, offset, whence); }
int fseeko(FILE *stream, off_t offset, int whence) { return seek_stream(stream, offset, whence); }
off_t ftello(FILE *stream) { return tell_stream(stream); }
int fsetpos(FILE *stream, const fpos_t *position) { return seek_stream(stream, position->__offset, SEEK_SET); }
int fgetpos(FILE *stream, fpos_t *position) { return (position->__offset = tell_stream(stream)) < 0 ? -1 : 0; }

long ftell(FILE *stream) {
    i64 position = tell_stream(stream);
    return position > LONG_MAX ? fail(EOVERFLOW) : position;
}

void rewind(FILE *stream) {
    seek_stream(stream, 0, SEEK_SET);
    clearerr(stream);
}

/* State */

void clearerr(FILE *stream) {
    lock_stream(stream);
    stream->flags &= ~(AT_END | FAILED);
    unlock_stream(stream);
}

int feof(FILE *stream) { return (stream->flags & AT_END) != 0; }
int ferror(FILE *stream) { return (stream->flags & FAILED) != 0; }
int fileno(FILE *stream) { return stream->fd < 0 ? fail(EBADF) : stream->fd; }
