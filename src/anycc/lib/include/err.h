#ifndef _ERR_H
#define _ERR_H

#include <features.h>

void warn(const char *, ...) __anycc_printf(1, 2);
void warnx(const char *, ...) __anycc_printf(1, 2);
void vwarn(const char *, __builtin_va_list) __anycc_printf(1, 0);
void vwarnx(const char *, __builtin_va_list) __anycc_printf(1, 0);
__anycc_noreturn void err(int, const char *, ...) __anycc_printf(2, 3);
__anycc_noreturn void errx(int, const char *, ...) __anycc_printf(2, 3);
__anycc_noreturn void verr(int, const char *, __builtin_va_list) __anycc_printf(2, 0);
__anycc_noreturn void verrx(int, const char *, __builtin_va_list) __anycc_printf(2, 0);

#endif
