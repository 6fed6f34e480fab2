#ifndef _SYS_IOCTL_H
#define _SYS_IOCTL_H

/* No request is defined, so ioctl always fails with ENOTTY. */
int ioctl(int, unsigned long, ...);

#endif
