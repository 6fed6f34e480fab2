/* Floating point through KISS FFT: low-pass filters over noise, at lengths that use each of its butterflies. */
#include <stdio.h>
#include <stdlib.h>

#include "kiss_fftr.h"

enum { LONGEST = 16384, BLOCKS = 10 };

static float samples[LONGEST];
static kiss_fft_cpx spectrum[LONGEST / 2 + 1];
static unsigned seed = 1;

static double filtered_energy(int length)
{
    kiss_fftr_cfg forward = kiss_fftr_alloc(length, 0, NULL, NULL), back = kiss_fftr_alloc(length, 1, NULL, NULL);
    double energy = 0;
    for (int block = 0; block < BLOCKS; block++) {
        for (int i = 0; i < length; i++) {
            seed = seed * 1664525 + 1013904223;
            samples[i] = (int)(seed >> 16) / 32768.f - 1;
        }
        kiss_fftr(forward, samples, spectrum);
        for (int i = 0; i <= length / 2; i++) {
            float gain = 1.f / (length + 8 * i);
            spectrum[i].r *= gain;
            spectrum[i].i *= gain;
        }
        kiss_fftri(back, spectrum, samples);
        for (int i = 0; i < length; i++)
            energy += samples[i] * samples[i];
    }
    kiss_fftr_free(forward);
    kiss_fftr_free(back);
    return energy;
}

int main(int argc, char **argv)
{
    static const int lengths[] = {1024, 4410, 6000, LONGEST};
    for (int round = atoi(argv[1]); round > 0; round--)
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
            printf("%d: %.2f\n", lengths[i], filtered_energy(lengths[i]));
    return 0;
}
