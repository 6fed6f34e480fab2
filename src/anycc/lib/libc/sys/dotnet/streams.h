/* System.IO.Stream, as the descriptors use it. */
#ifndef ANYCC_DOTNET_STREAMS_H
#define ANYCC_DOTNET_STREAMS_H

#include "sys/dotnet/dotnet.h"

#define STREAM "System.IO.Stream"
#define FILE_STREAM "System.IO.FileStream"
#define ACCESS "enum System.IO.FileAccess"

__cli_import("instance bool " STREAM "::get_CanSeek()") bool __net_can_seek(handle);
__cli_import("try instance int64 " STREAM "::Seek(int64, enum System.IO.SeekOrigin)")
i64 __net_seek(handle, i64, int, handle *);
__cli_import("try instance int32 " STREAM "::Read(span<uint8>)") int __net_read_span(handle, void *, int, handle *);
__cli_import("try instance void " STREAM "::Dispose()") void __net_close(handle, handle *);
__cli_import("try instance void " FILE_STREAM "::Lock(int64, int64)") void __net_lock(handle, i64, i64, handle *);
__cli_import("try instance void " FILE_STREAM "::Unlock(int64, int64)") void __net_unlock(handle, i64, i64, handle *);

enum { READ = 1, WRITE = 2 };

/* An unbuffered FileStream on a file that exists, with no descriptor. */
handle __open_stream(const char *path, int flags, handle *error);

/* Releases the handle too, which may be NULL. */
int __close_stream(handle stream);

i64 __seek_standard(struct file *file, i64 offset, int whence);

#endif
