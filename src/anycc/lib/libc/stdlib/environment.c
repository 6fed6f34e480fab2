/* Environment variables. Listing them all is slow on .NET, so getenv asks for one at a time until a change or a
 * use of `environ` needs the table. */
#include "sys/sys.h"
#include <stdlib.h>
#include <string.h>

char **environ;

static bool is_loaded;
static char **own_table; /* what `environ` was when this file last allocated it */
static int environment_lock;

char **__environment(void) {
    if (!is_loaded && !environ) environ = __sys_variables();
    is_loaded = true;
    return environ;
}

static char **find_entry(const char *name, size_t length) {
    for (char **entry = __environment(); entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') return entry;
    return NULL;
}

char *getenv(const char *name) {
    char *value = NULL;
    lock(&environment_lock);
    if (is_loaded || environ) {
        size_t length = strlen(name);
        char **entry = find_entry(name, length);
        if (entry) value = *entry + length + 1;
    } else {
        value = __sys_get_variable(name);
    }
    unlock(&environment_lock);
    return value;
}

static int append_entry(char *text) {
    size_t count = 0;
    while (environ && environ[count]) count++;
    char **table = malloc((count + 2) * sizeof *table);
    if (!table) return -1;
    if (count) memcpy(table, environ, count * sizeof *table);
    table[count] = text;
    table[count + 1] = NULL;
    free(own_table);
    environ = own_table = table;
    return 0;
}

/* `text` is NAME=VALUE. The text that it replaces stays allocated, as a caller of getenv may still hold it. */
static int put_entry(const char *name, char *text) {
    size_t length = strlen(name);
    int result = 0;
    lock(&environment_lock);
    char **entry = find_entry(name, length);
    if (entry)
        *entry = text;
    else
        result = append_entry(text);
    if (result == 0) __sys_set_variable(name, text + length + 1);
    unlock(&environment_lock);
    return result;
}

static bool is_valid_name(const char *name) { return name && *name && !strchr(name, '='); }

int setenv(const char *name, const char *value, int overwrite) {
    if (!is_valid_name(name)) return fail(EINVAL);
    const char *old = getenv(name);
    if (old && (!overwrite || strcmp(old, value) == 0)) return 0;
    char *text = malloc(strlen(name) + strlen(value) + 2);
    return text ? put_entry(name, strcat(strcat(strcpy(text, name), "="), value)) : -1;
}

static int remove_variable(const char *name) {
    if (!is_valid_name(name)) return fail(EINVAL);
    lock(&environment_lock);
    for (char **entry; (entry = find_entry(name, strlen(name)));)
        for (; *entry; entry++) entry[0] = entry[1];
    __sys_set_variable(name, NULL);
    unlock(&environment_lock);
    return 0;
}

int unsetenv(const char *name) { return remove_variable(name); }

int putenv(char *text) {
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length]) return remove_variable(length ? text : "");
    char *name = __duplicate(text, length);
    int result = name ? put_entry(name, text) : -1;
    free(name);
    return result;
}
