#ifndef _STDIO_H
#define _STDIO_H

#include <bits/seek.h>
#include <bits/size.h>

typedef struct __anycc_file FILE;
typedef struct {
    __INT64_TYPE__ __offset;
} fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 1000
#define L_tmpnam 260
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int remove(const char *);
int rename(const char *, const char *);
FILE *tmpfile(void);
char *tmpnam(char *);

FILE *fopen(const char *, const char *);
FILE *freopen(const char *, const char *, FILE *);
int fclose(FILE *);
int fflush(FILE *);
void setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);

int printf(const char *, ...) __anycc_printf(1, 2);
int fprintf(FILE *, const char *, ...) __anycc_printf(2, 3);
int sprintf(char *, const char *, ...) __anycc_printf(2, 3);
int snprintf(char *, size_t, const char *, ...) __anycc_printf(3, 4);
int vprintf(const char *, __builtin_va_list) __anycc_printf(1, 0);
int vfprintf(FILE *, const char *, __builtin_va_list) __anycc_printf(2, 0);
int vsprintf(char *, const char *, __builtin_va_list) __anycc_printf(2, 0);
int vsnprintf(char *, size_t, const char *, __builtin_va_list) __anycc_printf(3, 0);
int scanf(const char *, ...) __anycc_scanf(1, 2);
int fscanf(FILE *, const char *, ...) __anycc_scanf(2, 3);
int sscanf(const char *, const char *, ...) __anycc_scanf(2, 3);
int vscanf(const char *, __builtin_va_list) __anycc_scanf(1, 0);
int vfscanf(FILE *, const char *, __builtin_va_list) __anycc_scanf(2, 0);
int vsscanf(const char *, const char *, __builtin_va_list) __anycc_scanf(2, 0);

int fgetc(FILE *);
int getc(FILE *);
int getchar(void);
int ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);
int fputc(int, FILE *);
int putc(int, FILE *);
int putchar(int);
int fputs(const char *, FILE *);
int puts(const char *);
size_t fwrite(const void *, size_t, size_t, FILE *);

int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *, fpos_t *);
int fsetpos(FILE *, const fpos_t *);

void clearerr(FILE *);
int feof(FILE *);
int ferror(FILE *);
void perror(const char *);

#ifdef __ANYCC_POSIX
typedef __builtin_va_list va_list;
typedef __INT64_TYPE__ off_t;
typedef __PTRDIFF_TYPE__ ssize_t;

#define P_tmpdir "/tmp"

FILE *fdopen(int, const char *);
FILE *fmemopen(void *, size_t, const char *);
FILE *open_memstream(char **, size_t *);
FILE *popen(const char *, const char *);
int pclose(FILE *);
int fileno(FILE *);
int fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
ssize_t getline(char **, size_t *, FILE *);
ssize_t getdelim(char **, size_t *, int, FILE *);
int dprintf(int, const char *, ...) __anycc_printf(2, 3);
int vdprintf(int, const char *, va_list) __anycc_printf(2, 0);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
int getc_unlocked(FILE *);
int getchar_unlocked(void);
int putc_unlocked(int, FILE *);
int putchar_unlocked(int);
void setlinebuf(FILE *);
#endif

#ifdef __ANYCC_GNU
int asprintf(char **, const char *, ...) __anycc_printf(2, 3);
int vasprintf(char **, const char *, va_list) __anycc_printf(2, 0);
#endif

#if defined __ANYCC_GNU || defined _LARGEFILE64_SOURCE
#define fopen64 fopen
#define fseeko64 fseeko
#define ftello64 ftello
#endif

#endif
