/* A picture through stb's libraries: noise, resizing, and JPEG and PNG in both directions. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STBI_NO_SIMD
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include "stb_image.h"
#include "stb_image_resize.h"
#include "stb_image_write.h"
#include "stb_perlin.h"

enum { SMALL = 200, LARGE = 600, CHANNELS = 3 };

static unsigned char file[LARGE * LARGE * CHANNELS * 2];
static int file_size;

static void append(void *context, void *bytes, int count)
{
    memcpy(file + file_size, bytes, count);
    file_size += count;
}

static void read_back(const char *format)
{
    int width, height, channels;
    unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &channels, CHANNELS);
    unsigned hash = 0;
    for (int i = 0; i < width * height * CHANNELS; i++)
        hash = hash * 31 + pixels[i];
    printf("%s: %d bytes, %08x\n", format, file_size, hash);
    stbi_image_free(pixels);
    file_size = 0;
}

int main(int argc, char **argv)
{
    static unsigned char small[SMALL][SMALL][CHANNELS], large[LARGE][LARGE][CHANNELS];
    for (int frame = atoi(argv[1]); frame > 0; frame--) {
        for (int y = 0; y < SMALL; y++)
            for (int x = 0; x < SMALL; x++)
                for (int c = 0; c < CHANNELS; c++)
                    small[y][x][c] = 128 + 60 * stb_perlin_fbm_noise3(x / 37.f, y / 37.f, frame + c / 4.f, 2, .5f, 4);
        stbir_resize_uint8(**small, SMALL, SMALL, 0, **large, LARGE, LARGE, 0, CHANNELS);
        stbi_write_jpg_to_func(append, NULL, LARGE, LARGE, CHANNELS, large, 92);
        read_back("JPEG");
        stbi_write_png_to_func(append, NULL, LARGE, LARGE, CHANNELS, large, 0);
        read_back("PNG");
    }
    return 0;
}
