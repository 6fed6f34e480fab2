/* Builds anycc with nothing but a C compiler. In the root of the checkout:
 *
 *     cc -o bootstrap bootstrap.c && ./bootstrap
 *
 * CC names the C compiler, and ANYCC_HOST the host's triple where the guess below is wrong. See docs/bootstrap.md. */

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined __x86_64__
#define HOST_FAMILY "x86_64"
#elif defined __i386__
#define HOST_FAMILY "x86"
#elif defined __aarch64__
#define HOST_FAMILY "aarch64"
#define HOST_HAS_BYTE_ORDERS
#elif defined __arm__
#define HOST_FAMILY "arm"
#define HOST_HAS_BYTE_ORDERS
#elif defined __riscv
#define HOST_FAMILY (sizeof(void *) == 8 ? "riscv64" : "riscv32")
#elif defined __loongarch__
#define HOST_FAMILY "loongarch64"
#elif defined __mips__
#define HOST_FAMILY (sizeof(void *) == 8 ? "mips64" : "mips")
#define HOST_HAS_BYTE_ORDERS
#elif defined __powerpc__
#define HOST_FAMILY (sizeof(void *) == 8 ? "powerpc64" : "powerpc")
#define HOST_HAS_BYTE_ORDERS
#elif defined __s390x__
#define HOST_FAMILY "s390x"
#endif

#define NO_COMPILER "the C compiler failed; set CC to one that takes C99"
#define SEED_TOO_OLD "the seed cannot compile this source; `anycc self advise` says what to do"
#define SEED_FAULTY "the seed's output is faulty; once the fault is fixed, run `anycc self update-seed`"
#define LAST_STAGE "build/anycc2 is complete, but it could not make build/anycc (which takes zig, or clang 15 or later)"

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value != NULL && *value ? value : otherwise;
}

static void fail(const char *why)
{
    fprintf(stderr, "bootstrap: error: %s\n", why);
    exit(1);
}

static const char *guess_host(void)
{
#if defined __linux__ && defined HOST_FAMILY
    static char triple[64];
    const char *order = "", *abi = "musl";
#ifdef HOST_HAS_BYTE_ORDERS
    const uint16_t one = 1;
    order = *(const unsigned char *)&one ? "el" : "eb";
#endif
#ifdef __GLIBC__
    abi = "gnu";
#endif
    sprintf(triple, "%s%s-linux-%s", HOST_FAMILY, order, abi);
    return triple;
#else
    return NULL;
#endif
}

/* Prints a shell command and runs it. CC is a command of the shell's too, as it is for make. */
static void step(const char *if_it_fails, const char *format, ...)
{
    char command[4096];
    va_list arguments;
    time_t start = time(NULL);
    int length;
    va_start(arguments, format);
    length = vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof command)
        fail("CC is too long");
    printf("%s\n", command);
    fflush(stdout);
    if (system(command) != 0)
        fail(if_it_fails);
    if (difftime(time(NULL), start) >= 2)
        printf("    took %.0f s\n", difftime(time(NULL), start));
}

static int on_path(const char *program)
{
    char command[64];
    sprintf(command, "command -v %s >/dev/null 2>&1", program);
    return system(command) == 0;
}

int main(int argc, char **argv)
{
    const char *cc = setting("CC", "cc");
    const char *host = setting("ANYCC_HOST", guess_host());
    FILE *seed = fopen("stage1/anycc1.wasm", "rb");
    if (argc > 1) {
        fprintf(stderr, "usage: [CC=COMPILER] [ANYCC_HOST=TRIPLE] %s\n", argv[0]);
        return 2;
    }
    if (seed == NULL)
        fail("there is no stage1/anycc1.wasm here; run this in the root of the checkout");
    fclose(seed);
    if (host == NULL)
        fail("anycc runs natively on Linux only, and on the processors that docs/targets.md lists");
    if (strspn(host, "abcdefghijklmnopqrstuvwxyz0123456789_-") != strlen(host))
        fail("ANYCC_HOST is not a triple such as x86_64-linux-gnu");

    step("cannot write to this directory", "mkdir -p build");
    step(NO_COMPILER, "%s -o build/wasm2c stage1/wasm2c.c", cc);
    step("the seed is unusable", "build/wasm2c stage1/anycc1.wasm build/anycc1.c");
    step(NO_COMPILER, "%s -Istage1 -o build/anycc1 build/anycc1.c stage1/wasi.c -lm", cc);
    step(SEED_TOO_OLD, "build/anycc1 -target %s -o build/anycc2.c", host);
    step(SEED_FAULTY, "%s -O1 -o build/anycc2 build/anycc2.c -lm", cc);
    step(SEED_FAULTY, "build/anycc2 --version");
    if (on_path("zig")) {
        step(LAST_STAGE, "build/anycc2 self build -o build/anycc");
    } else if (on_path("clang")) {
        step(LAST_STAGE, "build/anycc2 self build -target %s --emit llvm -o build/anycc.ll", host);
        step(LAST_STAGE, "clang -O2 -Wno-override-module -o build/anycc build/anycc.ll -lm");
    } else {
        puts("build/anycc2 is the complete compiler. There is no zig or clang on PATH to make the faster build/anycc.");
        return 0;
    }
    puts("build/anycc is the compiler.");
    return 0;
}
