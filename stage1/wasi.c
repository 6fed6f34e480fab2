/* The host for the C that wasm2c.c writes: its memory, and as much of WASI as the seed uses.
 *
 * The program sees the current directory, its arguments and an empty environment. All is standard C but <dirent.h>,
 * for listing a directory. */

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "wasm_runtime.h"

enum { SUCCESS = 0, ERROR_ACCESS = 2, ERROR_BAD_FILE = 8, ERROR_EXISTS = 20, ERROR_INVALID = 28, ERROR_IO = 29 };
enum { ERROR_TOO_MANY_FILES = 33, ERROR_NAME_TOO_LONG = 37, ERROR_NO_ENTRY = 44, ERROR_UNSUPPORTED = 58 };
enum { TYPE_CHARACTER_DEVICE = 2, TYPE_DIRECTORY = 3, TYPE_REGULAR_FILE = 4 };
enum { FILESTAT_TYPE = 16, FILESTAT_SIZE = 64, ENTRY_SIZE = 24 };
enum { OPEN_CREATE = 1, OPEN_DIRECTORY = 2, OPEN_EXCLUSIVE = 4, OPEN_TRUNCATE = 8, FLAG_APPEND = 1, RIGHT_WRITE = 64 };
enum { CURRENT_DIRECTORY = 3, MAX_FILES = 64, MAX_PATH = 4096, PAGE_SIZE = 65536, MAX_PAGES = 65535 };

uint8_t *wasm_memory;
u32 wasm_pages;

static u32 reserved_pages = MAX_PAGES;
static char **arguments;
static FILE *files[MAX_FILES];
static DIR *directories[MAX_FILES];

int main(int argc, char **argv)
{
    (void)argc;
    arguments = argv;
    files[0] = stdin;
    files[1] = stdout;
    files[2] = stderr;
    /* Pages cost nothing until they are used, so take as many as there can be. */
    while (reserved_pages > 0 && (wasm_memory = calloc(reserved_pages, PAGE_SIZE)) == NULL)
        reserved_pages = reserved_pages * 3 / 4;
    wasm_run();
    return 0;
}

void wasm_trap(const char *why)
{
    fprintf(stderr, "%s: error: the WebAssembly program stopped: %s\n", arguments[0], why);
    exit(1);
}

u32 wasm_grow(u32 pages)
{
    u32 old_pages = wasm_pages;
    if (pages > reserved_pages - old_pages)
        return UINT32_MAX;
    wasm_pages += pages;
    return old_pages;
}

void wasi_proc_exit(u32 status)
{
    exit((int)status);
}

u32 wasi_args_sizes_get(u32 count_result, u32 size_result)
{
    u32 count = 0, size = 0;
    while (arguments[count] != NULL)
        size += (u32)strlen(arguments[count++]) + 1;
    STORE32(count_result, count);
    STORE32(size_result, size);
    return SUCCESS;
}

u32 wasi_args_get(u32 pointers, u32 buffer)
{
    for (u32 i = 0; arguments[i] != NULL; i++) {
        STORE32(pointers + 4 * i, buffer);
        strcpy((char *)wasm_memory + buffer, arguments[i]);
        buffer += (u32)strlen(arguments[i]) + 1;
    }
    return SUCCESS;
}

u32 wasi_environ_sizes_get(u32 count_result, u32 size_result)
{
    STORE32(count_result, 0);
    STORE32(size_result, 0);
    return SUCCESS;
}

u32 wasi_environ_get(u32 pointers, u32 buffer)
{
    (void)pointers, (void)buffer;
    return SUCCESS;
}

static FILE *file_of(u32 descriptor)
{
    return descriptor < MAX_FILES ? files[descriptor] : NULL;
}

static DIR *directory_of(u32 descriptor)
{
    return descriptor < MAX_FILES ? directories[descriptor] : NULL;
}

static u32 last_error(void)
{
    return errno == ENOENT ? ERROR_NO_ENTRY : errno == EACCES ? ERROR_ACCESS : ERROR_IO;
}

u32 wasi_fd_prestat_get(u32 descriptor, u32 result)
{
    if (descriptor != CURRENT_DIRECTORY)
        return ERROR_BAD_FILE;
    STORE32(result, 0);
    STORE32(result + 4, 1);
    return SUCCESS;
}

u32 wasi_fd_prestat_dir_name(u32 descriptor, u32 buffer, u32 size)
{
    if (descriptor != CURRENT_DIRECTORY || size < 1)
        return ERROR_BAD_FILE;
    STORE8(buffer, '.');
    return SUCCESS;
}

u32 wasi_fd_fdstat_get(u32 descriptor, u32 result)
{
    if (descriptor != CURRENT_DIRECTORY && file_of(descriptor) == NULL)
        return ERROR_BAD_FILE;
    STORE64(result, descriptor < CURRENT_DIRECTORY    ? TYPE_CHARACTER_DEVICE
                    : descriptor == CURRENT_DIRECTORY ? TYPE_DIRECTORY
                                                      : TYPE_REGULAR_FILE);
    STORE64(result + 8, UINT64_MAX); /* every right, and every right for what is opened through it */
    STORE64(result + 16, UINT64_MAX);
    return SUCCESS;
}

u32 wasi_fd_fdstat_set_flags(u32 descriptor, u32 flags)
{
    (void)descriptor, (void)flags;
    return ERROR_UNSUPPORTED;
}

u32 wasi_fd_close(u32 descriptor)
{
    FILE *file = file_of(descriptor);
    DIR *directory = directory_of(descriptor);
    if (file == NULL && directory == NULL)
        return ERROR_BAD_FILE;
    files[descriptor] = NULL;
    directories[descriptor] = NULL;
    return (file != NULL ? fclose(file) : closedir(directory)) == 0 ? SUCCESS : ERROR_IO;
}

/* `skipped` counts entries. The last one written may be cut short, which tells the caller that there are more. */
u32 wasi_fd_readdir(u32 descriptor, u32 buffer, u32 size, u64 skipped, u32 result)
{
    DIR *directory = directory_of(descriptor);
    const struct dirent *entry;
    u32 used = 0;
    if (directory == NULL)
        return ERROR_BAD_FILE;
    rewinddir(directory);
    for (u64 next = 1; used < size && (entry = readdir(directory)) != NULL; next++) {
        size_t length = strlen(entry->d_name);
        const u64 header[] = {next, next, length}; /* where to go on, a made-up inode, and the name's length */
        for (size_t i = 0; next > skipped && i < ENTRY_SIZE + length && used < size; i++)
            wasm_memory[buffer + used++] =
                i < ENTRY_SIZE ? (uint8_t)(header[i / 8] >> i % 8 * 8) : (uint8_t)entry->d_name[i - ENTRY_SIZE];
    }
    STORE32(result, used);
    return SUCCESS;
}

static u32 transfer(u32 descriptor, u32 vectors, u32 count, u32 result, int writing)
{
    FILE *file = file_of(descriptor);
    u32 total = 0;
    if (file == NULL)
        return ERROR_BAD_FILE;
    for (u32 i = 0; i < count; i++) {
        uint8_t *buffer = wasm_memory + LOAD32(vectors + 8 * i);
        size_t size = LOAD32(vectors + 8 * i + 4);
        size_t done = writing ? fwrite(buffer, 1, size, file) : fread(buffer, 1, size, file);
        total += (u32)done;
        if (done < size)
            break;
    }
    STORE32(result, total);
    return (writing && fflush(file) != 0) || ferror(file) ? ERROR_IO : SUCCESS;
}

u32 wasi_fd_read(u32 descriptor, u32 vectors, u32 count, u32 result)
{
    return transfer(descriptor, vectors, count, result, 0);
}

u32 wasi_fd_write(u32 descriptor, u32 vectors, u32 count, u32 result)
{
    return transfer(descriptor, vectors, count, result, 1);
}

u32 wasi_fd_seek(u32 descriptor, u64 offset, u32 whence, u32 result)
{
    static const int origins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    FILE *file = file_of(descriptor);
    if (file == NULL)
        return ERROR_BAD_FILE;
    if (whence > 2 || (long)offset != (s64)offset || fseek(file, (long)offset, origins[whence]) != 0)
        return ERROR_INVALID;
    STORE64(result, (u64)ftell(file));
    return SUCCESS;
}

static u32 copy_path(u32 directory, u32 address, u32 length, char path[MAX_PATH])
{
    if (directory != CURRENT_DIRECTORY)
        return ERROR_BAD_FILE;
    if (length >= MAX_PATH)
        return ERROR_NAME_TOO_LONG;
    memcpy(path, wasm_memory + address, length);
    path[length] = 0;
    return SUCCESS;
}

static int exists(const char *path)
{
    FILE *file = fopen(path, "rb");
    return file != NULL && fclose(file) == 0;
}

u32 wasi_path_open(u32 directory, u32 lookup, u32 address, u32 length, u32 how, u64 rights, u64 inherited, u32 flags,
                   u32 result)
{
    char path[MAX_PATH];
    u32 error = copy_path(directory, address, length, path);
    u32 descriptor = CURRENT_DIRECTORY + 1;
    const char *mode = flags & FLAG_APPEND ? "a+b" : rights & RIGHT_WRITE ? "r+b" : "rb";
    int present;
    (void)lookup, (void)inherited;
    if (error != SUCCESS)
        return error;
    while (descriptor < MAX_FILES && (files[descriptor] != NULL || directories[descriptor] != NULL))
        descriptor++;
    if (descriptor == MAX_FILES)
        return ERROR_TOO_MANY_FILES;
    STORE32(result, descriptor);
    if (how & OPEN_DIRECTORY) {
        directories[descriptor] = opendir(path);
        return directories[descriptor] != NULL ? SUCCESS : last_error();
    }
    present = exists(path);
    if (present ? how & OPEN_EXCLUSIVE : !(how & OPEN_CREATE))
        return present ? ERROR_EXISTS : last_error();
    files[descriptor] = fopen(path, !present || how & OPEN_TRUNCATE ? "w+b" : mode);
    return files[descriptor] != NULL ? SUCCESS : last_error();
}

/* Only the type is filled in: the seed asks no more than whether a path exists. */
u32 wasi_path_filestat_get(u32 directory, u32 lookup, u32 address, u32 length, u32 result)
{
    char path[MAX_PATH];
    u32 error = copy_path(directory, address, length, path);
    (void)lookup;
    if (error != SUCCESS || !exists(path))
        return error != SUCCESS ? error : last_error();
    memset(wasm_memory + result, 0, FILESTAT_SIZE);
    STORE8(result + FILESTAT_TYPE, TYPE_REGULAR_FILE);
    return SUCCESS;
}

/* Standard C follows links unseen, so no path is one. */
u32 wasi_path_readlink(u32 directory, u32 address, u32 length, u32 buffer, u32 size, u32 result)
{
    char path[MAX_PATH];
    u32 error = copy_path(directory, address, length, path);
    (void)buffer, (void)size, (void)result;
    return error != SUCCESS ? error : exists(path) ? ERROR_INVALID : last_error();
}

u32 wasi_path_remove_directory(u32 directory, u32 address, u32 length)
{
    (void)directory, (void)address, (void)length;
    return ERROR_UNSUPPORTED;
}

u32 wasi_path_unlink_file(u32 directory, u32 address, u32 length)
{
    char path[MAX_PATH];
    u32 error = copy_path(directory, address, length, path);
    return error != SUCCESS || remove(path) == 0 ? error : last_error();
}

u32 wasi_path_rename(u32 from_directory, u32 from, u32 from_length, u32 to_directory, u32 to, u32 to_length)
{
    char from_path[MAX_PATH], to_path[MAX_PATH];
    u32 error = copy_path(from_directory, from, from_length, from_path);
    if (error == SUCCESS)
        error = copy_path(to_directory, to, to_length, to_path);
    return error != SUCCESS || rename(from_path, to_path) == 0 ? error : last_error();
}
