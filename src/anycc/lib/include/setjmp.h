#ifndef _SETJMP_H
#define _SETJMP_H

#include <features.h>

/* Word 0 marks the frame, and word 1 numbers the call of setjmp in it. */
typedef void *jmp_buf[4];

#define setjmp(env) __builtin_anycc_setjmp(env)
__anycc_noreturn void longjmp(jmp_buf, int);

#ifdef __ANYCC_POSIX
/* Word 2 says whether word 3 holds a signal mask to restore. */
typedef jmp_buf sigjmp_buf;

void **__anycc_save_signal_mask(sigjmp_buf, int);
#define _setjmp(env) __builtin_anycc_setjmp(env)
#define sigsetjmp(env, save_mask) __builtin_anycc_setjmp(__anycc_save_signal_mask(env, save_mask))
__anycc_noreturn void _longjmp(jmp_buf, int);
__anycc_noreturn void siglongjmp(sigjmp_buf, int);
#endif

#endif
