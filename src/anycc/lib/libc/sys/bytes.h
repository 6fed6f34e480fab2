/* The system's routines for runs of bytes. Call each only if its test holds. */
#ifndef ANYCC_SYS_BYTES_H
#define ANYCC_SYS_BYTES_H

#ifdef __dotnet__

/* Mono's MemoryCopy goes wrong when the two overlap. */
__cli_import("modern") int __sys_can_move(void);
__cli_import("void System.Buffer::MemoryCopy(void*, void*, uint64, uint64)")
void __net_memory_copy(const void *from, void *to, u64 room, u64 size);
#define __sys_move(to, from, size) __net_memory_copy(from, to, size, size)

#else

#define __sys_can_move() 1
__host_import("memmove") void *__sys_move(void *, const void *, size_t);

#endif

#if defined __dotnet__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

/* A mark is a bit for each byte of a vector, with the first byte's lowest. */
__cli_import("modern") int __sys_has_vectors(void);
__cli_import("vector_size") int __sys_vector_size(void);
__cli_import("mark equal") u64 __sys_mark_equal(const void *, u8);
__cli_import("mark equal_or_zero") u64 __sys_mark_equal_or_zero(const void *, u8);
__cli_import("mark unequal") u64 __sys_mark_unequal(const void *, const void *);
__cli_import("mark unequal_or_zero") u64 __sys_mark_unequal_or_zero(const void *, const void *);
/* The same for four vectors in a row, with their marks combined. */
__cli_import("mark group equal") u64 __sys_group_equal(const void *, u8);
__cli_import("mark group equal_or_zero") u64 __sys_group_equal_or_zero(const void *, u8);
__cli_import("mark group unequal") u64 __sys_group_unequal(const void *, const void *);
__cli_import("mark group unequal_or_zero") u64 __sys_group_unequal_or_zero(const void *, const void *);

#else

#define __sys_has_vectors() 0
#define __sys_vector_size() 0
#define __sys_mark_equal(bytes, byte) 0ULL
#define __sys_mark_equal_or_zero(bytes, byte) 0ULL
#define __sys_mark_unequal(a, b) 0ULL
#define __sys_mark_unequal_or_zero(a, b) 0ULL
#define __sys_group_equal(bytes, byte) 0ULL
#define __sys_group_equal_or_zero(bytes, byte) 0ULL
#define __sys_group_unequal(a, b) 0ULL
#define __sys_group_unequal_or_zero(a, b) 0ULL

#endif
#endif
