/* Draws the Mandelbrot set, as wide as the first argument says. */
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

static const char shades[] = " .:-=+*#%@";
enum { DARKEST = sizeof shades - 2, STEPS_PER_SHADE = 3 };

static char shade_at(double complex c)
{
    double complex z = 0;
    int steps = 0;
    while (steps < DARKEST * STEPS_PER_SHADE && cabs(z) <= 2) {
        z = z * z + c;
        steps++;
    }
    return shades[steps / STEPS_PER_SHADE];
}

int main(int argc, char **argv)
{
    int width = argc > 1 ? atoi(argv[1]) : 72;
    int height = width / 4;
    for (int row = 0; row <= height; row++) {
        for (int column = 0; column < width; column++)
            putchar(shade_at(3.0 * column / width - 2.2 + (2.2 * row / height - 1.1) * I));
        putchar('\n');
    }
    return 0;
}
