/* A program's way in, and its way out by returning from main. */
#include "sys/sys.h"

int main(int argc, char **argv, char **environment);
void __anycc_run_constructors(void);

INLINE int run(int argc, char **argv, bool needs_environment) {
    __is_program = true;
    __sys_start(argv);
    __program_name = argv[0];
    char **environment = needs_environment ? __environment() : NULL;
    __anycc_run_constructors();
    int status = main(argc, argv, environment);
    __finish();
    return status;
}

int __anycc_start(int argc, char **argv) { return run(argc, argv, false); }

/* The link starts here instead if the program uses `environ`, or main's third parameter. */
int __anycc_start_with_environment(int argc, char **argv) { return run(argc, argv, true); }
