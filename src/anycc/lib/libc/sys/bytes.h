/* The system's routines for long runs of bytes. Call each only if its test holds, and with at most INT_MAX bytes
 * for a search. A search gives an index, or -1. */
#ifndef ANYCC_SYS_BYTES_H
#define ANYCC_SYS_BYTES_H

#ifdef __dotnet__

#define SPANS "[System.Memory]System.MemoryExtensions::"

/* Mono's MemoryCopy goes wrong when the two overlap. */
__cli_import("modern") int __sys_can_move(void);
__cli_import("void System.Buffer::MemoryCopy(void*, void*, uint64, uint64)")
void __net_memory_copy(const void *from, void *to, u64 room, u64 size);
#define __sys_move(to, from, size) __net_memory_copy(from, to, size, size)

__cli_import("modern") int __sys_has_vectors(void);
__cli_import("int32 " SPANS "IndexOf<uint8>(readonlyspan<!!0>, !!0)") int __sys_find_byte(const void *, int, u8);
__cli_import("int32 " SPANS "LastIndexOf<uint8>(readonlyspan<!!0>, !!0)") int __sys_find_last(const void *, int, u8);
__cli_import("int32 " SPANS "IndexOfAny<uint8>(readonlyspan<!!0>, !!0, !!0)")
int __sys_find_either(const void *, int, u8, u8);
__cli_import("int32 " SPANS "IndexOf<uint8>(readonlyspan<!!0>, readonlyspan<!!0>)")
int __sys_find_run(const void *, int, const void *, int);
__cli_import("int32 " SPANS "SequenceCompareTo<uint8>(readonlyspan<!!0>, readonlyspan<!!0>)")
int __sys_compare(const void *, int, const void *, int);

#else

#define __sys_can_move() 1
__host_import("memmove") void *__sys_move(void *, const void *, size_t);

/* musl searches no faster than this library does. */
#define __sys_has_vectors() 0
#define __sys_find_byte(bytes, size, byte) (-1)
#define __sys_find_last(bytes, size, byte) (-1)
#define __sys_find_either(bytes, size, first, second) (-1)
#define __sys_find_run(bytes, size, run, length) (-1)
#define __sys_compare(a, a_size, b, b_size) 0

#endif
#endif
