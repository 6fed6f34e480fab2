/* What the files of the .NET system layer share. Names that start with `__net_` are members of the base library. */
#ifndef ANYCC_DOTNET_H
#define ANYCC_DOTNET_H

#include "sys/sys.h"

typedef void *handle;

#define TICKS_PER_SECOND 10000000
#define UNIX_EPOCH_TICKS 621355968000000000LL
#define TICKS_MASK 0x3fffffffffffffffLL /* a DateTime's top two bits are its kind */
#define KIND_UTC (1LL << 62)

__cli_import("modern") int __net_is_modern(void);
__cli_import("release") void __net_release(handle);
__cli_import("field char System.IO.Path::DirectorySeparatorChar") int __net_separator(void);
__cli_import("newarr uint8") handle __net_new_bytes(int);
__cli_import("void System.Runtime.InteropServices.Marshal::Copy(uint8[], int32, nint, int32)")
void __net_copy_from_array(handle, int, void *, int);

#define is_modern() __net_is_modern()
#define release(object) __net_release(object)
#define is_windows() (__net_separator() == '\\')

/* Only there does the base library know of modes, links and descriptors. */
#define is_modern_unix() (is_modern() && !is_windows())

/* These three release their handle. */
int __error_of(handle exception);                          /* negated, or 0 for NULL */
char *__take_text(handle string);                          /* from malloc; NULL for NULL */
int __take_text_into(handle string, char *to, size_t size); /* the length, or a negated error */

/* An open file: what a descriptor and its duplicates share. */
struct file {
    int references, lock;
    int flags;
    int standard; /* which standard stream it is, or NOT_STANDARD */
    bool can_seek, path_is_link, is_terminal;
    i64 position;
    handle stream;    /* a System.IO.Stream; made at first use for a standard one */
    handle read_view; /* a read-only FileStream on the same descriptor, for read locks */
    handle transfer;  /* a byte[], where there are no spans */
    handle early_read; /* a Task<int> that reads into `transfer`, for poll or O_NONBLOCK */
    int early_taken;   /* how many of its bytes have been handed on */
    char *path;       /* absolute; NULL for a pipe or a standard stream */
    u64 inode;        /* 0 until it is needed */
};

#define NOT_STANDARD (-1)
#define TRANSFER_SIZE (32 * 1024)

/* Counts a reference, which __put_file gives back. */
struct file *__get_file(int fd);
int __put_file(struct file *file);

void __connect_standard(struct file *file);

/* Set by the first call that may leave a read running; it serves the reads that must see its bytes. */
extern i64 (*__read_early)(struct file *file, void *bytes, int size);

/* Reads or writes a file whose lock the caller holds. */
i64 __transfer_locked(struct file *file, void *bytes, int size, i64 offset, bool writes);

/* Opening a file sets the pointer, so that a program which opens none links none of this. */
i64 __append_in_turn(struct file *file, void *bytes, int size, i64 offset);
extern typeof(__append_in_turn) *__append;

/* Takes over the stream and the path, and returns a descriptor. */
int __add_file(handle stream, int flags, char *path, bool path_is_link);

/* A new handle of a FileStream for the file, or NULL if it has none. */
handle __file_stream(struct file *file);

u64 __inode_of_path(const char *path, bool may_be_link);
u64 __inode_of_file(struct file *file);
char *__absolute_path(const char *path);

/* .NET's FileAttributes of a path, not following a link; or a negated error. */
enum { IS_READ_ONLY = 1, IS_DIRECTORY = 16, IS_LINK = 1024 };
int __attributes(const char *path);
int __check_parent(const char *path);
unsigned __mode_to_create(unsigned mode);

/* Set once a record lock is held: closing any descriptor of a file drops the process's locks on it. */
extern void (*__forget_record_locks)(struct file *);

/* F_GETLK for the bytes from `start` up to `end`. The system's descriptor must be one that holds a lock. */
struct flock;
int __find_listed_conflict(int system_fd, struct flock *range, i64 start, i64 end);

/* The number after `label` in /proc/self/status, or -1. */
i64 __process_status(const char *label, int skipped, int base);

#endif
