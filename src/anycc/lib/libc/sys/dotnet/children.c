/* Child processes. They inherit the process's own standard streams, whatever dup2 has done to descriptors 0 to 2. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <string.h>

#define PROCESS "[System]System.Diagnostics.Process"
#define START PROCESS "StartInfo"
#define WORDS "System.Collections.ObjectModel.Collection`1<string>"

__cli_import("new " START "(utf8)") handle __net_new_start(const char *);
__cli_import("instance class " WORDS " " START "::get_ArgumentList()") handle __net_words(handle);
__cli_import("instance void " WORDS "::Add(!0)") void __net_add_word(handle, handle);
__cli_import("string System.String::Concat(utf8, utf8)") handle __net_concatenate(const char *, const char *);
__cli_import("instance void " START "::set_Arguments(utf8)") void __net_set_command_line(handle, const char *);
__cli_import("instance void " START "::set_UseShellExecute(bool)") void __net_use_desktop(handle, bool);
__cli_import("instance void " START "::set_RedirectStandardInput(bool)") void __net_pipe_input(handle, bool);
__cli_import("instance void " START "::set_RedirectStandardOutput(bool)") void __net_pipe_output(handle, bool);
__cli_import("try class " PROCESS " " PROCESS "::Start(class " START ")") handle __net_start(handle, handle *);
__cli_import("instance class System.IO.StreamWriter " PROCESS "::get_StandardInput()") handle __net_writer(handle);
__cli_import("instance class System.IO.StreamReader " PROCESS "::get_StandardOutput()") handle __net_reader(handle);
__cli_import("instance class System.IO.Stream System.IO.StreamWriter::get_BaseStream()") handle __net_sink(handle);
__cli_import("instance class System.IO.Stream System.IO.StreamReader::get_BaseStream()") handle __net_source(handle);
__cli_import("instance void " PROCESS "::WaitForExit()") void __net_wait_for_exit(handle);
__cli_import("instance int32 " PROCESS "::get_ExitCode()") int __net_exit_code(handle);
__cli_import("try instance void System.IDisposable::Dispose()") void __net_dispose(handle, handle *);

/* Releases `start`. */
static int start_child(handle start, char direction, int *fd, handle *child) {
    __net_use_desktop(start, false);
    __net_pipe_input(start, direction == 'w');
    __net_pipe_output(start, direction == 'r');
    handle error;
    *child = __net_start(start, &error);
    release(start);
    release(error);
    if (error) return -ENOENT;
    if (!direction) return 0;

    handle text = direction == 'r' ? __net_reader(*child) : __net_writer(*child);
    handle stream = direction == 'r' ? __net_source(text) : __net_sink(text);
    *fd = __add_file(stream, direction == 'r' ? O_RDONLY : O_WRONLY, NULL, false);
    release(text);
    if (*fd < 0) __sys_wait_for_child(*child);
    return MIN(*fd, 0);
}

/* Mono ignores ArgumentList, and splits a command line as a shell would. */
static handle describe_with_quotes(const char *path, const char *const *arguments) {
    size_t size = 1;
    for (size_t i = 0; arguments[i]; i++) size += 2 * strlen(arguments[i]) + 3;
    char line[size], *at = line;
    for (; *arguments; arguments++) {
        *at++ = '"';
        for (const char *text = *arguments; *text; *at++ = *text++)
            if (*text == '"' || *text == '\\') *at++ = '\\';
        *at++ = '"';
        *at++ = ' ';
    }
    *at = 0;
    handle start = __net_new_start(path);
    __net_set_command_line(start, line);
    return start;
}

static handle describe_child(const char *path, const char *const *arguments) {
    if (!is_modern()) return describe_with_quotes(path, arguments);
    handle start = __net_new_start(path), words = __net_words(start);
    for (; *arguments; arguments++) {
        handle word = __net_concatenate(*arguments, "");
        __net_add_word(words, word);
        release(word);
    }
    release(words);
    return start;
}

int __sys_start_shell(const char *command, char direction, int *fd, void **child) {
    if (!is_windows())
        return start_child(describe_child("/bin/sh", (const char *[]){"-c", command, NULL}), direction, fd, child);

    /* cmd.exe has rules of its own: with /s, it runs whatever lies between the outer quotes. */
    char line[8192] = "/s /c \"";
    if (strlen(line) + strlen(command) + 2 > sizeof line) return -E2BIG;
    handle start = __net_new_start("cmd.exe");
    __net_set_command_line(start, strcat(strcat(line, command), "\""));
    return start_child(start, direction, fd, child);
}

int __sys_wait_for_child(void *child) {
    __net_wait_for_exit(child);
    int code = __net_exit_code(child);
    handle error;
    __net_dispose(child, &error);
    release(error);
    release(child);
    return (code & 0xff) << 8;
}

static int copy_all(int from, int to) {
    char buffer[16 * 1024];
    i64 count;
    while ((count = __sys_read(from, buffer, sizeof buffer, AT_POSITION)) > 0)
        if ((count = __sys_write(to, buffer, count, AT_POSITION)) < 0) break;
    return (int)count;
}

/* For the compiler's own .NET engine: runs a program without a shell, and returns its exit status. */
int __anycc_run_process(const char *path, char *const argv[], const char *output_path) {
    int output = output_path ? __sys_open(output_path, O_WRONLY | O_CREAT | O_TRUNC, 0666) : 0, pipe;
    if (output < 0) return fail(-output);
    handle child;
    int result = start_child(describe_child(path, (const char *const *)argv + 1), output_path ? 'r' : 0, &pipe, &child);
    if (result == 0) {
        if (output_path) {
            result = copy_all(pipe, output);
            __sys_close(pipe);
        }
        int status = __sys_wait_for_child(child) >> 8;
        if (result == 0) result = status;
    }
    if (output_path) __sys_close(output);
    return posix_result(result);
}
