/* Between UTF-8 and wide characters. */
#include "wide/utf8.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

#define INVALID ((size_t)UTF8_INVALID)
#define INCOMPLETE ((size_t)UTF8_INCOMPLETE)
#define FROM_STATE ((size_t)-3)

#define LAST_CHARACTER 0x10ffff
#define HIGH_SURROGATES 0xd800
#define LOW_SURROGATES 0xdc00
#define PLANE_1 0x10000

static _Thread_local mbstate_t decoding_state, encoding_state;

/* The length of the character's encoding, or 0 if it has none. */
static int encoded_length(u32 character) {
    if (character < 0x800) return character < 0x80 ? 1 : 2;
    if (character < PLANE_1) return character - HIGH_SURROGATES < 0x800 ? 0 : 3;
    return character <= LAST_CHARACTER ? 4 : 0;
}

int __encode_utf8(char *bytes, u32 character) {
    int length = encoded_length(character);
    if (length == 0) return UTF8_INVALID;
    for (int i = length - 1; i > 0; i--, character >>= 6) bytes[i] = 0x80 | (character & 0x3f);
    bytes[0] = length == 1 ? character : 0xff00 >> length | character;
    return length;
}

int __decode_utf8(mbstate_t *state, u8 byte) {
    if (!state->__missing) {
        if (byte < 0x80) return byte;
        if (byte < 0xc2 || byte > 0xf4) return UTF8_INVALID;
        int length = byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
        *state = (mbstate_t){byte & 0x7f >> length, length - 1, length};
        return UTF8_INCOMPLETE;
    }
    u32 value = state->__value << 6 | (byte & 0x3f);
    int missing = state->__missing - 1;
    /* The second byte already shows an overlong form, a surrogate or a value past the last. */
    bool is_valid = is_continuation(byte) && encoded_length(value << 6 * missing) == state->__length;
    *state = is_valid && missing ? (mbstate_t){value, missing, state->__length} : (mbstate_t){0};
    return !is_valid ? UTF8_INVALID : missing ? UTF8_INCOMPLETE : (int)value;
}

/* One character */

size_t mbrtoc32(char32_t *result, const char *bytes, size_t size, mbstate_t *state) {
    if (!bytes) return mbrtoc32(NULL, "", 1, state);
    for (size_t used = 0; used < size;) {
        int character = __decode_utf8(state ? state : &decoding_state, bytes[used++]);
        if (character == UTF8_INCOMPLETE) continue;
        if (character == UTF8_INVALID) return fail(EILSEQ);
        if (result) *result = character;
        return character ? used : 0;
    }
    return INCOMPLETE;
}

size_t c32rtomb(char *bytes, char32_t character, mbstate_t *state) {
    int length = bytes ? __encode_utf8(bytes, character) : 1;
    return length < 0 ? fail(EILSEQ) : length;
}

size_t mbrtowc(wchar_t *result, const char *bytes, size_t size, mbstate_t *state) {
    char32_t character = 0;
    size_t used = mbrtoc32(&character, bytes, size, state);
    if (used >= INCOMPLETE) return used;
    if ((char32_t)(wchar_t)character != character) return fail(EILSEQ);
    if (result && bytes) *result = character;
    return used;
}

size_t mbrtoc16(char16_t *result, const char *bytes, size_t size, mbstate_t *state) {
    if (!state) state = &decoding_state;
    char32_t character = state->__value;
    size_t used = FROM_STATE;
    if (state->__pending)
        *state = (mbstate_t){0};
    else if ((used = mbrtoc32(&character, bytes, size, state)) >= INCOMPLETE)
        return used;
    if (character >= PLANE_1) {
        *state = (mbstate_t){LOW_SURROGATES + (character & 0x3ff), .__pending = 1};
        character = HIGH_SURROGATES + ((character - PLANE_1) >> 10);
    }
    if (result && bytes) *result = character;
    return used;
}

size_t c16rtomb(char *bytes, char16_t unit, mbstate_t *state) {
    if (!state) state = &encoding_state;
    u32 high = state->__pending ? state->__value : 0;
    *state = (mbstate_t){0};
    if (!bytes) return 1;
    if (high && (u32)unit - LOW_SURROGATES >= 0x400) return fail(EILSEQ);
    if (high) return c32rtomb(bytes, PLANE_1 + ((high - HIGH_SURROGATES) << 10) + (unit - LOW_SURROGATES), state);
    if ((u32)unit - HIGH_SURROGATES >= 0x400) return c32rtomb(bytes, unit, state);
    *state = (mbstate_t){unit, .__pending = 1};
    return 0;
}

size_t mbrtoc8(char8_t *result, const char *bytes, size_t size, mbstate_t *state) {
    if (!state) state = &decoding_state;
    char32_t character = state->__value;
    size_t used = state->__pending ? FROM_STATE : mbrtoc32(&character, bytes, size, state);
    if (used >= INCOMPLETE) return used;
    char units[4];
    int length = __encode_utf8(units, character), next = state->__pending;
    if (result && bytes) *result = units[next];
    *state = next + 1 < length ? (mbstate_t){character, .__pending = next + 1} : (mbstate_t){0};
    return used;
}

size_t c8rtomb(char *bytes, char8_t unit, mbstate_t *state) {
    int character = __decode_utf8(state ? state : &encoding_state, bytes ? unit : 0);
    return character == UTF8_INCOMPLETE ? 0 : c32rtomb(bytes, character, state);
}

int mbtowc(wchar_t *result, const char *bytes, size_t size) {
    size_t used = mbrtowc(result, bytes, size, &(mbstate_t){0});
    return used >= INCOMPLETE ? fail(EILSEQ) : (int)used;
}

size_t wcrtomb(char *bytes, wchar_t character, mbstate_t *state) { return c32rtomb(bytes, character, state); }
size_t mbrlen(const char *bytes, size_t size, mbstate_t *state) { return mbrtowc(NULL, bytes, size, state); }
int mblen(const char *bytes, size_t size) { return mbtowc(NULL, bytes, size); }
int wctomb(char *bytes, wchar_t character) { return bytes ? (int)c32rtomb(bytes, character, NULL) : 0; }
int mbsinit(const mbstate_t *state) { return !state || (!state->__missing && !state->__pending); }
wint_t btowc(int byte) { return (unsigned)byte < 0x80 ? (wint_t)byte : WEOF; }
int wctob(wint_t character) { return character < 0x80 ? (int)character : EOF; }

/* Strings */

size_t mbsrtowcs(wchar_t *to, const char **from, size_t limit, mbstate_t *state) {
    const char *at = *from;
    size_t count = 0, used = 1;
    for (; !to || count < limit; count++, at += used) {
        used = mbrtowc(to ? to + count : NULL, at, -1, state);
        if (used == 0 || used == INVALID) break;
    }
    if (to) *from = used ? at : NULL;
    return used == INVALID ? INVALID : count;
}

size_t wcsrtombs(char *to, const wchar_t **from, size_t limit, mbstate_t *state) {
    size_t size = 0;
    for (const wchar_t *at = *from;; at++) {
        if (to) *from = at;
        if (to && size == limit) return size;
        size_t length = encoded_length(*at);
        if (length == 0) return fail(EILSEQ);
        if (to && length > limit - size) return size;
        if (to) __encode_utf8(to + size, *at);
        if (!*at) break;
        size += length;
    }
    if (to) *from = NULL;
    return size;
}

size_t mbstowcs(wchar_t *to, const char *from, size_t limit) { return mbsrtowcs(to, &from, limit, &(mbstate_t){0}); }
size_t wcstombs(char *to, const wchar_t *from, size_t limit) { return wcsrtombs(to, &from, limit, NULL); }

char *__narrow_copy(const wchar_t *text) {
    size_t size = wcstombs(NULL, text, 0);
    char *copy = size == INVALID ? NULL : malloc(size + 1);
    if (copy) wcstombs(copy, text, size + 1);
    return copy;
}
