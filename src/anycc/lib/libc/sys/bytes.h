/* The system's routines for long runs of bytes. */
#ifndef ANYCC_SYS_BYTES_H
#define ANYCC_SYS_BYTES_H

#ifdef __dotnet__

__cli_import("void System.Buffer::MemoryCopy(void*, void*, uint64, uint64)")
void __net_memory_copy(const void *from, void *to, u64 room, u64 size);

INLINE void move_bytes(void *to, const void *from, size_t size) { __net_memory_copy(from, to, size, size); }

#else

__host_import("memmove") void *__host_memmove(void *, const void *, size_t);

INLINE void move_bytes(void *to, const void *from, size_t size) { __host_memmove(to, from, size); }

#endif
#endif
