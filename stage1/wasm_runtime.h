/* What the C from wasm2c.c and its host, wasi.c, share: the memory, and the instructions that C has no operator for. */

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t u32;
typedef unsigned long long u64;
typedef int32_t s32;
typedef long long s64;
typedef float f32;
typedef double f64;
typedef void AnyFunction(void);

extern uint8_t *wasm_memory;
extern u32 wasm_pages;

void wasm_run(void);
void wasm_trap(const char *why);
u32 wasm_grow(u32 pages);

#define LOAD8(address) wasm_memory[address]
#define STORE8(address, value) (wasm_memory[address] = (uint8_t)(value))

#if defined __GNUC__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !defined WASM_BYTEWISE
/* The seed is compiled without optimisation, where a call for each access would triple its time. */
typedef uint16_t __attribute__((aligned(1), may_alias)) Loose16;
typedef u32 __attribute__((aligned(1), may_alias)) Loose32;
typedef u64 __attribute__((aligned(1), may_alias)) Loose64;
#define LOAD16(address) (*(Loose16 *)(wasm_memory + (address)))
#define LOAD32(address) (*(Loose32 *)(wasm_memory + (address)))
#define LOAD64(address) (*(Loose64 *)(wasm_memory + (address)))
#define STORE16(address, value) (LOAD16(address) = (uint16_t)(value))
#define STORE32(address, value) (LOAD32(address) = (u32)(value))
#define STORE64(address, value) (LOAD64(address) = (value))
#else
static inline uint16_t LOAD16(u32 address)
{
    return (uint16_t)(wasm_memory[address] | wasm_memory[address + 1] << 8);
}

static inline u32 LOAD32(u32 address)
{
    const uint8_t *bytes = wasm_memory + address;
    return bytes[0] | (u32)bytes[1] << 8 | (u32)bytes[2] << 16 | (u32)bytes[3] << 24;
}

static inline u64 LOAD64(u32 address)
{
    return LOAD32(address) | (u64)LOAD32(address + 4) << 32;
}

static inline void STORE16(u32 address, u64 value)
{
    STORE8(address, value);
    STORE8(address + 1, value >> 8);
}

static inline void STORE32(u32 address, u64 value)
{
    STORE8(address, value);
    STORE8(address + 1, value >> 8);
    STORE8(address + 2, value >> 16);
    STORE8(address + 3, value >> 24);
}

static inline void STORE64(u32 address, u64 value)
{
    STORE32(address, value);
    STORE32(address + 4, value >> 32);
}
#endif

static inline AnyFunction *checked_element(AnyFunction *const *table, u32 size, u32 index)
{
    if (index >= size || table[index] == 0)
        wasm_trap("it called a null function pointer");
    return table[index];
}

static inline u64 divisor(u64 value)
{
    if (value == 0)
        wasm_trap("it divided by zero");
    return value;
}

static inline s64 divide(s64 a, s64 b, s64 smallest)
{
    if (a == smallest && b == -1)
        wasm_trap("a division overflowed");
    return a / (s64)divisor((u64)b);
}

static inline s64 signed_remainder(s64 a, s64 b)
{
    return b == -1 ? 0 : a % (s64)divisor((u64)b);
}

static inline u32 count_ones(u64 value)
{
    value -= value >> 1 & 0x5555555555555555ull;
    value = (value & 0x3333333333333333ull) + (value >> 2 & 0x3333333333333333ull);
    value = (value + (value >> 4)) & 0x0f0f0f0f0f0f0f0full;
    return (u32)(value * 0x0101010101010101ull >> 56);
}

static inline u32 leading_zeros(u64 value, u32 bits)
{
    for (int shift = 1; shift < 64; shift *= 2)
        value |= value >> shift;
    return bits - count_ones(value);
}

static inline u32 trailing_zeros(u64 value, u32 bits)
{
    return value == 0 ? bits : count_ones(~value & (value - 1));
}

static inline u32 rotate32(u32 value, u32 count)
{
    return value << (count & 31) | value >> (-count & 31);
}

static inline u64 rotate64(u64 value, u64 count)
{
    return value << (count & 63) | value >> (-count & 63);
}

#define REINTERPRET(name, From, To) \
    static inline To name(From from) \
    { \
        To to; \
        memcpy(&to, &from, sizeof to); \
        return to; \
    }
REINTERPRET(f32_of_bits, u32, f32)
REINTERPRET(f64_of_bits, u64, f64)
REINTERPRET(bits_of_f32, f32, u32)
REINTERPRET(bits_of_f64, f64, u64)

/* Unlike fmin, this passes a NaN on and puts -0 below +0. */
static inline f64 minimum(f64 a, f64 b)
{
    if (a != a || b != b)
        return a + b;
    return a < b || (a == b && bits_of_f64(a) >> 63) ? a : b;
}

typedef enum { SATURATE, TRAP } OutOfRange;

static inline s64 to_signed(f64 value, s64 largest, OutOfRange action)
{
    f64 limit = (f64)((u64)largest + 1);
    if (trunc(value) >= -limit && value < limit)
        return (s64)value;
    if (action == TRAP)
        wasm_trap("a conversion to an integer overflowed");
    return value > 0 ? largest : value < 0 ? -largest - 1 : 0;
}

static inline u64 to_unsigned(f64 value, u64 largest, OutOfRange action)
{
    if (value > -1 && value < 2 * (f64)(largest / 2 + 1))
        return value < 1 ? 0 : (u64)value;
    if (action == TRAP)
        wasm_trap("a conversion to an integer overflowed");
    return value > 0 ? largest : 0;
}
