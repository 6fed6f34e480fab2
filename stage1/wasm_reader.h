/* Part of wasm2c.c: bounds-checked reading of a WebAssembly file, and the one way to give up. */

typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t position;
    size_t end; /* of the file, or of the section or function being read */
} Reader;

static void fail(const Reader *reader, const char *format, ...)
{
    va_list arguments;
    fprintf(stderr, "wasm2c: error: %s is damaged or unsupported: ", reader->path);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, " (at byte %lu)\n", (unsigned long)reader->position);
    exit(1);
}

static void *resize(void *block, size_t size)
{
    block = realloc(block, size + 1);
    if (block == NULL) {
        fputs("wasm2c: error: out of memory\n", stderr);
        exit(1);
    }
    return block;
}

static void *allocate(size_t count, size_t size)
{
    return memset(resize(NULL, count * size), 0, count * size);
}

static const uint8_t *read_bytes(Reader *reader, size_t count)
{
    if (count > reader->end - reader->position)
        fail(reader, "it ends too early");
    reader->position += count;
    return reader->bytes + reader->position - count;
}

static uint8_t read_byte(Reader *reader)
{
    return *read_bytes(reader, 1);
}

static uint64_t read_little_endian(Reader *reader, size_t size)
{
    const uint8_t *bytes = read_bytes(reader, size);
    uint64_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return value;
}

/* A LEB128 number of at most `bits` bits; a signed one is extended to 64. */
static uint64_t read_number(Reader *reader, unsigned bits, int is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        if (shift >= bits)
            fail(reader, "a number is too long");
        byte = read_byte(reader);
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    if (is_signed && shift < 64 && (byte & 0x40))
        value |= UINT64_MAX << shift;
    return value;
}

static uint32_t read_u32(Reader *reader)
{
    uint64_t value = read_number(reader, 32, 0);
    if (value > UINT32_MAX)
        fail(reader, "a number is too large");
    return (uint32_t)value;
}

/* The length of a list. Every item takes a byte at least, which bounds what a damaged file can make us allocate. */
static uint32_t read_count(Reader *reader)
{
    uint32_t count = read_u32(reader);
    if (count > reader->end - reader->position)
        fail(reader, "it ends too early: %lu more bytes or items are announced", (unsigned long)count);
    return count;
}

static uint32_t read_index(Reader *reader, uint32_t limit, const char *what)
{
    uint32_t index = read_u32(reader);
    if (index >= limit)
        fail(reader, "there is no %s %lu", what, (unsigned long)index);
    return index;
}

/* A reader for the next part, which starts with its size. */
static Reader read_part(Reader *reader)
{
    uint32_t size = read_count(reader);
    Reader part = *reader;
    part.end = part.position + size;
    reader->position = part.end;
    return part;
}

static int part_is(const Reader *part, const char *text)
{
    size_t length = strlen(text);
    return part->end - part->position == length && memcmp(part->bytes + part->position, text, length) == 0;
}
