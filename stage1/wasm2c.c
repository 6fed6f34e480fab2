/* Translates a WASI command, such as the bootstrap seed, into C99 that links with wasi.c.
 *
 *     cc -o wasm2c stage1/wasm2c.c && ./wasm2c IN.wasm OUT.c && cc -Istage1 OUT.c stage1/wasi.c -lm
 *
 * It takes what LLVM emits by default: WebAssembly 1.0 with sign extension, saturating conversions, memory.copy and
 * memory.fill. It checks the whole module before it writes anything. The result is no sandbox: it does not check
 * memory accesses. */

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wasm_reader.h"

#include "wasm_module.h"
#include "wasm_operations.h"

#include "wasm_code.h"

static void write_signature(Text *output, const Signature *signature, const char *name)
{
    append(output, "%s %s(", c_type(signature->result), name);
    for (unsigned i = 0; signature->parameters[i]; i++)
        append(output, "%s%s v%u", i > 0 ? ", " : "", c_type(signature->parameters[i]), i);
    append(output, signature->parameters[0] ? ")" : "void)");
}

static void write_function_head(Text *output, const Module *module, uint32_t index)
{
    char name[OPERAND_SIZE];
    append(output, index < module->import_count ? "extern " : "static ");
    write_signature(output, &module->signatures[module->functions[index].signature], function_name(module, index, name));
}

static void write_declarations(Text *output, const Module *module)
{
    char name[OPERAND_SIZE];
    append(output, "/* Written by wasm2c. */\n#include \"wasm_runtime.h\"\n");
    for (uint32_t i = 0; i < module->signature_count; i++) {
        sprintf(name, "Type%" PRIu32, i);
        append(output, "typedef ");
        write_signature(output, &module->signatures[i], name);
        append(output, ";\n");
    }
    for (uint32_t i = 0; i < module->function_count; i++) {
        write_function_head(output, module, i);
        append(output, ";\n");
    }
    for (uint32_t i = 0; i < module->global_count; i++) {
        const Global *global = &module->globals[i];
        append(output, "static %s global%" PRIu32 " = %" PRIu64 "ull;\n", c_type(global->type), i, global->value);
    }
}

static void write_table(Text *output, const Module *module)
{
    char name[OPERAND_SIZE];
    append(output, "static AnyFunction *const table[] = {\n");
    for (uint32_t i = 0; i < module->table_size; i++)
        append(output, "(AnyFunction *)%s,\n", module->table[i] ? function_name(module, module->table[i] - 1, name) : "0");
    append(output, "0};\n#define element(index) checked_element(table, %" PRIu32 "u, index)\n", module->table_size);
}

static void write_start(Text *output, const Module *module)
{
    char name[OPERAND_SIZE];
    append(output, "void wasm_run(void)\n{\nif (wasm_grow(%" PRIu32 ") != 0) wasm_trap(\"out of memory\");\n",
           module->pages);
    for (uint32_t i = 0; i < module->segment_count; i++) {
        const Reader *data = &module->segments[i].bytes;
        append(output, "{\nstatic const uint8_t data[] = {");
        for (size_t at = data->position; at < data->end; at++)
            append(output, at % 32 == 0 ? "%u,\n" : "%u,", data->bytes[at]);
        append(output, "0};\nmemcpy(wasm_memory + %" PRIu32 "u, data, sizeof data - 1);\n}\n",
               module->segments[i].address);
    }
    append(output, "%s();\n}\n", function_name(module, module->start - 1, name));
}

static void fail_on_file(const char *action, const char *path)
{
    fprintf(stderr, "wasm2c: error: cannot %s %s: %s\n", action, path, strerror(errno));
    exit(1);
}

static void read_file(const char *path, Text *contents)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        fail_on_file("read", path);
    while (contents->length == contents->capacity) {
        contents->capacity = 2 * contents->capacity + 65536;
        contents->bytes = resize(contents->bytes, contents->capacity);
        contents->length += fread(contents->bytes + contents->length, 1, contents->capacity - contents->length, file);
    }
    if (ferror(file))
        fail_on_file("read", path);
    fclose(file);
}

static void write_file(const char *path, const Text *contents)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL || fwrite(contents->bytes, 1, contents->length, file) != contents->length || fclose(file) != 0)
        fail_on_file("write", path);
}

int main(int argc, char **argv)
{
    static Text input, body, output;
    static Module module;
    static Translator translator;
    Reader reader = {0};
    if (argc != 3) {
        fputs("usage: wasm2c IN.wasm OUT.c\n", stderr);
        return 2;
    }
    read_file(argv[1], &input);
    reader.path = argv[1];
    reader.bytes = (const uint8_t *)input.bytes;
    reader.end = input.length;
    read_module(&reader, &module);

    translator.module = &module;
    translator.body = &body;
    write_declarations(&output, &module);
    write_table(&output, &module);
    for (uint32_t i = module.import_count; i < module.function_count; i++) {
        write_function_head(&output, &module, i);
        translate_body(&translator, &module.functions[i], &output);
    }
    write_start(&output, &module);
    write_file(argv[2], &output);
    return 0;
}
