/* A program's way in, and its way out by returning from main. */
#include "sys/sys.h"

int main(int argc, char **argv, char **environment);
void __anycc_run_constructors(void);

int __anycc_start(int argc, char **argv) {
    __is_program = true;
    __sys_start(argv);
    __program_name = argv[0];
    __anycc_run_constructors();
    int status = main(argc, argv, NULL);
    __finish();
    return status;
}
