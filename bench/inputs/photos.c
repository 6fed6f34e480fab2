/* A photograph through libjpeg-turbo's portable C: enlarged, then saved and loaded again at falling quality. */
#include <stdio.h>
#include <stdlib.h>

#include "jpeglib.h"

enum { CHANNELS = 3, WIDTH = 1200, HEIGHT = 800 };

static unsigned char pixels[HEIGHT][WIDTH * CHANNELS];

/* Fill the picture with copies of a JPEG file's. */
static void load(const unsigned char *file, unsigned long size)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct reader = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&reader);
    jpeg_mem_src(&reader, file, size);
    jpeg_read_header(&reader, TRUE);
    jpeg_start_decompress(&reader);
    int width = reader.output_width * CHANNELS, height = reader.output_height;
    for (int y = 0; y < HEIGHT; y++) {
        JSAMPROW row = pixels[y];
        if (y < height)
            jpeg_read_scanlines(&reader, &row, 1);
        for (int x = y < height ? width : 0; x < WIDTH * CHANNELS; x++)
            row[x] = pixels[y % height][x % width];
    }
    jpeg_finish_decompress(&reader);
    jpeg_destroy_decompress(&reader);
}

static unsigned long save(unsigned char **file, int quality, int progressive)
{
    unsigned long size = 0;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct writer = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&writer);
    jpeg_mem_dest(&writer, file, &size);
    writer.image_width = WIDTH;
    writer.image_height = HEIGHT;
    writer.input_components = CHANNELS;
    writer.in_color_space = JCS_RGB;
    jpeg_set_defaults(&writer);
    jpeg_set_quality(&writer, quality, TRUE);
    if (progressive)
        jpeg_simple_progression(&writer);
    jpeg_start_compress(&writer, TRUE);
    for (int y = 0; y < HEIGHT; y++)
        jpeg_write_scanlines(&writer, &(JSAMPROW){pixels[y]}, 1);
    jpeg_finish_compress(&writer);
    jpeg_destroy_compress(&writer);
    return size;
}

int main(int argc, char **argv)
{
    static unsigned char original[1 << 20];
    load(original, fread(original, 1, sizeof original, fopen(argv[1], "rb")));
    for (int round = 0; round < atoi(argv[2]); round++) {
        unsigned char *file = NULL;
        unsigned long size = save(&file, 95 - round % 30, round % 3 == 2);
        load(file, size);
        printf("%lu bytes, %d\n", size, pixels[HEIGHT / 2][WIDTH]);
        free(file);
    }
    return 0;
}
