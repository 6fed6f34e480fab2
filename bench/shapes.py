"""C sources that have very many of one thing. Each shape takes the count and gives the text."""


def shape(*parts):
    """A part with `@` in it is repeated, with the item's number for `@` and the next number for `$`.

    In any other part, `$` is the count.
    """

    def text(count):
        lines = []
        for part in parts:
            if "@" in part:
                lines += [part.replace("@", str(item)).replace("$", str(item + 1)) for item in range(count)]
            else:
                lines.append(part.replace("$", str(count)))
        return "\n".join(lines) + "\n"

    return text


FUNCTION = "volatile int v; int f(int n, int *p) {"
END = "return n; }"

SHAPES = {
    "functions": shape("int f@(int n) { return n * @ + 1; }"),
    "call-chain": shape("static int f0(int n) { return n; }", "static int f$(int n) { return f@(n * 3) ^ @; }",
                        "int f(int n) { return f$(n); }"),
    "callees": shape("static int f@(int n) { return n > @ ? n * 3 : n + 1; }", FUNCTION, "n = f@(n);", END),
    "function-table": shape("static int f@(int n) { return n + @; }", "int (*table[])(int) = {", "f@,", "};"),
    "cases": shape(FUNCTION, "switch (n) {", "case @: n = p[@] + v; break;", "}", END),
    "sparse-cases": shape(FUNCTION, "switch (n) {", "case @ * 37: return @ % 91;", "}", END),
    "falling-cases": shape(FUNCTION, "switch (n) {", "case @: n += v;", "}", END),
    "state-machine": shape(FUNCTION, "for (;;) switch (n) {", "case @: if (v) return @; n = $; break;", "}", END),
    "else-if": shape(FUNCTION, "if (n == @) v = @; else", "v = 0;", END),
    "conditions": shape(FUNCTION, "if (", "p[@] == n ||", "v) v = 1;", END),
    "locals": shape(FUNCTION, "int x0 = n;", "int x$ = x@ * 3 + v;", "return x$; }"),
    "live-locals": shape(FUNCTION, "int x@ = v;", "v = x@;", END),
    "branching-locals": shape(FUNCTION, "int x@ = v; if (x@) n += x@;", END),
    "live-branching-locals": shape(FUNCTION, "int x@ = v; if (x@) v = 1;", "v = x@;", END),
    "loop-locals": shape(FUNCTION, "int x@ = 0;", "while (v) {", "x@ += v;", "}", "v = x@;", END),
    "addressed-locals": shape("int *volatile q;", FUNCTION, "int x@ = n; q = &x@; n += x@;", END),
    "struct-locals": shape("struct s { int a, b; };", FUNCTION, "struct s x@ = {n, v}; n = x@.a ^ x@.b;", END),
    "stores": shape(FUNCTION, "p[$] = p[@] + n;", END),
    "loops": shape(FUNCTION, "for (int i = 0; i < n; i++) p[i] += @;", END),
    "labels": shape(FUNCTION, "l@: if (v == @) goto l0; if (v) goto l$; n++;", "l$:", END),
    "computed-gotos": shape(FUNCTION, "static void *to[] = {", "&&l@,", "};", "l@: n += @; goto *to[*p++];", END),
    "macros": shape("#define M@(x) ((x) + @)", "int table[] = {", "M@(1),", "};"),
    "macro-chain": shape("#define M0 1", "#define M$ M@", "int x = M$;"),
    "conditionals": shape("#if 0", "#elif X == $ + @", "#endif", "int x;"),
    "globals": shape("int g@ = @;"),
    "strings": shape("const char *table[] = {", '"text @",', "};"),
    "enumerators": shape("enum e {", "E@,", "};", "int f(enum e n) { switch (n) {", "case E@:", "return 1; }", END),
    "members": shape("struct s {", "int m@;", "} x = {", ".m@ = @,", "};"),
    "types": shape("typedef struct s@ { int a; } t@; t@ *g@;"),
}  # fmt: skip
