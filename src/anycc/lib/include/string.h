#ifndef _STRING_H
#define _STRING_H

#include <bits/size.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t) __attribute__((__anycc_pure__));
void *memchr(const void *, int, size_t) __attribute__((__anycc_pure__));

size_t strlen(const char *) __attribute__((__anycc_pure__));
char *strcpy(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *);
char *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *) __attribute__((__anycc_pure__));
int strncmp(const char *, const char *, size_t) __attribute__((__anycc_pure__));
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strchr(const char *, int) __attribute__((__anycc_pure__));
char *strrchr(const char *, int) __attribute__((__anycc_pure__));
size_t strspn(const char *, const char *) __attribute__((__anycc_pure__));
size_t strcspn(const char *, const char *) __attribute__((__anycc_pure__));
char *strpbrk(const char *, const char *) __attribute__((__anycc_pure__));
char *strstr(const char *, const char *) __attribute__((__anycc_pure__));
char *strtok(char *, const char *);
char *strerror(int);

#if defined __ANYCC_POSIX || defined __ANYCC_C23
void *memccpy(void *, const void *, int, size_t);
char *strdup(const char *);
char *strndup(const char *, size_t);
#endif

#ifdef __ANYCC_C23
void *memset_explicit(void *, int, size_t);
#endif

#ifdef __ANYCC_POSIX
size_t strnlen(const char *, size_t) __attribute__((__anycc_pure__));
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
char *strtok_r(char *, const char *, char **);
int strerror_r(int, char *, size_t);
char *strsignal(int);
#endif

#ifdef __ANYCC_BSD
#include <strings.h>

char *strsep(char **, const char *);
void explicit_bzero(void *, size_t);
#endif

#ifdef __ANYCC_GNU
void *memmem(const void *, size_t, const void *, size_t);
void *mempcpy(void *, const void *, size_t);
void *memrchr(const void *, int, size_t);
char *strcasestr(const char *, const char *);
char *strchrnul(const char *, int);
#endif

#endif
