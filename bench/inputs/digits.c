/* Long integers through libtommath: digits of pi by binary splitting, then a search for a large prime. */
#include <stdio.h>
#include <stdlib.h>

#include "tommath.h"

enum { DIGITS = 12000, DIGITS_PER_TERM = 14, PRIME_BITS = 600 };

struct series {
    mp_int p, q, t;
};

static void check(mp_err status)
{
    if (status != MP_OKAY) {
        fprintf(stderr, "%s\n", mp_error_to_string(status));
        exit(1);
    }
}

/* The terms first..last-1 of the Chudnovskys' series. */
static struct series sum_terms(long long first, long long last)
{
    if (last - first == 1) {
        struct series term;
        check(mp_init_i64(&term.p, first ? -(6 * first - 5) * (2 * first - 1) * (6 * first - 1) : 1));
        check(mp_init_i64(&term.q, first ? first * first * first : 1));
        check(mp_init_i64(&term.t, first ? 10939058860032000 : 1));
        check(mp_mul(&term.q, &term.t, &term.q));
        mp_set_i64(&term.t, 13591409 + 545140134 * first);
        check(mp_mul(&term.t, &term.p, &term.t));
        return term;
    }
    struct series left = sum_terms(first, (first + last) / 2), right = sum_terms((first + last) / 2, last);
    check(mp_mul(&left.t, &right.q, &left.t));
    check(mp_mul(&left.p, &right.t, &right.t));
    check(mp_add(&left.t, &right.t, &left.t));
    check(mp_mul(&left.p, &right.p, &left.p));
    check(mp_mul(&left.q, &right.q, &left.q));
    mp_clear_multi(&right.p, &right.q, &right.t, NULL);
    return left;
}

static void compute_pi(mp_int *pi, int digits)
{
    struct series sum = sum_terms(0, digits / DIGITS_PER_TERM + 1);
    mp_set(pi, 100);
    check(mp_expt_u32(pi, digits, pi));
    check(mp_mul_d(pi, 10005, pi));
    check(mp_sqrt(pi, pi));
    check(mp_mul_d(pi, 426880, pi));
    check(mp_mul(pi, &sum.q, pi));
    check(mp_div(pi, &sum.t, pi, NULL));
    mp_clear_multi(&sum.p, &sum.q, &sum.t, NULL);
}

static void print(const mp_int *number)
{
    check(mp_fwrite(number, 10, stdout));
    putchar('\n');
}

int main(int argc, char **argv)
{
    mp_int number, base;
    check(mp_init_multi(&number, &base, NULL));
    mp_set(&base, 2);
    for (int round = atoi(argv[1]); round > 0; round--) {
        compute_pi(&number, DIGITS + round);
        print(&number);
        check(mp_mod_2d(&number, PRIME_BITS, &number));
        if (mp_iseven(&number))
            check(mp_incr(&number));
        for (mp_bool prime = MP_NO; !prime;) {
            check(mp_add_d(&number, 2, &number));
            check(mp_prime_miller_rabin(&number, &base, &prime));
        }
        print(&number);
    }
    return 0;
}
