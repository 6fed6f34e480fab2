"""Which header declares the names that programs most often forget to include."""

from typing import Final

from anycc.c.sema.context import Context

_NAMES: Final = {
    "assert.h": "assert static_assert",
    "ctype.h": "isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper",
    "errno.h": "errno EINVAL ENOENT ENOMEM ERANGE",
    "limits.h": "CHAR_BIT INT_MAX INT_MIN LONG_MAX LONG_MIN UINT_MAX ULONG_MAX",
    "math.h": "ceil cos exp fabs floor fmod log pow round sin sqrt tan",
    "stdarg.h": "va_arg va_copy va_end va_list va_start",
    "stdbool.h": "bool false true",
    "stddef.h": "NULL offsetof ptrdiff_t size_t wchar_t",
    "stdint.h": "SIZE_MAX int8_t int16_t int32_t int64_t intptr_t uint8_t uint16_t uint32_t uint64_t uintptr_t",
    "stdio.h": "EOF FILE fclose fflush fgets fopen fprintf fputs fread fwrite getchar perror printf putchar puts "
    "scanf snprintf sprintf sscanf stderr stdin stdout",
    "stdlib.h": "EXIT_FAILURE EXIT_SUCCESS abort abs atoi calloc exit free getenv malloc qsort rand realloc strtol",
    "string.h": "memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strlen strncmp strncpy strstr",
    "time.h": "clock time time_t",
    "unistd.h": "close read ssize_t write",
}


def providing_header(name: str) -> str:
    for header, names in _NAMES.items():
        if name in names.split(" "):
            return header
    return ""


def suggest_header(cx: Context, name: str, location: int) -> None:
    header = providing_header(name)
    if header != "":
        cx.note(location, f"'{name}' is declared in <{header}>; did you forget to include it?")
