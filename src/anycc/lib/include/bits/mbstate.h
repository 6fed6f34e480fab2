#ifndef _BITS_MBSTATE_H
#define _BITS_MBSTATE_H

/* A character that is part-way through conversion. */
typedef struct {
    unsigned __value;
    unsigned char __missing, __length, __pending;
} mbstate_t;

#endif
