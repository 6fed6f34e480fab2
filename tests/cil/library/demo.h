#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEMO_VERSION "1.2 " "é"
#define DEMO_BIT(n) (1u << (n))
#define DEMO_MASK (DEMO_BIT(3) | DEMO_BIT(31)) /* Two bits & no more. */
#define DEMO_HALF 0.5
#define DEMO_WORD sizeof(void *)
#define DEMO_NOWHERE ((void *)-1)
#define DEMO_NO_ORDER ((compare)1)
#define DEMO_NOT_A_VALUE do { } while (0)
#define DEMO_BROKEN (1 / 0 +)

typedef enum { RED, GREEN = 5, BLUE } colour;
typedef struct counter counter;
typedef struct { int x, y; } point;

struct tree;
struct leaf { struct tree *owner; };
struct tree { struct leaf *first; struct tree *next; };

typedef struct record {
    int id;
    long long big;
    void *data;
    double ratio;
    size_t sizes[3];
    char name[5];
    unsigned small : 3;
    int negative : 11;
    union { short half; unsigned char low; };
    point corner;
} record;

typedef int (*compare)(const void *left, const void *right);
typedef point (*mover)(point from, double by);

extern int calls;
extern _Thread_local int own;
extern const short primes[4];

/* Adds two numbers
 * of type <int>. */
int add(int left, int right);
long twice(long value);
size_t length(const char *text);
const char *greeting(void);
int reverse(unsigned char *into, const void *from, int size);
void divide(int top, int bottom, int *quotient, int *remainder);
bool is_special(void *place, int (*order)(const void *, const void *));
char negate(char c, bool really);
colour next_colour(colour c);
point flip(point p);
void fill(record *r);
long long checksum(record r);
int depth(const struct tree *t);
void make_counter(counter **made, int start);
int count(counter *c);
void sort(int *items, size_t n, compare by);
point walk(mover step, int times);
compare ascending(void);
int format(char *into, const char *pattern, ...);
int protect(void (*body)(void));
void fail(int code);
