/* Takes commands such as "set w 0 10" and "get r 5 1" for record locks on a file, and prints each answer. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int count_conflicts(int fd, int byte, int times) {
    int conflicts = 0;
    while (times--) {
        struct flock range = {F_WRLCK, SEEK_SET, byte, 1};
        conflicts += fcntl(fd, F_GETLK, &range) != 0 || range.l_type != F_UNLCK;
    }
    return conflicts;
}

int main(int argc, char **argv) {
    int fd = open(argv[1], O_RDWR), start, length;
    char command[9], type;
    while (scanf("%8s %c %d %d", command, &type, &start, &length) == 4) {
        struct flock range = {type == 'r' ? F_RDLCK : type == 'w' ? F_WRLCK : F_UNLCK, SEEK_SET, start, length};
        if (command[0] == 'c')
            printf("closed %d\n", close(open(argv[1], O_RDONLY)));
        else if (command[0] == 'l' && lseek(fd, start, SEEK_SET) == start)
            puts(lockf(fd, type == 'w' ? F_TLOCK : F_ULOCK, length) == 0 ? "done" : "busy");
        else if (command[0] == 'w') /* "watch": ask `length` times about one byte, and count the conflicts */
            printf("%d\n", count_conflicts(fd, start, length));
        else if (command[0] == 'd' && fcntl(fd, F_GETLK, &range) == 0) /* "describe" */
            printf("%d %d %d %d\n", range.l_type == F_WRLCK, (int)range.l_start, (int)range.l_len, range.l_pid);
        else if (fcntl(fd, command[0] == 's' ? F_SETLK : F_GETLK, &range) != 0)
            puts(errno == EAGAIN ? "busy" : "failed");
        else
            puts(command[0] == 's' ? "done" : range.l_type == F_UNLCK ? "free" : "held");
        fflush(stdout);
    }
}
