/* mmap. .NET maps only what a file already holds, and chooses the address itself. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#define MAPS "[System.Core]System.IO.MemoryMappedFiles."
#define MAP MAPS "MemoryMappedFile"
#define VIEW MAPS "MemoryMappedViewAccessor"
#define ACCESS "enum " MAPS "MemoryMappedFileAccess"

__cli_import("try class " MAP " " MAP "::CreateFromFile(class System.IO.FileStream, utf8, int64, " ACCESS ", "
             "enum [System.Core]System.IO.HandleInheritability, bool)")
handle __net_map_file(handle, const char *name, i64 capacity, int access, int inherited, bool leave_open, handle *);
__cli_import("try instance class " VIEW " " MAP "::CreateViewAccessor(int64, int64, " ACCESS ")")
handle __net_view(handle, i64 offset, i64 size, int access, handle *);
__cli_import("instance class [System.Core]Microsoft.Win32.SafeHandles.SafeMemoryMappedViewHandle " VIEW
             "::get_SafeMemoryMappedViewHandle()")
handle __net_view_handle(handle);
__cli_import("instance nint System.Runtime.InteropServices.SafeHandle::DangerousGetHandle()")
char *__net_address(handle);
__cli_import("instance int64 " VIEW "::get_PointerOffset()") i64 __net_view_offset(handle);
__cli_import("try instance void " VIEW "::Flush()") void __net_flush_view(handle, handle *);
__cli_import("try instance void System.IDisposable::Dispose()") void __net_dispose(handle, handle *);
__cli_import("try instance int64 System.IO.Stream::get_Length()") i64 __net_length(handle, handle *);

enum { READ_WRITE, READ_ONLY, WRITE_ONLY, COPY_ON_WRITE };

struct mapping {
    char *address;
    size_t size;
    void *allocation; /* of an anonymous one */
    handle map, view;
    struct mapping *next;
};

static struct mapping *mappings;
static int mappings_lock;

static u64 whole_pages(u64 size) { return (size + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE; }

static void dispose(handle object) {
    handle error = NULL;
    if (object) __net_dispose(object, &error);
    release(error);
    release(object);
}

static void destroy_mapping(struct mapping *mapping) {
    dispose(mapping->view);
    dispose(mapping->map);
    if (mapping->allocation) __sys_free(mapping->allocation);
    free(mapping);
}

static int map_file(struct mapping *mapping, struct file *file, int access, i64 offset) {
    int mode = file->flags & O_ACCMODE;
    if (mode == O_WRONLY || (access == READ_WRITE && mode != O_RDWR)) return -EACCES;
    if (!file->path || !file->can_seek) return -ENODEV;
    handle error;
    i64 available = __net_length(file->stream, &error) - offset;
    if (error) return __error_of(error);
    if (available <= 0 || mapping->size > whole_pages(available)) return -ENXIO;

    mapping->map = __net_map_file(file->stream, NULL, 0, access, 0, true, &error);
    if (!error) mapping->view = __net_view(mapping->map, offset, MIN((i64)mapping->size, available), access, &error);
    if (error) return __error_of(error);
    handle view = __net_view_handle(mapping->view);
    mapping->address = __net_address(view) + __net_view_offset(mapping->view);
    release(view);
    return 0;
}

static int map_descriptor(struct mapping *mapping, int protection, int flags, int fd, i64 offset) {
    struct file *file = __get_file(fd);
    if (!file) return -EBADF;
    int access = !(protection & PROT_WRITE) ? READ_ONLY : flags & MAP_SHARED ? READ_WRITE : COPY_ON_WRITE;
    lock(&file->lock);
    int result = map_file(mapping, file, access, offset);
    unlock(&file->lock);
    __put_file(file);
    return result;
}

static int map_zeros(struct mapping *mapping) {
    if (!(mapping->allocation = __sys_allocate(mapping->size + PAGE_SIZE, true))) return -ENOMEM;
    mapping->address = (char *)(size_t)whole_pages((size_t)mapping->allocation);
    return 0;
}

int __sys_map(size_t size, int protection, int flags, int fd, i64 offset, void **address) {
    if (protection & PROT_EXEC) return -ENOTSUP;
    struct mapping *mapping = size < __PTRDIFF_MAX__ - 2 * PAGE_SIZE ? calloc(1, sizeof *mapping) : NULL;
    if (!mapping) return -ENOMEM;
    mapping->size = whole_pages(size);
    int result = flags & MAP_ANONYMOUS ? map_zeros(mapping) : map_descriptor(mapping, protection, flags, fd, offset);
    if (result < 0) {
        destroy_mapping(mapping);
        return result;
    }
    *address = mapping->address;
    lock(&mappings_lock);
    mapping->next = mappings;
    mappings = mapping;
    unlock(&mappings_lock);
    return 0;
}

static struct mapping **find_mapping(const char *address) {
    struct mapping **link = &mappings;
    while (*link && (size_t)(address - (*link)->address) >= (*link)->size) link = &(*link)->next;
    return link;
}

int __sys_unmap(void *address, size_t size) {
    lock(&mappings_lock);
    struct mapping **link = find_mapping(address), *mapping = *link;
    bool is_whole = mapping && mapping->address == address && mapping->size == whole_pages(size);
    if (is_whole) *link = mapping->next;
    unlock(&mappings_lock);
    if (!is_whole) return -EINVAL;
    destroy_mapping(mapping);
    return 0;
}

int __sys_sync_map(void *address, size_t size) {
    handle error = NULL;
    lock(&mappings_lock);
    struct mapping *mapping = *find_mapping(address);
    if (mapping && mapping->view) __net_flush_view(mapping->view, &error);
    unlock(&mappings_lock);
    return mapping ? __error_of(error) : -ENOMEM;
}
