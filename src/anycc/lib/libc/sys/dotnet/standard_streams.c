/* Descriptors 0 to 2, which the process shares with others and with .NET code. */
#include "sys/dotnet/streams.h"
#include <fcntl.h>

#define SAFE_HANDLE "Microsoft.Win32.SafeHandles.SafeFileHandle"

__cli_import("new " SAFE_HANDLE "(nint, bool)") handle __net_wrap_descriptor(size_t, bool owns);
__cli_import("try new " FILE_STREAM "(class " SAFE_HANDLE ", " ACCESS ", int32)")
handle __net_stream_over(handle, int access, int buffer_size, handle *);
__cli_import("instance class " SAFE_HANDLE " " FILE_STREAM "::get_SafeFileHandle()")
void __net_publish_position(handle);
__cli_import("class " STREAM " System.Console::OpenStandardInput()") handle __net_standard_input(void);
__cli_import("class " STREAM " System.Console::OpenStandardOutput()") handle __net_standard_output(void);
__cli_import("class " STREAM " System.Console::OpenStandardError()") handle __net_standard_error(void);
__cli_import("bool System.Console::get_IsInputRedirected()") bool __net_input_is_redirected(void);
__cli_import("bool System.Console::get_IsOutputRedirected()") bool __net_output_is_redirected(void);
__cli_import("bool System.Console::get_IsErrorRedirected()") bool __net_error_is_redirected(void);
__cli_import("try new System.IO.FileInfo(utf8)") handle __net_file_info(const char *, handle *);
__cli_import("try instance string [System.Runtime]System.IO.FileSystemInfo::get_LinkTarget()")
handle __net_link_target(handle, handle *);
__cli_import("bool System.String::Equals(string, utf8)") bool __net_equals(handle, const char *);
__cli_import("bool System.String::Equals(string, string)") bool __net_are_equal(handle, handle);
__cli_import("instance bool System.String::StartsWith(utf8, enum System.StringComparison)")
bool __net_starts_with(handle, const char *, int comparison);
__cli_import("is " FILE_STREAM) int __net_is_file_stream(handle);
__cli_import("object System.Runtime.CompilerServices.RuntimeHelpers::GetObjectValue(object)") handle __net_same(handle);
__cli_import("field class " STREAM " " STREAM "::Null") handle __net_empty_stream(void);

#define ORDINAL 4

static NOINLINE handle console_stream(int which) {
    return which == 0 ? __net_standard_input() : which == 1 ? __net_standard_output() : __net_standard_error();
}

static handle stream_over(int system_fd, int access) {
    handle error, descriptor = __net_wrap_descriptor(system_fd, false);
    handle stream = __net_stream_over(descriptor, access, 1, &error);
    release(descriptor);
    if (error) release(error);
    return stream;
}

INLINE handle standard_file_stream(int which) { return stream_over(which, which == 0 ? READ : WRITE); }

static NOINLINE bool console_is_redirected(int which) {
    if (which == 0) return __net_input_is_redirected();
    return which == 1 ? __net_output_is_redirected() : __net_error_is_redirected();
}

/* What Linux shows for a descriptor below 10, or NULL. */
static handle target_of(int system_fd) {
    char link[] = "/proc/self/fd/0";
    link[sizeof link - 2] += system_fd;
    handle error, info = __net_file_info(link, &error), target = info ? __net_link_target(info, &error) : NULL;
    release(error);
    release(info);
    return target;
}

static bool closes_on_exec(int which) {
    char path[] = "/proc/self/fdinfo/0", expected[] = "pos:\t0\nflags:\t02000000\n"; /* O_CLOEXEC */
    path[sizeof path - 2] += which;
    expected[sizeof expected - 3] += which == 0 ? O_RDONLY : O_WRONLY;
    char text[sizeof expected - 1] = "";
    handle error, stream = __open_stream(path, O_RDONLY, &error);
    if (stream) __net_read_span(stream, text, sizeof text, &error);
    __close_stream(stream);
    release(error);
    for (size_t i = 0; i < sizeof text; i++)
        if (text[i] != expected[i]) return false;
    return true;
}

/* A closed input reads as empty, which POSIX allows. For an output, writing to the reading end gives EBADF. */
static NOINLINE handle replace_if_closed(handle stream, int which, int other_end) {
    if (!closes_on_exec(which)) return stream;
    release(stream);
    return which == 0 ? __net_empty_stream() : stream_over(other_end, WRITE);
}

/* A pipe of the runtime's own takes the numbers of closed streams: a read would wait for ever, and a write would give
 * the runtime orders. No inherited descriptor has O_CLOEXEC; but that is slow to learn, so the pipe's other end is
 * looked for first. Its reading end has the lower number. */
INLINE handle piped_stream(handle stream, int which, handle pipe) {
    for (int system_fd = which == 0 ? 1 : 0; system_fd < (which == 0 ? 10 : which); system_fd++) {
        handle other = target_of(system_fd);
        bool is_same_pipe = __net_are_equal(pipe, other);
        release(other);
        if (is_same_pipe) return replace_if_closed(stream, which, system_fd);
    }
    return stream;
}

/* Console spends milliseconds on loading and on setting up the terminal, so it is left alone where Linux shows that
 * a descriptor is a pipe or the null device. A FileStream serves for terminals too; but on a file it keeps a position
 * of its own, and would overwrite what stderr or another process wrote there. */
NOINLINE void __connect_standard(struct file *file) {
    int which = file->standard;
    handle stream = is_modern_unix() ? standard_file_stream(which) : NULL, target = stream ? target_of(which) : NULL;
    bool is_pipe = target && __net_starts_with(target, "pipe:", ORDINAL);
    bool is_plain = is_pipe || (target && __net_equals(target, "/dev/null"));
    if (is_pipe && __is_program) stream = piped_stream(stream, which, target);
    release(target);
    if (stream && !is_plain && __net_can_seek(stream)) {
        release(stream);
        stream = NULL;
    }
    file->is_terminal = !is_plain && !console_is_redirected(which);
    file->stream = stream ? stream : console_stream(which);
}

handle __file_stream(struct file *file) {
    if (file->standard != NOT_STANDARD && is_modern_unix()) return standard_file_stream(file->standard);
    handle stream = file->standard != NOT_STANDARD ? console_stream(file->standard) : __net_same(file->stream);
    if (__net_is_file_stream(stream)) return stream;
    release(stream);
    return NULL;
}

bool __sys_is_terminal(int fd) {
    struct file *file = __get_file(fd);
    if (!file) return false;
    if (!file->stream) {
        lock(&file->lock);
        if (!file->stream) __connect_standard(file);
        unlock(&file->lock);
    }
    bool is_terminal = file->is_terminal;
    __put_file(file);
    return is_terminal;
}

/* A new FileStream starts at the descriptor's position, and moves it when asked for its handle. */
i64 __seek_standard(struct file *file, i64 offset, int whence) {
    handle error = NULL, stream = is_modern_unix() ? __file_stream(file) : NULL;
    i64 position = stream && __net_can_seek(stream) ? __net_seek(stream, offset, whence, &error) : -ESPIPE;
    if (position >= 0 && !error && (offset != 0 || whence != SEEK_CUR)) __net_publish_position(stream);
    release(stream);
    return error ? __error_of(error) : position;
}
