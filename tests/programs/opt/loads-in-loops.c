// A short cut through a loop treats a load from a fixed place as unchanging, unless the loop writes there.
#include <stdio.h>
#include <string.h>

#define COUNT 200

struct buffer {
    int length;
    int *data;
};

__attribute__((noinline)) static void fill(struct buffer *buffer, int value) {
    for (int i = 0; i < buffer->length; i++) buffer->data[i] = value;
}

__attribute__((noinline)) static void clear(int *to, const int *length) {
    for (int i = 0; i < *length; i++) to[i] = 0;
}

__attribute__((noinline)) static void combine(long **rows, int count, const long *factor) {
    for (int i = 0; i < count; i++) rows[0][i] += rows[1][i] ^ *factor;
}

__attribute__((noinline)) static void copy_pointers(char **to, char ***from, int count) {
    for (int i = 0; i < count; i++) to[i] = (*from)[i];
}

static void show(const void *bytes, size_t size) {
    unsigned hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
    printf("%x\n", hash);
}

int main(void) {
    static int numbers[COUNT];
    static long first[COUNT], second[COUNT];
    fill(&(struct buffer){COUNT - 1, numbers}, 150);
    show(numbers, sizeof numbers);
    clear(numbers, &numbers[70]); // ends when it has cleared its own length
    show(numbers, sizeof numbers);

    for (int i = 0; i < COUNT; i++) second[i] = i * 7;
    combine((long *[]){first, second}, COUNT, &second[3]);
    show(first, sizeof first);
    combine((long *[]){first, second}, COUNT, &first[90]); // changes its own factor
    show(first, sizeof first);

    static char *to[COUNT], *early[COUNT], *late[COUNT];
    for (int i = 0; i < COUNT; i++) early[i] = "early", late[i] = "late";
    early[100] = (char *)late;
    to[100] = (char *)early;
    char ***source;
    memcpy(&source, &(char **){&to[100]}, sizeof source);
    copy_pointers(to, source, COUNT); // changes its own source
    printf("%s %s\n", to[99], to[101]);
}
