/* UTF-8, the one multibyte encoding. */
#ifndef ANYCC_UTF8_H
#define ANYCC_UTF8_H

#include "internal.h"
#include <bits/mbstate.h>

#define UTF8_INVALID (-1)
#define UTF8_INCOMPLETE (-2)

INLINE bool is_continuation(int byte) { return (byte & 0xc0) == 0x80; }

/* The number of bytes written, at most four, or UTF8_INVALID. */
int __encode_utf8(char *bytes, u32 character);

/* Feeds one byte in, and gives a character, UTF8_INCOMPLETE or UTF8_INVALID. */
int __decode_utf8(mbstate_t *state, u8 byte);

/* The text in UTF-8, to be freed; NULL with errno set. */
char *__narrow_copy(const wchar_t *text);

#endif
