/* Linux's list of record locks. A process that holds a lock on a file finds in its own entry, under fdinfo, the
 * numbers by which the list knows the file and the process. */
#include "sys/dotnet/dotnet.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

struct entry {
    char kind[8], type[8], file[48];
    int owner;
    long long first, last;
};

/* Reads the next record lock, and cuts up the text. Other kinds of lock and waiting requests are passed over. */
static bool next_entry(char **text, const char *prefix, struct entry *entry) {
    for (char *end; (end = strchr(*text, '\n'));) {
        const char *line = *text;
        *end = 0;
        *text = end + 1;
        if (strncmp(line, prefix, strlen(prefix)) != 0) continue;
        entry->last = I64_MAX; /* stays for "EOF" */
        int found = sscanf(line + strlen(prefix), "%*d: %7s %*s %7s %d %47s %lld %lld", entry->kind, entry->type,
                           &entry->owner, entry->file, &entry->first, &entry->last);
        if (found >= 5 && (strcmp(entry->kind, "POSIX") == 0 || strcmp(entry->kind, "OFDLCK") == 0)) return true;
    }
    return false;
}

static bool find_own_entry(int system_fd, struct entry *own) {
    char path[40];
    snprintf(path, sizeof path, "/proc/self/fdinfo/%d", system_fd);
    char *text = __sys_read_text(path), *rest = text;
    bool found = text && next_entry(&rest, "lock:", own);
    free(text);
    return found;
}

int __find_listed_conflict(int system_fd, struct flock *range, i64 start, i64 end) {
    struct entry own, other;
    char *text = find_own_entry(system_fd, &own) ? __sys_read_text("/proc/locks") : NULL, *rest = text;
    if (!text) return -ENOLCK;
    int wanted = range->l_type;
    range->l_type = F_UNLCK;
    while (range->l_type == F_UNLCK && next_entry(&rest, "", &other)) {
        int type = strcmp(other.type, "READ") == 0 ? F_RDLCK : F_WRLCK;
        bool is_rival = other.owner != own.owner && strcmp(other.file, own.file) == 0;
        if (!is_rival || other.first >= end || other.last < start || (type == F_RDLCK && wanted == F_RDLCK)) continue;
        i64 length = other.last == I64_MAX ? 0 : other.last - other.first + 1;
        *range = (struct flock){type, SEEK_SET, other.first, length, other.owner};
    }
    free(text);
    return 0;
}
