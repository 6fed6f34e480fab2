/* The numbers and layouts of Linux's and WASI's C libraries, which this layer calls with scalars only. */
#ifndef ANYCC_HOST_H
#define ANYCC_HOST_H

#include "sys/sys.h"

#define HOST(Result, name, parameters) __host_import(#name) Result __host_##name parameters
#define HOST_AS(symbol, Result, name, parameters) __host_import(symbol) Result __host_##name parameters

/* The ending of the names that take 64-bit offsets and inode numbers. */
#if defined __gnu_linux__ && __SIZEOF_LONG__ == 4
#define LARGE "64"
#else
#define LARGE ""
#endif

/* 32-bit Linux keeps a 32-bit time_t under the plain names, except on newer processors. */
#if defined __linux__ && __SIZEOF_LONG__ == 4 && !defined __riscv && !defined __x86_64__
#define HOST_HAS_SHORT_TIME 1
struct host_time {
    long seconds, nanoseconds;
};
#else
struct host_time {
    i64 seconds, nanoseconds;
};
#endif

#ifdef __wasi__
#define NAME_OFFSET 9
enum { H_APPEND = 1, H_CREAT = 0x1000, H_TRUNC = 0x8000, H_EXCL = 0x4000, H_NONBLOCK = 4, H_SYNC = 16,
       H_NOFOLLOW = 0x1000000, H_DIRECTORY = 0x2000, H_ALWAYS = 0, H_READ = 0x4000000, H_WRITE = 0x10000000 };
enum { H_AT_FDCWD = -2 };
#else
#define NAME_OFFSET 19
#if defined __mips__
enum { H_APPEND = 8, H_CREAT = 0x100, H_EXCL = 0x400, H_NONBLOCK = 0x80, H_SYNC = 0x4010, H_MAP_ANONYMOUS = 0x800 };
enum { H_GETLK = sizeof(long) == 4 ? 33 : 14, H_SETLK = sizeof(long) == 4 ? 34 : 6, H_SETLKW = H_SETLK + 1 };
#else
enum { H_APPEND = 02000, H_CREAT = 0100, H_EXCL = 0200, H_NONBLOCK = 04000, H_SYNC = 04010000, H_MAP_ANONYMOUS = 0x20 };
#if __SIZEOF_LONG__ == 4 && !defined __x86_64__
enum { H_GETLK = 12, H_SETLK, H_SETLKW };
#else
enum { H_GETLK = 5, H_SETLK, H_SETLKW };
#endif
#endif
#if defined __arm__ || defined __aarch64__ || defined __powerpc__
enum { H_DIRECTORY = 040000, H_NOFOLLOW = 0100000 };
#else
enum { H_DIRECTORY = 0200000, H_NOFOLLOW = 0400000 };
#endif
enum { H_TRUNC = 01000, H_ALWAYS = 02000000 /* O_CLOEXEC */, H_AT_FDCWD = -100 };
#endif

/* The host's errno, in this library's numbering and negated. */
int __host_failure(void);
void __clear_host_errno(void);

INLINE i64 checked(i64 result) { return result < 0 ? __host_failure() : result; }

#endif
