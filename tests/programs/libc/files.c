// Streams, descriptors, names, mappings, the environment and child processes.
#define _GNU_SOURCE
#include "digest.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

static void random_traffic(int buffering, size_t buffer_size) {
    static char bytes[70000], buffer[100];
    FILE *file = fopen("traffic", "w+b");
    setvbuf(file, buffer_size ? buffer : NULL, buffering, buffer_size);
    for (int i = 0; i < 400; i++) {
        fseek(file, 0, SEEK_END);
        long end = ftell(file);
        fseek(file, below(end + 2), SEEK_SET);
        unsigned writes = below(2);
        for (int steps = below(5); steps--;) {
            size_t size = below(below(30) || buffering == _IONBF ? 100 : sizeof bytes - 1);
            unsigned how = below(3);
            if (writes) {
                for (size_t at = 0; at < size; at++) bytes[at] = below(20) ? 'a' + at % 26 : '\n';
                bytes[size] = 0;
                record("%d", how == 0   ? (int)fwrite(bytes, 1, size, file)
                             : how == 1 ? fputc(size, file)
                                        : fprintf(file, "%s", bytes));
            } else if (how == 0) {
                size = fread(bytes, 1, size, file);
                for (size_t at = 0; at < size; at++) digest = digest * 31 + (unsigned char)bytes[at];
            } else if (how == 1) {
                record("%.99s", or_null(fgets(bytes, size + 2, file)));
            } else {
                record("%d", ungetc(getc(file), file));
            }
            record("%ld %d %d", ftell(file), !feof(file), !ferror(file));
        }
    }
    fclose(file);
    report("traffic");
}

static void streams(void) {
    random_traffic(_IOFBF, 0);
    random_traffic(_IOFBF, 100);
    random_traffic(_IOLBF, 0);
    random_traffic(_IONBF, 0);
    FAILS(fopen("missing", "r"));
    FAILS(fopen("missing/file", "w"));
    FAILS(fopen("traffic/file", "r"));
    FAILS(fopen("traffic", "wx"));
    FAILS(fopen("traffic", "q"));
    FAILS(fopen(".", "w"));
    FILE *file = fopen("naïve name", "w");
    fprintf(file, "one\r\n%300d\nlast", 2);
    FAILS(fgetc(file) != EOF);
    SHOW(ferror(file) != 0);
    file = freopen("naïve name", "a+", file);
    fputs(" line", file);
    rewind(file);
    char *line = NULL, small[8];
    size_t size = 0;
    for (ssize_t length; (length = getline(&line, &size, file)) > 0;) printf("%zd %c\n", length, line[length - 2]);
    fclose(file);

    int number;
    file = tmpfile();
    fputs("12 34x", file);
    rewind(file);
    while (fscanf(file, "%d", &number) == 1) SHOW(number);
    SHOW(getc(file));
    fclose(file);
    file = open_memstream(&line, &size);
    fprintf(file, "%s %d", "grown", 5);
    fclose(file);
    printf("%s %zu\n", line, size);
    file = fmemopen(line, size, "r");
    TEXT(fgets(small, 4, file));
    SHOW(fread(small, 1, 8, file));
    fclose(file);
}

static void descriptors(void) {
    char bytes[16] = "";
    struct stat by_name, by_descriptor;
    int fd = open("data", O_RDWR | O_CREAT | O_EXCL, 0600), copy = dup(fd), ends[2];
    SHOW(write(fd, "0123456789", 10));
    SHOW(pwrite(fd, "ab", 2, 3));
    SHOW(lseek(copy, -8, SEEK_CUR));
    SHOW(read(fd, bytes, 4));
    puts(bytes);
    FAILS(lseek(fd, -100, SEEK_CUR) >= 0);
    SHOW(ftruncate(fd, 8192) + fsync(fd) + fstat(fd, &by_descriptor) + stat("./data", &by_name));
    printf("%lld %d %d\n", (long long)by_name.st_size, S_ISREG(by_descriptor.st_mode),
           by_name.st_ino == by_descriptor.st_ino);
    SHOW(fcntl(fd, F_GETFL) & O_ACCMODE);

    char *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 4096);
    char *private = mmap(NULL, 10, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    char *zeros = mmap(NULL, 10000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    strcpy(shared, "mapped");
    private[0] = 'P';
    printf("%s %d %d\n", private, zeros[9999], (int)((uintptr_t)zeros % 4096));
    SHOW(msync(shared, 4096, MS_SYNC) + munmap(shared, 4096) + munmap(private, 10) + munmap(zeros, 10000));
    SHOW(pread(fd, bytes, 7, 4096) + pread(fd, bytes, 1, 0));
    puts(bytes);
    SHOW(close(fd) + close(copy));
    FAILS(close(fd) == 0);
    FAILS(read(fd, bytes, 1) >= 0);

    SHOW(pipe(ends) + write(ends[1], "piped", 6));
    FAILS(lseek(ends[0], 0, SEEK_SET) >= 0);
    close(ends[1]);
    SHOW(read(ends[0], bytes, sizeof bytes));
    SHOW(read(ends[0], bytes, sizeof bytes));

    fflush(stdout);
    int saved = dup(1);
    dup2(fd = open("captured", O_WRONLY | O_CREAT | O_APPEND, 0666), 1);
    puts("hidden");
    fflush(stdout);
    dup2(saved, 1);
    SHOW(lseek(fd, 0, SEEK_END));
}

static void readiness(void) {
    int ends[2];
    char bytes[8] = "";
    fd_set readable;
    SHOW(pipe(ends) + fcntl(ends[0], F_SETFL, O_NONBLOCK));
    FAILS(read(ends[0], bytes, 1) >= 0);
    struct pollfd entries[] = {{ends[0], POLLIN}, {-1, POLLIN}};
    SHOW(poll(entries, 2, 1));
    SHOW(write(ends[1], "abc", 3));
    SHOW(poll(entries, 2, -1));
    SHOW(entries[0].revents);
    SHOW(read(ends[0], bytes, 2));
    FD_ZERO(&readable);
    FD_SET(ends[0], &readable);
    SHOW(select(ends[0] + 1, &readable, NULL, NULL, NULL));
    SHOW(read(ends[0], bytes + 2, 5));
    puts(bytes);
    SHOW(close(ends[1]) + fcntl(ends[0], F_SETFL, 0));
    SHOW(read(ends[0], bytes, 1));
}

static void names(void) {
    struct stat status;
    struct dirent **entries;
    SHOW(mkdir("folder", 0777) + rename("captured", "folder/moved") + rename("traffic", "folder/moved"));
    FAILS(mkdir("folder", 0777) == 0);
    FAILS(mkdir("no/parent", 0777) == 0);
    FAILS(rmdir("folder") == 0);
    FAILS(unlink("folder") == 0);
    FAILS(remove("missing") == 0);
    FAILS(rename("missing", "other") == 0);
    FAILS(chdir("data") == 0);
    FAILS(access("data", X_OK) == 0 && access("missing", F_OK) == 0 || access("missing", F_OK) == 0);
    SHOW(utime("data", &(struct utimbuf){1000, 1234567890}) + stat("data", &status) + status.st_mtime);
    for (int i = 0, count = scandir("folder", &entries, NULL, alphasort); i < count; i++)
        printf("%s %d\n", entries[i]->d_name, entries[i]->d_type);
#ifndef NO_MODES_OR_LINKS
    char target[20] = "", *here = getcwd(NULL, 0);
    printf("%o\n", status.st_mode);
    SHOW(chmod("data", 0751) + symlink("folder", "link") + symlink("loop", "loop") + symlink("nowhere", "dangling"));
    SHOW(stat("data", &status) + status.st_mode);
    SHOW(lstat("link", &status) + S_ISLNK(status.st_mode));
    SHOW(stat("link", &status) + S_ISDIR(status.st_mode));
    SHOW(readlink("link", target, sizeof target));
    TEXT(realpath("link/../link/./moved", NULL) + strlen(here));
    FAILS(realpath("loop", NULL));
    FAILS(stat("dangling", &status) == 0);
    SHOW(unlink("link") + unlink("loop") + unlink("dangling"));
    umask(077);
    close(creat("masked", 0666));
    SHOW(stat("masked", &status) + status.st_mode + remove("masked"));
#endif
    SHOW(remove("folder/moved") + remove("folder") + remove("data") + remove("naïve name"));
}

static void children(char **environment) {
    char line[40];
    int has_path = 0;
    for (; *environment; environment++) has_path |= strncmp(*environment, "PATH=", 5) == 0;
    SHOW(has_path);
    TEXT(getpwuid(0)->pw_name);
    SHOW(getpwnam("no such user") == NULL);
    SHOW(getuid());
    SHOW(setenv("ANYCC_TEST", "a 'b'", 1) + setenv("ANYCC_TEST", "kept", 0) + putenv("ANYCC_OTHER=c"));
    FAILS(setenv("A=B", "", 1) == 0);
    FILE *child = popen("echo \"$ANYCC_TEST\" $ANYCC_OTHER '\\\"'; exit 3", "r");
    TEXT(fgets(line, sizeof line, child));
    SHOW(WEXITSTATUS(pclose(child)));
    unsetenv("ANYCC_TEST");
    TEXT(getenv("ANYCC_TEST"));
    fflush(stdout);
    child = popen("tr a-z A-Z", "w");
    fputs("shouted\n", child);
    SHOW(pclose(child));
    SHOW(WEXITSTATUS(system("exit 7")));
}

int main(int argc, char **argv, char **environment) {
    char folder[] = "work-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    streams();
    descriptors();
    readiness();
    names();
    children(environment);
    SHOW(chdir("..") + rmdir(folder));
}
