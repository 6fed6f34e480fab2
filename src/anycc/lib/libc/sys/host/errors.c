/* The host's error numbers. */
#include "sys/host/host.h"

HOST_AS("__errno_location", int *, errno_address, (void));

/* By the host's number. This library's are those of Linux on all processors but MIPS. */
static const u8 translations[] = {
#if defined __wasi__
    [1] = E2BIG, [2] = EACCES, [6] = EAGAIN, [8] = EBADF, [10] = EBUSY, [16] = EDEADLK, [18] = EDOM, [19] = EDQUOT,
    [20] = EEXIST, [21] = EFAULT, [22] = EFBIG, [25] = EILSEQ, [27] = EINTR, [28] = EINVAL, [29] = EIO, [31] = EISDIR,
    [32] = ELOOP, [33] = EMFILE, [34] = EMLINK, [37] = ENAMETOOLONG, [41] = ENFILE, [43] = ENODEV, [44] = ENOENT,
    [46] = ENOLCK, [48] = ENOMEM, [51] = ENOSPC, [52] = ENOSYS, [54] = ENOTDIR, [55] = ENOTEMPTY, [58] = ENOTSUP,
    [59] = ENOTTY, [60] = ENXIO, [61] = EOVERFLOW, [63] = EPERM, [64] = EPIPE, [68] = ERANGE, [69] = EROFS,
    [70] = ESPIPE, [73] = ETIMEDOUT, [75] = EXDEV, [76] = EACCES,
#define SHARED_UP_TO 0
#elif defined __mips__
    [45] = EDEADLK, [46] = ENOLCK, [78] = ENAMETOOLONG, [79] = EOVERFLOW, [88] = EILSEQ, [89] = ENOSYS, [90] = ELOOP,
    [93] = ENOTEMPTY, [122] = ENOTSUP, [145] = ETIMEDOUT,
#define SHARED_UP_TO ERANGE
#else
    0,
#define SHARED_UP_TO ENOTRECOVERABLE
#endif
};

NOINLINE int __host_failure(void) {
    unsigned number = *__host_errno_address();
    if (number < COUNT_OF(translations) && translations[number]) return -translations[number];
    return number <= SHARED_UP_TO ? -(int)number : -EIO;
}

void __clear_host_errno(void) { *__host_errno_address() = 0; }
