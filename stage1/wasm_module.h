/* Part of wasm2c.c: the sections of a module, read and checked. */

enum { MAX_PARAMETERS = 100, MAX_TABLE_SIZE = 1 << 20, MAX_PAGES = 65536, PAGE_SIZE = 65536 };

/* Types are letters throughout: i, l, f and d for i32, i64, f32 and f64, and 0 for none. */
typedef struct {
    char parameters[MAX_PARAMETERS + 1];
    char result;
} Signature;

typedef struct {
    uint32_t signature;
    char import[64]; /* empty for a function of the module's own */
    Reader body;
} Function;

typedef struct {
    char type;
    uint64_t value;
} Global;

typedef struct {
    uint32_t address;
    Reader bytes;
} Segment;

typedef struct {
    Signature *signatures;
    Function *functions;
    Global *globals;
    Segment *segments;
    uint32_t *table; /* a function's index plus one, or 0 */
    uint32_t signature_count, function_count, import_count, body_count, global_count, segment_count, table_size;
    uint32_t pages;
    uint32_t start; /* a function's index plus one, or 0 */
} Module;

static char type_of_code(Reader *reader, uint8_t code)
{
    if (code < 0x7c || code > 0x7f)
        fail(reader, "0x%02x is not a number type", code);
    return "dfli"[code - 0x7c];
}

static char read_type(Reader *reader)
{
    return type_of_code(reader, read_byte(reader));
}

static uint64_t read_constant(Reader *reader, char type)
{
    uint64_t value;
    if (read_byte(reader) != (type == 'i' ? 0x41 : 0x42) || (type != 'i' && type != 'l'))
        fail(reader, "an initial value is not an integer constant");
    value = read_number(reader, type == 'i' ? 32 : 64, 1);
    if (read_byte(reader) != 0x0b)
        fail(reader, "an initial value is not an integer constant");
    return type == 'i' ? (uint32_t)value : value;
}

/* The initial size of a table or a memory. */
static uint32_t read_limits(Reader *reader, uint32_t largest)
{
    uint32_t has_maximum = read_index(reader, 2, "kind of limit");
    uint32_t size = read_u32(reader);
    if (has_maximum)
        read_u32(reader);
    if (size > largest)
        fail(reader, "a table or memory is too large");
    return size;
}

/* `anycc self update-seed` starts the seed with the CRC-32 of all that follows. */
static void read_custom(Reader *section, size_t file_end)
{
    Reader name = read_part(section);
    if (part_is(&name, "anycc.crc32")) {
        uint32_t expected = (uint32_t)read_little_endian(section, 4);
        uint32_t crc = UINT32_MAX;
        for (size_t i = section->position; i < file_end; i++) {
            crc ^= section->bytes[i];
            for (int bit = 0; bit < 8; bit++)
                crc = crc & 1 ? crc >> 1 ^ 0xedb88320u : crc >> 1;
        }
        if ((crc ^ UINT32_MAX) != expected)
            fail(section, "its checksum is wrong, so it was cut short or changed; restore it from version control");
    }
    section->position = section->end;
}

static void read_signatures(Reader *reader, Module *module)
{
    module->signature_count = read_count(reader);
    module->signatures = allocate(module->signature_count, sizeof(Signature));
    for (uint32_t i = 0; i < module->signature_count; i++) {
        Signature *signature = &module->signatures[i];
        uint32_t count;
        if (read_byte(reader) != 0x60)
            fail(reader, "a type is not a function type");
        count = read_index(reader, MAX_PARAMETERS + 1, "room for parameter");
        for (uint32_t j = 0; j < count; j++)
            signature->parameters[j] = read_type(reader);
        if (read_index(reader, 2, "room for result") == 1)
            signature->result = read_type(reader);
    }
}

static void read_imports(Reader *reader, Module *module)
{
    module->function_count = module->import_count = read_count(reader);
    module->functions = allocate(module->import_count, sizeof(Function));
    for (uint32_t i = 0; i < module->import_count; i++) {
        Function *function = &module->functions[i];
        Reader library = read_part(reader);
        Reader name = read_part(reader);
        size_t length = name.end - name.position;
        if (!part_is(&library, "wasi_snapshot_preview1") || length >= sizeof function->import || read_byte(reader))
            fail(reader, "an import is not a WASI function");
        memcpy(function->import, name.bytes + name.position, length);
        if (length == 0 || strspn(function->import, "abcdefghijklmnopqrstuvwxyz_") != length)
            fail(reader, "an import is not a WASI function");
        function->signature = read_index(reader, module->signature_count, "type");
    }
}

static void read_functions(Reader *reader, Module *module)
{
    module->function_count += read_count(reader);
    module->functions = resize(module->functions, module->function_count * sizeof(Function));
    for (uint32_t i = module->import_count; i < module->function_count; i++) {
        module->functions[i].signature = read_index(reader, module->signature_count, "type");
        module->functions[i].import[0] = 0;
    }
}

static void read_table(Reader *reader, Module *module)
{
    if (read_u32(reader) != 1 || read_byte(reader) != 0x70)
        fail(reader, "there is not exactly one table of functions");
    module->table_size = read_limits(reader, MAX_TABLE_SIZE);
    module->table = allocate(module->table_size, sizeof(uint32_t));
}

static void read_memory(Reader *reader, Module *module)
{
    if (read_u32(reader) != 1)
        fail(reader, "there is not exactly one memory");
    module->pages = read_limits(reader, MAX_PAGES);
}

static void read_globals(Reader *reader, Module *module)
{
    module->global_count = read_count(reader);
    module->globals = allocate(module->global_count, sizeof(Global));
    for (uint32_t i = 0; i < module->global_count; i++) {
        module->globals[i].type = read_type(reader);
        read_index(reader, 2, "kind of global");
        module->globals[i].value = read_constant(reader, module->globals[i].type);
    }
}

static void read_exports(Reader *reader, Module *module)
{
    for (uint32_t count = read_count(reader); count > 0; count--) {
        Reader name = read_part(reader);
        if (read_byte(reader) == 0 && part_is(&name, "_start"))
            module->start = read_index(reader, module->function_count, "function") + 1;
        else
            read_u32(reader);
    }
}

static void read_start(Reader *reader, Module *module)
{
    (void)module;
    fail(reader, "a WASI command has no start section");
}

static void read_elements(Reader *reader, Module *module)
{
    for (uint32_t segments = read_count(reader); segments > 0; segments--) {
        uint64_t at;
        read_index(reader, 1, "support for element segments of kind");
        at = read_constant(reader, 'i');
        for (uint32_t count = read_count(reader); count > 0; count--) {
            if (at >= module->table_size)
                fail(reader, "an element lies outside the table");
            module->table[at++] = read_index(reader, module->function_count, "function") + 1;
        }
    }
}

static void read_data_count(Reader *reader, Module *module)
{
    (void)module;
    read_u32(reader);
}

static void read_bodies(Reader *reader, Module *module)
{
    module->body_count = read_count(reader);
    if (module->body_count != module->function_count - module->import_count)
        fail(reader, "the numbers of functions and of bodies differ");
    for (uint32_t i = module->import_count; i < module->function_count; i++)
        module->functions[i].body = read_part(reader);
}

static void read_data(Reader *reader, Module *module)
{
    module->segment_count = read_count(reader);
    module->segments = allocate(module->segment_count, sizeof(Segment));
    for (uint32_t i = 0; i < module->segment_count; i++) {
        Segment *segment = &module->segments[i];
        read_index(reader, 1, "support for data segments of kind");
        segment->address = (uint32_t)read_constant(reader, 'i');
        segment->bytes = read_part(reader);
        if ((uint64_t)segment->address + (segment->bytes.end - segment->bytes.position)
            > (uint64_t)module->pages * PAGE_SIZE)
            fail(reader, "data lies outside the memory");
    }
}

/* In the order in which they must come. */
static const struct {
    uint8_t id;
    void (*read)(Reader *, Module *);
} sections[] = {
    {1, read_signatures}, {2, read_imports},     {3, read_functions}, {4, read_table},
    {5, read_memory},     {6, read_globals},     {7, read_exports},   {8, read_start},
    {9, read_elements},   {12, read_data_count}, {10, read_bodies},   {11, read_data},
};

static void read_module(Reader *reader, Module *module)
{
    const size_t section_count = sizeof sections / sizeof sections[0];
    const Signature *start;
    size_t next = 0;
    if (reader->end < 8 || memcmp(read_bytes(reader, 8), "\0asm\1\0\0\0", 8) != 0)
        fail(reader, "it does not start as a WebAssembly module does");
    while (reader->position < reader->end) {
        uint8_t id = read_byte(reader);
        Reader section = read_part(reader);
        if (id == 0) {
            read_custom(&section, reader->end);
            continue;
        }
        while (next < section_count && sections[next].id != id)
            next++;
        if (next == section_count)
            fail(&section, "section %u is unknown, repeated or out of order", id);
        sections[next++].read(&section, module);
        if (section.position != section.end)
            fail(&section, "section %u is longer than its contents", id);
    }
    if (module->start == 0 || module->body_count != module->function_count - module->import_count)
        fail(reader, "it ends too early: it has no code, or no function named _start");
    start = &module->signatures[module->functions[module->start - 1].signature];
    if (start->parameters[0] || start->result)
        fail(reader, "_start has parameters or a result");
}
