#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H

/* Only the macros that read the results of system and pclose: there is no fork. */
#include <bits/wait.h>
#include <sys/types.h>

#endif
