/* Memory, strings and exceptions. */
#include "sys/dotnet/dotnet.h"
#include <stdlib.h>
#include <string.h>

#define MARSHAL "System.Runtime.InteropServices.Marshal::"
#define NATIVE_MEMORY "[System.Runtime.InteropServices]System.Runtime.InteropServices.NativeMemory::"

__cli_import("try nint " MARSHAL "AllocHGlobal(nint)") void *__net_allocate(size_t, handle *);
__cli_import("try nint " MARSHAL "ReAllocHGlobal(nint, nint)") void *__net_reallocate(void *, size_t, handle *);
__cli_import("void " MARSHAL "FreeHGlobal(nint)") void __net_free(void *);
__cli_import("try void* " NATIVE_MEMORY "AllocZeroed(nuint)") void *__net_allocate_zeroed(size_t, handle *);
__cli_import("nint " MARSHAL "StringToCoTaskMemUTF8(string)") char *__net_to_utf8(handle);
__cli_import("void " MARSHAL "FreeCoTaskMem(nint)") void __net_free_utf8(char *);
__cli_import("int32 System.IntPtr::get_Size()") int __net_pointer_size(void);
__cli_import("bool [System.Runtime]System.OperatingSystem::IsLinux()") bool __net_is_linux(void);
__cli_import("instance int32 System.Exception::get_HResult()") int __net_error_code(handle);
__cli_import("instance class System.Exception System.Exception::get_InnerException()") handle __net_cause(handle);
__cli_import("is System.IO.FileNotFoundException") int __net_is_missing_file(handle);
__cli_import("is System.IO.DirectoryNotFoundException") int __net_is_missing_directory(handle);
__cli_import("is System.IO.PathTooLongException") int __net_is_too_long(handle);
__cli_import("is System.UnauthorizedAccessException") int __net_is_refusal(handle);
__cli_import("is System.ArgumentException") int __net_is_bad_argument(handle);
__cli_import("is System.NotSupportedException") int __net_is_unsupported(handle);
__cli_import("is System.OutOfMemoryException") int __net_is_out_of_memory(handle);

/* From this size on, the system's calloc gets fresh pages, which it need not touch. */
#define FRESH_PAGES (128 * 1024)

void *__sys_allocate(size_t size, bool zeroed) {
    /* On a 32-bit runtime under `wide`, a larger size would be cut short. */
    if (size > __INT_MAX__ && __net_pointer_size() == 4) return NULL;
    handle error;
    bool is_fresh = zeroed && size >= FRESH_PAGES && is_modern_unix();
    void *block = is_fresh ? __net_allocate_zeroed(size, &error) : __net_allocate(size, &error);
    if (error) release(error);
    return block && zeroed && !is_fresh ? memset(block, 0, size) : block;
}

void *__sys_reallocate(void *block, size_t size) {
    if (size > __INT_MAX__ && __net_pointer_size() == 4) return NULL;
    handle error;
    block = __net_reallocate(block, size, &error);
    if (error) release(error);
    return block;
}

void __sys_free(void *block) { __net_free(block); }

char *__take_text(handle string) {
    if (!string) return NULL;
    char *bytes = __net_to_utf8(string), *text = __duplicate(bytes, strlen(bytes));
    __net_free_utf8(bytes);
    release(string);
    return text;
}

int __take_text_into(handle string, char *to, size_t size) {
    char *text = __take_text(string);
    if (!text) return -ENOMEM;
    size_t length = strlen(text);
    if (length < size) memcpy(to, text, length + 1);
    free(text);
    return length < size ? (int)length : -ENAMETOOLONG;
}

/* Windows and Mono give an IOException one of Win32's codes. */
static const struct {
    u16 code, number;
} win32_errors[] = {
    {2, ENOENT},   {3, ENOENT},   {4, EMFILE},   {5, EACCES},      {6, EBADF},    {17, EXDEV},  {19, EROFS},
    {32, EBUSY},   {33, EAGAIN},  {39, ENOSPC},  {80, EEXIST},     {87, EINVAL},  {109, EPIPE}, {112, ENOSPC},
    {123, ENOENT}, {145, ENOTEMPTY}, {183, EEXIST}, {232, EPIPE},  {267, ENOTDIR},
};

#define WIN32_FACILITY 0x8007
#define LAST_COMMON_ERRNO ERANGE

static int error_number(handle exception) {
    if (__net_is_missing_file(exception) || __net_is_missing_directory(exception)) return ENOENT;
    if (__net_is_too_long(exception)) return ENAMETOOLONG;
    if (__net_is_bad_argument(exception)) return EINVAL;
    if (__net_is_unsupported(exception)) return ENOTSUP;
    if (__net_is_out_of_memory(exception)) return ENOMEM;
    if (__net_is_refusal(exception)) {
        handle cause = __net_cause(exception);
        int number = cause ? __net_error_code(cause) : 0;
        release(cause);
        return number == EPERM || number == EBADF || number == EISDIR ? number : EACCES;
    }
    /* Elsewhere the code is the system's errno, whose higher numbers only Linux shares with this library. */
    unsigned code = __net_error_code(exception);
    if (code > 0 && (code <= LAST_COMMON_ERRNO || (code <= ENOTRECOVERABLE && is_modern() && __net_is_linux())))
        return code;
    for (size_t i = 0; i < COUNT_OF(win32_errors); i++)
        if (code == ((unsigned)WIN32_FACILITY << 16 | win32_errors[i].code)) return win32_errors[i].number;
    return EIO;
}

NOINLINE int __error_of(handle exception) {
    if (!exception) return 0;
    int number = error_number(exception);
    release(exception);
    return -number;
}
