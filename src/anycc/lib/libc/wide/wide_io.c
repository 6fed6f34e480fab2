/* Wide characters on streams. They travel as UTF-8, so bytes and wide characters may be mixed on one stream. */
#include "stdio/format.h"
#include "stdio/stream.h"
#include "wide/utf8.h"
#include <stdlib.h>
#include <wchar.h>

int fwide(FILE *stream, int wish) {
    if (!stream->orientation && (stream->read_at || stream->write_at)) stream->orientation = -1;
    if (!stream->orientation) stream->orientation = (wish > 0) - (wish < 0);
    return stream->orientation;
}

static void lock_as_wide(FILE *stream) {
    lock_stream(stream);
    fwide(stream, 1);
}

wint_t fgetwc(FILE *stream) {
    mbstate_t state = {0};
    int character = UTF8_INCOMPLETE;
    lock_as_wide(stream);
    for (int byte; character == UTF8_INCOMPLETE && (byte = read_byte(stream)) != EOF;)
        character = __decode_utf8(&state, byte);
    if (character == UTF8_INVALID || state.__missing) mark_failed(stream, EILSEQ);
    unlock_stream(stream);
    return character < 0 ? WEOF : (wint_t)character;
}

wint_t ungetwc(wint_t character, FILE *stream) {
    char bytes[4];
    int left = __encode_utf8(bytes, character);
    lock_as_wide(stream);
    while (left > 0 && __unread_byte((u8)bytes[left - 1], stream) != EOF) left--;
    unlock_stream(stream);
    return left ? WEOF : character;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
    int length = 0;
    lock_as_wide(stream);
    for (wint_t character = 0; length < size - 1 && character != '\n' && (character = fgetwc(stream)) != WEOF;)
        line[length++] = character;
    unlock_stream(stream);
    if (length == 0 && size != 1) return NULL;
    line[length] = 0;
    return line;
}

wint_t fputwc(wchar_t character, FILE *stream) {
    char bytes[4];
    int size = __encode_utf8(bytes, character);
    lock_as_wide(stream);
    bool is_written = size < 0 ? !mark_failed(stream, EILSEQ) : __write_bytes(stream, bytes, size) == (size_t)size;
    unlock_stream(stream);
    return is_written ? (wint_t)character : WEOF;
}

int fputws(const wchar_t *text, FILE *stream) { return fwprintf(stream, L"%ls", text) < 0 ? EOF : 1; }
wint_t getwc(FILE *stream) { return fgetwc(stream); }
wint_t getwchar(void) { return fgetwc(stdin); }
wint_t putwc(wchar_t character, FILE *stream) { return fputwc(character, stream); }
wint_t putwchar(wchar_t character) { return fputwc(character, stdout); }

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments) {
    char *narrow_format = __narrow_copy(format);
    fwide(stream, 1);
    int length = narrow_format ? __format_to_stream(stream, narrow_format, arguments, true) : -1;
    free(narrow_format);
    return length;
}

int vswprintf(wchar_t *text, size_t size, const wchar_t *format, va_list arguments) {
    char *narrow_format = __narrow_copy(format), *bytes = NULL;
    int byte_count = narrow_format && size ? __format_to_heap(&bytes, narrow_format, arguments, true) : -1;
    int length = 0, at = 0;
    for (int used; at < byte_count && (size_t)length + 1 < size; length++, at += MAX(used, 1))
        if ((used = mbtowc(text + length, bytes + at, byte_count - at)) < 0) break;
    if (size) text[length] = 0;
    free(narrow_format);
    free(bytes);
    return at == byte_count ? length : -1;
}

static int scan(FILE *stream, const char *text, const wchar_t *format, va_list arguments) {
    char *narrow_format = __narrow_copy(format);
    int count = narrow_format ? __scan(stream, text, narrow_format, arguments, true) : EOF;
    free(narrow_format);
    return count;
}

int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments) {
    fwide(stream, 1);
    return scan(stream, NULL, format, arguments);
}

int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments) {
    char *bytes = __narrow_copy(text);
    int count = bytes ? scan(NULL, bytes, format, arguments) : EOF;
    free(bytes);
    return count;
}

int vwprintf(const wchar_t *format, va_list arguments) { return vfwprintf(stdout, format, arguments); }
int vwscanf(const wchar_t *format, va_list arguments) { return vfwscanf(stdin, format, arguments); }
int wprintf(const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(vwprintf(format, arguments)); }
int wscanf(const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(vwscanf(format, arguments)); }
int fwprintf(FILE *stream, const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(vfwprintf(stream, format, arguments)); }
int fwscanf(FILE *stream, const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(vfwscanf(stream, format, arguments)); }

int swprintf(wchar_t *text, size_t size, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(vswprintf(text, size, format, arguments));
}

int swscanf(const wchar_t *text, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(vswscanf(text, format, arguments));
}
