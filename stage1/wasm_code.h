/* Part of wasm2c.c: checks a function's body and translates it.
 *
 * The operand stack holds C expressions without side effects. Before any statement they are saved, from the bottom up,
 * in variables named after their type and depth (i0, l3). An expression reads no variable below its own depth, so that
 * order never overwrites what is still needed. Control flow is labels and gotos, so the C never nests. */

enum { MAX_DEPTH = 1024, MAX_NESTING = 1 << 16, MAX_LOCALS = 50000, LONG_OPERAND = 150, OPERAND_SIZE = 640 };

typedef struct {
    char type; /* 0 where unreachable code may assume any */
    int settled; /* a constant or its own variable: statements cannot change it */
    char text[OPERAND_SIZE];
} Operand;

typedef enum { BLOCK, LOOP, THEN, ELSE } FrameKind;

typedef struct {
    FrameKind kind;
    char result;
    unsigned label, base;
    int unreachable, branched_to;
} Frame;

typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

typedef struct {
    const Module *module;
    Reader reader;
    Text *body;
    Operand stack[MAX_DEPTH];
    Frame frames[MAX_NESTING];
    char locals[MAX_LOCALS];
    char variables[MAX_DEPTH][5]; /* the types that have been saved at each depth */
    unsigned depth, nesting, local_count, label_count;
} Translator;

static void append(Text *text, const char *format, ...)
{
    va_list arguments;
    if (text->capacity - text->length < 4 * OPERAND_SIZE) {
        text->capacity = 2 * text->capacity + 4 * OPERAND_SIZE;
        text->bytes = resize(text->bytes, text->capacity);
    }
    va_start(arguments, format);
    text->length += (size_t)vsprintf(text->bytes + text->length, format, arguments);
    va_end(arguments);
}

static const char *c_type(char type)
{
    return type == 'i' ? "u32" : type == 'l' ? "u64" : type == 'f' ? "f32" : type == 'd' ? "f64" : "void";
}

static Frame *innermost(Translator *t)
{
    return &t->frames[t->nesting - 1];
}

/* Starts the statement that assigns the variable of this type and depth. */
static void assign(Translator *t, char type, unsigned depth)
{
    char *types = t->variables[depth];
    if (strchr(types, type) == NULL)
        types[strlen(types)] = type;
    append(t->body, "%c%u = ", type, depth);
}

static void save_stack(Translator *t)
{
    for (unsigned depth = 0; depth < t->depth; depth++) {
        Operand *operand = &t->stack[depth];
        if (!operand->settled) {
            assign(t, operand->type, depth);
            append(t->body, "%s;\n", operand->text);
            sprintf(operand->text, "%c%u", operand->type, depth);
            operand->settled = 1;
        }
    }
}

static void push(Translator *t, char type, int settled, const char *format, ...)
{
    Operand *operand = &t->stack[t->depth];
    va_list arguments;
    int length;
    if (++t->depth == MAX_DEPTH)
        fail(&t->reader, "the operand stack is too deep");
    operand->type = type;
    operand->settled = settled;
    va_start(arguments, format);
    length = vsprintf(operand->text, format, arguments);
    va_end(arguments);
    if (length > LONG_OPERAND)
        save_stack(t);
}

static void push_variable(Translator *t, char type)
{
    char *types = t->variables[t->depth];
    if (strchr(types, type) == NULL)
        types[strlen(types)] = type;
    push(t, type, 1, "%c%u", type, t->depth);
}

static Operand pop(Translator *t, char type)
{
    Operand operand = {0, 1, "0"};
    if (t->depth > innermost(t)->base)
        operand = t->stack[--t->depth];
    else if (!innermost(t)->unreachable)
        fail(&t->reader, "an instruction lacks an operand");
    if (type && operand.type && operand.type != type)
        fail(&t->reader, "an operand has the wrong type");
    return operand;
}

static void become_unreachable(Translator *t)
{
    t->depth = innermost(t)->base;
    innermost(t)->unreachable = 1;
}

static void open_frame(Translator *t, FrameKind kind, char result)
{
    Frame frame = {kind, result, t->label_count++, t->depth, 0, 0};
    if (t->nesting == MAX_NESTING)
        fail(&t->reader, "blocks nest too deeply");
    t->frames[t->nesting++] = frame;
}

static void begin_block(Translator *t, FrameKind kind)
{
    uint8_t code = read_byte(&t->reader);
    char result = code == 0x40 ? 0 : type_of_code(&t->reader, code);
    if (kind == THEN) {
        Operand condition = pop(t, 'i');
        save_stack(t);
        append(t->body, "if (!%s) goto else%u;\n", condition.text, t->label_count);
    } else {
        save_stack(t);
    }
    if (kind == LOOP)
        append(t->body, "to%u:;\n", t->label_count);
    open_frame(t, kind, result);
}

/* Leaves the result of the innermost block in its variable. */
static void finish_arm(Translator *t)
{
    Frame *frame = innermost(t);
    if (frame->result) {
        Operand value = pop(t, frame->result);
        assign(t, frame->result, frame->base);
        append(t->body, "%s;\n", value.text);
    }
    if (t->depth != frame->base)
        fail(&t->reader, "a block leaves operands behind");
}

static void begin_else(Translator *t)
{
    Frame *frame = innermost(t);
    if (frame->kind != THEN)
        fail(&t->reader, "an else has no if");
    finish_arm(t);
    append(t->body, "goto to%u;\nelse%u:;\n", frame->label, frame->label);
    frame->kind = ELSE;
    frame->unreachable = 0;
    frame->branched_to = 1;
}

static void end_block(Translator *t)
{
    Frame *frame = innermost(t);
    finish_arm(t);
    if (frame->kind == THEN && frame->result)
        fail(&t->reader, "an if with a result has no else");
    if (frame->kind == THEN)
        append(t->body, "else%u:;\n", frame->label);
    if (frame->kind != LOOP && frame->branched_to)
        append(t->body, "to%u:;\n", frame->label);
    t->nesting--;
    if (frame->result)
        push_variable(t, frame->result);
}

static Frame *read_label(Translator *t)
{
    return &t->frames[t->nesting - 1 - read_index(&t->reader, t->nesting, "label")];
}

/* Writes one statement that goes to the frame's label with its value. The stack must have been saved. */
static void branch(Translator *t, Frame *frame)
{
    frame->branched_to = 1;
    if (frame->kind == LOOP || !frame->result) {
        append(t->body, "goto to%u;\n", frame->label);
    } else {
        Operand value = pop(t, frame->result);
        append(t->body, "{ ");
        assign(t, frame->result, frame->base);
        append(t->body, "%s; goto to%u; }\n", value.text, frame->label);
        push(t, frame->result, 1, "%s", value.text);
    }
}

static void branch_if(Translator *t)
{
    Operand condition = pop(t, 'i');
    save_stack(t);
    append(t->body, "if (%s) ", condition.text);
    branch(t, read_label(t));
}

static void branch_table(Translator *t)
{
    uint32_t count = read_count(&t->reader);
    Operand index = pop(t, 'i');
    save_stack(t);
    append(t->body, "switch (%s) {\n", index.text);
    for (uint32_t i = 0; i <= count; i++) {
        append(t->body, i < count ? "case %lu: " : "default: ", (unsigned long)i);
        branch(t, read_label(t));
    }
    append(t->body, "}\n");
    become_unreachable(t);
}

static void call(Translator *t, const Signature *signature, const char *callee)
{
    size_t count = strlen(signature->parameters);
    Operand arguments[MAX_PARAMETERS];
    for (size_t i = count; i > 0; i--)
        arguments[i - 1] = pop(t, signature->parameters[i - 1]);
    save_stack(t);
    if (signature->result)
        assign(t, signature->result, t->depth);
    append(t->body, "%s(", callee);
    for (size_t i = 0; i < count; i++)
        append(t->body, i > 0 ? ", %s" : "%s", arguments[i].text);
    append(t->body, ");\n");
    if (signature->result)
        push_variable(t, signature->result);
}

static const char *function_name(const Module *module, uint32_t index, char buffer[OPERAND_SIZE])
{
    if (index < module->import_count)
        sprintf(buffer, "wasi_%s", module->functions[index].import);
    else
        sprintf(buffer, "function%lu", (unsigned long)index);
    return buffer;
}

static void call_direct(Translator *t)
{
    const Module *module = t->module;
    uint32_t index = read_index(&t->reader, module->function_count, "function");
    char name[OPERAND_SIZE];
    call(t, &module->signatures[module->functions[index].signature], function_name(module, index, name));
}

static void call_indirect(Translator *t)
{
    uint32_t signature = read_index(&t->reader, t->module->signature_count, "type");
    Operand index = pop(t, 'i');
    char callee[2 * OPERAND_SIZE];
    read_index(&t->reader, 1, "table");
    sprintf(callee, "((Type%lu *)element(%s))", (unsigned long)signature, index.text);
    call(t, &t->module->signatures[signature], callee);
}

static void select_operand(Translator *t)
{
    Operand condition = pop(t, 'i');
    Operand otherwise = pop(t, 0);
    Operand then = pop(t, otherwise.type);
    if (otherwise.type)
        push(t, otherwise.type, 0, "(%s ? %s : %s)", condition.text, then.text, otherwise.text);
    else
        push(t, 0, 1, "0");
}

static void set_variable(Translator *t, const char *kind, uint32_t index, char type)
{
    Operand value = pop(t, type);
    save_stack(t);
    append(t->body, "%s%lu = %s;\n", kind, (unsigned long)index, value.text);
}

static void access_local(Translator *t, int sets, int gets)
{
    uint32_t index = read_index(&t->reader, t->local_count, "local");
    if (sets)
        set_variable(t, "v", index, t->locals[index]);
    if (gets)
        push(t, t->locals[index], 0, "v%lu", (unsigned long)index);
}

static void access_global(Translator *t, int sets)
{
    uint32_t index = read_index(&t->reader, t->module->global_count, "global");
    if (sets)
        set_variable(t, "global", index, t->module->globals[index].type);
    else
        push(t, t->module->globals[index].type, 0, "global%lu", (unsigned long)index);
}

static void operate(Translator *t, uint32_t opcode)
{
    const Operation *operation = &operations[opcode < OPCODE_COUNT ? opcode : 0];
    Operand operands[3];
    char text[OPERAND_SIZE];
    char *end = text;
    uint32_t offset = 0;
    if (operation->text == NULL)
        fail(&t->reader, "instruction 0x%02lx is unknown", (unsigned long)opcode);
    if (strchr(operation->text, '@') != NULL) {
        read_index(&t->reader, 4, "alignment");
        offset = read_u32(&t->reader);
    }
    for (int memories = opcode == MEMORY_COPY ? 2 : opcode == MEMORY_FILL; memories > 0; memories--)
        read_index(&t->reader, 1, "memory");
    for (size_t i = strlen(operation->operands); i > 0; i--)
        operands[i - 1] = pop(t, operation->operands[i - 1]);
    for (const char *c = operation->text; *c; c++) {
        if (*c == '$')
            end += sprintf(end, "%s", operands[*++c - '1'].text);
        else if (*c == '@')
            end += sprintf(end, offset ? "%s + %luu" : "%s", operands[0].text, (unsigned long)offset);
        else
            *end++ = *c;
    }
    *end = 0;
    if (operation->result) {
        push(t, operation->result, 0, "%s", text);
    } else {
        save_stack(t);
        append(t->body, "%s;\n", text);
    }
}

static void translate_instruction(Translator *t)
{
    static const Signature grow = {"i", 'i'};
    Reader *reader = &t->reader;
    uint8_t opcode = read_byte(reader);
    switch (opcode) {
    case 0x00:
        append(t->body, "wasm_trap(\"it reached unreachable code\");\n");
        become_unreachable(t);
        break;
    case 0x01: break;
    case 0x02: begin_block(t, BLOCK); break;
    case 0x03: begin_block(t, LOOP); break;
    case 0x04: begin_block(t, THEN); break;
    case 0x05: begin_else(t); break;
    case 0x0b: end_block(t); break;
    case 0x0c:
    case 0x0f:
        save_stack(t);
        branch(t, opcode == 0x0c ? read_label(t) : &t->frames[0]);
        become_unreachable(t);
        break;
    case 0x0d: branch_if(t); break;
    case 0x0e: branch_table(t); break;
    case 0x10: call_direct(t); break;
    case 0x11: call_indirect(t); break;
    case 0x1a: pop(t, 0); break;
    case 0x1b: select_operand(t); break;
    case 0x20: access_local(t, 0, 1); break;
    case 0x21: access_local(t, 1, 0); break;
    case 0x22: access_local(t, 1, 1); break;
    case 0x23: access_global(t, 0); break;
    case 0x24: access_global(t, 1); break;
    case 0x3f:
        read_index(reader, 1, "memory");
        push(t, 'i', 0, "wasm_pages");
        break;
    case 0x40:
        read_index(reader, 1, "memory");
        call(t, &grow, "wasm_grow");
        break;
    case 0x41: push(t, 'i', 1, "%" PRIu32 "u", (uint32_t)read_number(reader, 32, 1)); break;
    case 0x42: push(t, 'l', 1, "%" PRIu64 "ull", read_number(reader, 64, 1)); break;
    case 0x43: push(t, 'f', 1, "f32_of_bits(%" PRIu64 "u)", read_little_endian(reader, 4)); break;
    case 0x44: push(t, 'd', 1, "f64_of_bits(%" PRIu64 "ull)", read_little_endian(reader, 8)); break;
    case 0xfc: operate(t, PREFIXED + read_index(reader, OPCODE_COUNT - PREFIXED, "prefixed instruction")); break;
    default: operate(t, opcode);
    }
}

static void read_locals(Translator *t, const Signature *signature)
{
    t->local_count = (unsigned)strlen(signature->parameters);
    memcpy(t->locals, signature->parameters, t->local_count);
    for (uint32_t groups = read_count(&t->reader); groups > 0; groups--) {
        uint32_t count = read_index(&t->reader, MAX_LOCALS - t->local_count, "room for local");
        memset(t->locals + t->local_count, read_type(&t->reader), count);
        t->local_count += count;
    }
}

/* Appends the function's block, from brace to brace. */
static void translate_body(Translator *t, const Function *function, Text *output)
{
    const Signature *signature = &t->module->signatures[function->signature];
    t->reader = function->body;
    t->body->length = t->depth = t->label_count = 0;
    memset(t->variables, 0, sizeof t->variables);
    read_locals(t, signature);
    open_frame(t, BLOCK, signature->result);
    while (t->nesting > 0)
        translate_instruction(t);
    if (t->reader.position != t->reader.end)
        fail(&t->reader, "a function goes on after its end");
    append(t->body, signature->result ? "return %c0;\n}\n" : "}\n", signature->result);

    append(output, "\n{\n");
    for (unsigned i = (unsigned)strlen(signature->parameters); i < t->local_count; i++)
        append(output, "%s v%u = 0;\n", c_type(t->locals[i]), i);
    for (unsigned depth = 0; depth < MAX_DEPTH; depth++)
        for (const char *type = t->variables[depth]; *type; type++)
            append(output, "%s %c%u;\n", c_type(*type), *type, depth);
    for (size_t done = 0; done < t->body->length; done += OPERAND_SIZE)
        append(output, "%.*s", (int)OPERAND_SIZE, t->body->bytes + done);
}
