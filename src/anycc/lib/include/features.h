#ifndef _FEATURES_H
#define _FEATURES_H

/* Which names the ISO C headers declare. As with glibc, POSIX is visible unless -std=cNN asks for ISO C alone. */
#if defined _GNU_SOURCE
#define __ANYCC_GNU 1
#endif

#if !defined __STRICT_ANSI__ || defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE
#define __ANYCC_POSIX 1
#define __ANYCC_BSD 1
#elif defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || defined _REENTRANT
#define __ANYCC_POSIX 1
#endif

#if __STDC_VERSION__ > 201710L || defined _GNU_SOURCE || defined _ISOC2X_SOURCE || defined _ISOC23_SOURCE
#define __ANYCC_C23 1
#endif

#define __anycc_noreturn __attribute__((__noreturn__))
#define __anycc_printf(format, first) __attribute__((__format__(__printf__, format, first)))
#define __anycc_scanf(format, first) __attribute__((__format__(__scanf__, format, first)))

#endif
