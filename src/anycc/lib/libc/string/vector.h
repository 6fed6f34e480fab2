/* Looking at bytes a vector at a time. Call these only once `vectors_are_on` or `use_vectors` has said so.
 * Only the shortest are inlined, so a short run seldom loads the system's vector types. */
#ifndef ANYCC_VECTOR_H
#define ANYCC_VECTOR_H

#include "sys/sys.h"
#include "sys/bytes.h"

/* Their first use costs some milliseconds, so they wait until that much work has been done without them. */
#define WORDS_BEFORE_VECTORS 2000000

#define LARGEST_VECTOR 64

extern bool __vectors_are_on;
extern size_t __words_without_vectors;
bool __start_vectors(void);

INLINE bool vectors_are_on(void) { return __sys_has_vectors() && likely(__vectors_are_on); }

/* If the answer is no, the caller is about to look at one word. */
INLINE bool use_vectors(void) {
    if (!__sys_has_vectors()) return false;
    return __vectors_are_on || (++__words_without_vectors >= WORDS_BEFORE_VECTORS && __start_vectors());
}

size_t __vector_strlen(const char *text);
char *__vector_stpcpy(char *to, const char *from);
char *__vector_strchrnul(const char *text, u8 byte);
void *__vector_memchr(const void *bytes, u8 byte, size_t size);
int __vector_memcmp(const u8 *a, const u8 *b, size_t size);
int __vector_strcmp(const u8 *a, const u8 *b);
int __vector_strncmp(const u8 *a, const u8 *b, size_t limit);

/* These look at whole vectors only, and leave the rest to the caller. */

/* A size, at most `size`, beyond which `byte` does not occur. */
size_t __vector_trim(const u8 *bytes, u8 byte, size_t size);
/* A place, less than `places`, before which the needle does not start.
 * There must be at least LARGEST_VECTOR places. */
size_t __vector_skip_to_candidate(const u8 *bytes, size_t places, const u8 *needle, size_t length);
/* strcspn, or -1 if the text's first vector does not settle it. */
int __vector_short_strcspn(const char *text, const char *stops);

#endif
