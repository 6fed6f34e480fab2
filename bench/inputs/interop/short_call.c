/* Too little work to hide the cost of the call. */
unsigned mix(unsigned hash, unsigned value) { return (hash ^ value) + (hash >> 7); }

/* The same, but no compiler may put its body in the caller. */
__attribute__((noinline)) unsigned mix_apart(unsigned hash, unsigned value) { return (hash ^ value) + (hash >> 7); }

unsigned mix_text(unsigned hash, const char *text) { return mix(hash, text[hash % 8]); }
