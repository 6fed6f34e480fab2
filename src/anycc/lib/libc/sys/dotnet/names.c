/* Making, removing, renaming and listing files and directories. */
#include "sys/dotnet/dotnet.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#define NEW_FILE "[System.Runtime]System.IO.File"
#define DIRECTORY "System.IO.Directory"

__cli_import("try void System.IO.File::Delete(utf8)") void __net_delete(const char *, handle *);
__cli_import("try void " NEW_FILE "::Move(utf8, utf8, bool)")
void __net_move_over(const char *, const char *, bool, handle *);
__cli_import("try void System.IO.File::Replace(utf8, utf8, utf8)")
void __net_replace(const char *, const char *, const char *backup, handle *);
__cli_import("try void System.IO.File::Move(utf8, utf8)") void __net_move(const char *, const char *, handle *);
__cli_import("try void " DIRECTORY "::Move(utf8, utf8)")
void __net_move_directory(const char *, const char *, handle *);
__cli_import("try class System.IO.DirectoryInfo " DIRECTORY "::CreateDirectory(utf8)")
void __net_make_directory(const char *, handle *);
__cli_import("try class System.IO.DirectoryInfo [System.Runtime]" DIRECTORY "::CreateDirectory(utf8, "
             "enum [System.Runtime]System.IO.UnixFileMode)")
void __net_make_directory_with(const char *, int, handle *);
__cli_import("try void " DIRECTORY "::Delete(utf8)") void __net_remove_directory(const char *, handle *);
__cli_import("try class System.IO.FileSystemInfo " NEW_FILE "::CreateSymbolicLink(utf8, utf8)")
void __net_make_link(const char *path, const char *target, handle *);
__cli_import("try new System.IO.FileInfo(utf8)") handle __net_file_info(const char *, handle *);
__cli_import("try instance string [System.Runtime]System.IO.FileSystemInfo::get_LinkTarget()")
handle __net_link_target(handle, handle *);
__cli_import("try void " DIRECTORY "::SetCurrentDirectory(utf8)") void __net_change_directory(const char *, handle *);
__cli_import("try string " DIRECTORY "::GetCurrentDirectory()") handle __net_current_directory(handle *);
__cli_import("try new System.IO.DirectoryInfo(utf8)") handle __net_directory_info(const char *, handle *);
__cli_import("try instance class System.IO.FileSystemInfo[] System.IO.DirectoryInfo::GetFileSystemInfos()")
handle __net_entries(handle, handle *);
__cli_import("try instance enum System.IO.FileAttributes System.IO.FileSystemInfo::get_Attributes()")
int __net_attributes(handle, handle *);
__cli_import("instance int32 System.Array::get_Length()") int __net_count(handle);
__cli_import("instance object System.Array::GetValue(int32)") handle __net_element(handle, int);
__cli_import("instance string System.IO.FileSystemInfo::get_Name()") handle __net_name(handle);
__cli_import("string System.IO.Path::GetTempPath()") handle __net_temporary_directory(void);

/* .NET cannot change the process's umask, so one that the program sets is applied on top of it. */
static bool has_own_umask;
static unsigned own_umask;

unsigned __sys_set_umask(unsigned mask) {
    i64 old = has_own_umask ? own_umask : __process_status("Umask:", 0, 8);
    has_own_umask = true;
    own_umask = mask & 0777;
    return old < 0 ? 022 : old;
}

unsigned __mode_to_create(unsigned mode) { return mode & ~own_umask & 07777; }

static int check_directory(const char *path) {
    int attributes = __attributes(path);
    return attributes < 0 ? attributes : attributes & IS_DIRECTORY ? 0 : -ENOTDIR;
}

int __check_parent(const char *path) {
    size_t length = strlen(path);
    if (length == 0 || length >= PATH_LIMIT) return length ? -ENAMETOOLONG : -ENOENT;
    while (length && path[length - 1] == '/') length--;
    while (length && path[length - 1] != '/') length--;
    if (length <= 1) return 0;
    char parent[PATH_LIMIT];
    memcpy(parent, path, length - 1);
    parent[length - 1] = 0;
    return check_directory(parent);
}

static bool is_real_directory(int attributes) { return (attributes & (IS_DIRECTORY | IS_LINK)) == IS_DIRECTORY; }

int __sys_unlink(const char *path) {
    int attributes = __attributes(path);
    if (attributes < 0) return attributes;
    if (is_real_directory(attributes)) return -EISDIR;
    handle error;
    __net_delete(path, &error);
    return __error_of(error);
}

int __sys_remove_directory(const char *path) {
    int attributes = __attributes(path);
    if (attributes < 0) return attributes;
    if (!is_real_directory(attributes)) return -ENOTDIR;
    handle error;
    __net_remove_directory(path, &error);
    int result = __error_of(error);
    return result == -EIO ? -ENOTEMPTY : result;
}

int __sys_rename(const char *from, const char *to) {
    int source = __attributes(from), target = __attributes(to);
    if (source < 0) return source;
    if (target >= 0 && is_real_directory(source) != is_real_directory(target))
        return is_real_directory(target) ? -EISDIR : -ENOTDIR;
    if (target >= 0 && !((source | target) & IS_LINK) && __inode_of_path(from, false) == __inode_of_path(to, false))
        return 0;
    int result = target < 0 ? __check_parent(to) : is_real_directory(target) ? __sys_remove_directory(to) : 0;
    if (result < 0) return result;

    handle error;
    if (source & IS_DIRECTORY)
        __net_move_directory(from, to, &error);
    else if (is_modern())
        __net_move_over(from, to, true, &error);
    else if (target >= 0)
        __net_replace(from, to, NULL, &error);
    else
        __net_move(from, to, &error);
    return __error_of(error);
}

/* .NET would make missing parents, and not mind if the name exists. */
static int check_new_name(const char *path) {
    int attributes = __attributes(path);
    return attributes >= 0 ? -EEXIST : attributes == -ENOENT ? __check_parent(path) : attributes;
}

int __sys_make_directory(const char *path, unsigned mode) {
    int result = check_new_name(path);
    if (result < 0) return result;
    handle error;
    if (is_modern_unix())
        __net_make_directory_with(path, __mode_to_create(mode), &error);
    else
        __net_make_directory(path, &error);
    return __error_of(error);
}

int __sys_make_link(const char *target, const char *path) {
    int result = is_modern() ? check_new_name(path) : -ENOSYS;
    if (result < 0) return result;
    handle error;
    __net_make_link(path, target, &error);
    return __error_of(error);
}

int __sys_read_link(const char *path, char *buffer, size_t size) {
    int attributes = __attributes(path);
    if (attributes < 0) return attributes;
    if (!(attributes & IS_LINK)) return -EINVAL;
    if (!is_modern()) return -ENOSYS;
    handle error, info = __net_file_info(path, &error);
    char *target = error ? NULL : __take_text(__net_link_target(info, &error));
    release(info);
    if (!target) return error ? __error_of(error) : -EINVAL;
    size = __bounded_length(target, size);
    memcpy(buffer, target, size);
    free(target);
    return size;
}

int __sys_change_directory(const char *path) {
    int result = check_directory(path);
    if (result < 0) return result;
    handle error;
    __net_change_directory(path, &error);
    return __error_of(error);
}

int __sys_current_directory(char buffer[PATH_LIMIT]) {
    handle error, path = __net_current_directory(&error);
    return error ? __error_of(error) : __take_text_into(path, buffer, PATH_LIMIT);
}

const char *__sys_temporary_directory(void) {
    static char *path;
    if (!path) {
        char *text = __take_text(__net_temporary_directory());
        if (text && strlen(text) > 1) text[strlen(text) - 1] = 0;
        path = text;
    }
    return path ? path : "/tmp";
}

struct listing {
    handle entries;
    int next; /* -2 and -1 are "." and "..", which .NET leaves out */
};

int __sys_open_listing(const char *path, void **result) {
    int failure = check_directory(path);
    if (failure) return failure;
    handle error, directory = __net_directory_info(path, &error);
    handle entries = error ? NULL : __net_entries(directory, &error);
    release(directory);
    if (error) return __error_of(error);
    struct listing *listing = *result = malloc(sizeof *listing);
    if (listing)
        *listing = (struct listing){entries, -2};
    else
        release(entries);
    return listing ? 0 : -ENOMEM;
}

int __sys_next_name(void *state, struct dirent *entry) {
    struct listing *listing = state;
    if (listing->next >= __net_count(listing->entries)) return 0;
    int index = listing->next++;
    entry->d_ino = index + 3;
    entry->d_type = DT_DIR;
    if (index < 0) {
        strcpy(entry->d_name, index == -2 ? "." : "..");
        return 1;
    }
    handle error, info = __net_element(listing->entries, index);
    int attributes = __net_attributes(info, &error);
    entry->d_type = error || attributes == -1   ? DT_UNKNOWN
                    : attributes & IS_LINK      ? DT_LNK
                    : attributes & IS_DIRECTORY ? DT_DIR
                                                : DT_REG;
    int result = __take_text_into(__net_name(info), entry->d_name, sizeof entry->d_name);
    release(error);
    release(info);
    return MIN(result, 1);
}

void __sys_close_listing(void *state) {
    struct listing *listing = state;
    release(listing->entries);
    free(listing);
}
