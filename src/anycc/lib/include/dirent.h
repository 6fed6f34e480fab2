#ifndef _DIRENT_H
#define _DIRENT_H

#include <sys/types.h>

typedef struct __anycc_directory DIR;

struct dirent {
    ino_t d_ino;
    char d_name[1024];
};

DIR *opendir(const char *);
struct dirent *readdir(DIR *);
void rewinddir(DIR *);
int closedir(DIR *);
int alphasort(const struct dirent **, const struct dirent **);
int scandir(const char *, struct dirent ***, int (*)(const struct dirent *),
            int (*)(const struct dirent **, const struct dirent **));

#endif
