"""The definitions that every C file starts with. Beyond C99 it needs only a way to align a variable."""

from typing import Final

PRELUDE: Final = r"""/* Written by anycc. */
#include <stddef.h>
#include <stdint.h>
typedef uint8_t u8; typedef uint16_t u16; typedef uint32_t u32; typedef uint64_t u64; typedef uintptr_t up;
typedef int8_t i8; typedef int16_t i16; typedef int32_t i32; typedef int64_t i64;
typedef float f32; typedef double f64;
#if defined __clang__
#pragma clang diagnostic ignored "-Weverything"
#pragma STDC FP_CONTRACT OFF
#elif defined __GNUC__
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#endif
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
void abort(void);

#if defined __GNUC__ || defined __TINYC__
#define ALIGN(n) __attribute((aligned(n))) /* For tcc, glibc defines the usual spelling away. */
#else
#define ALIGN(n) _Alignas(n)
#endif

/* L(type, address) loads and S(type, address, value) stores, whatever the alignment and the object's type. */
#if defined __GNUC__ && !defined ANYCC_PORTABLE
#define HELPER static inline __attribute__((always_inline, unused))
#define ACCESS(T) typedef T __attribute__((aligned(1), may_alias)) any_##T;
#elif defined __TINYC__ && (defined __x86_64__ || defined __i386__ || defined __aarch64__)
#define HELPER static inline
#define ACCESS(T) typedef T any_##T;
#else
#define HELPER static inline
#define ACCESS(T) \
  HELPER T load_##T(up a) { T v; memmove(&v, (void *)a, sizeof v); return v; } \
  HELPER void store_##T(up a, T v) { memmove((void *)a, &v, sizeof v); }
#define L(T, a) load_##T(a)
#define S(T, a, v) store_##T(a, v)
#define V(T, a) (*(volatile T *)(up)(a))
#endif
#ifndef L
#define L(T, a) (*(any_##T *)(up)(a))
#define S(T, a, v) (*(any_##T *)(up)(a) = (v))
#define V(T, a) (*(volatile any_##T *)(up)(a))
#endif
ACCESS(u8) ACCESS(i8) ACCESS(u16) ACCESS(i16) ACCESS(u32) ACCESS(u64) ACCESS(f32) ACCESS(f64)
HELPER void copy(up to, up from, up size) { if (size) memmove((void *)to, (void *)from, size); }
HELPER void fill(up to, u32 byte, up size) { if (size) memset((void *)to, (u8)byte, size); }

#if defined __GNUC__ && !defined ANYCC_PORTABLE
#define COLD __attribute__((cold))
#define NOINLINE __attribute__((noinline))
#define RARE(x) __builtin_expect((x) != 0, 0)
#define USUAL(x) __builtin_expect((x) != 0, 1)
#define UNREACHABLE __builtin_unreachable()
#define OVERFLOWS(N) \
  HELPER u32 addo##N(i##N a, i##N b) { return __builtin_add_overflow(a, b, &a); } \
  HELPER u32 subo##N(i##N a, i##N b) { return __builtin_sub_overflow(a, b, &a); } \
  HELPER u32 mulo##N(i##N a, i##N b) { return __builtin_mul_overflow(a, b, &a); }
HELPER u64 popcount(u64 a) { return (u64)__builtin_popcountll(a); }
HELPER u64 clz(u64 a, u32 bits) { return a ? (u64)__builtin_clzll(a) - (64 - bits) : bits; }
HELPER u64 ctz(u64 a, u32 bits) { return a ? (u64)__builtin_ctzll(a) : bits; }
#else
#define COLD
#define NOINLINE
#define RARE(x) (x)
#define USUAL(x) (x)
#define UNREACHABLE for (;;) abort()
#define OVERFLOWS(N) \
  HELPER u32 addo##N(u##N a, u##N b) { return (u32)(((a ^ (a + b)) & (b ^ (a + b))) >> (N - 1)); } \
  HELPER u32 subo##N(u##N a, u##N b) { return (u32)(((a ^ b) & (a ^ (a - b))) >> (N - 1)); } \
  HELPER u32 mulo##N(i##N a, i##N b) { return a == -1 ? b == INT##N##_MIN : a && (i##N)((u##N)a * (u##N)b) / a != b; }
HELPER u64 popcount(u64 a) { u64 n = 0; for (; a; a &= a - 1) n++; return n; }
HELPER u64 clz(u64 a, u32 bits) { for (; a; a >>= 1) bits--; return bits; }
HELPER u64 ctz(u64 a, u32 bits) { return a ? popcount(~a & (a - 1)) : bits; }
#endif
#if defined __GNUC__
#define alloca __builtin_alloca
#else
void *alloca(size_t);
#endif

HELPER u32 bswap32(u32 a) { return a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24; }
HELPER u64 bswap64(u64 a) { return (u64)bswap32((u32)a) << 32 | bswap32((u32)(a >> 32)); }
HELPER u64 umulh(u64 a, u64 b) {
#if defined __SIZEOF_INT128__ && !defined ANYCC_PORTABLE
  return (u64)(__extension__ (unsigned __int128)a * b >> 64);
#else
  u64 low = (u64)(u32)a * (u32)b, middle = (a >> 32) * (u32)b + (low >> 32), other = (u32)a * (b >> 32) + (u32)middle;
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
#endif
}
/* A float that does not fit its integer gives the nearest one that does. */
#define SIZED(N) OVERFLOWS(N) \
  HELPER u##N rotl##N(u##N a, u32 n) { return a << (n & (N - 1)) | a >> (-n & (N - 1)); } \
  HELPER f##N float##N(u##N a) { union { u##N u; f##N f; } x; x.u = a; return x.f; } \
  HELPER u##N bits##N(f##N a) { union { u##N u; f##N f; } x; x.f = a; return x.u; } \
  HELPER f##N negate##N(f##N a) { return float##N(bits##N(a) ^ (u##N)1 << (N - 1)); } \
  HELPER u##N signed##N(f64 a) { f64 least = (f64)INT##N##_MIN; \
    return (u##N)(a >= -least ? INT##N##_MAX : a > least ? (i##N)a : a < 0 ? INT##N##_MIN : 0); } \
  HELPER u##N unsigned##N(f64 a) { return a >= -2 * (f64)INT##N##_MIN ? UINT##N##_MAX : a >= 1 ? (u##N)a : 0; }
SIZED(32) SIZED(64)
"""

SINGLE_THREADED: Final = r"""
#define THREAD_LOCAL
#define FENCE ((void)0)
#define ATOMIC_LOAD(T, a) V(T, a)
#define ATOMIC_STORE(T, a, v) (V(T, a) = (v))
#define ATOMICS(N) \
  HELPER u##N swap##N(up a, u##N v) { u##N old = V(u##N, a); V(u##N, a) = v; return old; } \
  HELPER u##N add##N(up a, u##N v) { return swap##N(a, V(u##N, a) + v); } \
  HELPER u##N cas##N(up a, u##N x, u##N v) { u##N old = V(u##N, a); return old == x ? swap##N(a, v) : old; }
ATOMICS(32) ATOMICS(64)
"""

THREADED: Final = r"""
#if !defined __GNUC__
#error "this program starts threads, and needs the thread-local data and the atomics of gcc or clang"
#endif
#define THREAD_LOCAL __thread
#define FENCE __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define ATOMIC_LOAD(T, a) __extension__ ({ T x; __atomic_load((T *)(up)(a), &x, __ATOMIC_SEQ_CST); x; })
#define ATOMIC_STORE(T, a, v) __extension__ ({ T x = (v); __atomic_store((T *)(up)(a), &x, __ATOMIC_SEQ_CST); })
#define ATOMICS(N) \
  HELPER u##N swap##N(up a, u##N v) { return __atomic_exchange_n((u##N *)a, v, __ATOMIC_SEQ_CST); } \
  HELPER u##N add##N(up a, u##N v) { return __atomic_fetch_add((u##N *)a, v, __ATOMIC_SEQ_CST); } \
  HELPER u##N cas##N(up a, u##N x, u##N v) { return __sync_val_compare_and_swap((u##N *)a, x, v); }
ATOMICS(32) ATOMICS(64)
"""

# Those that the prelude declares, with their parameters.
HOST_FUNCTIONS: Final[dict[str, list[str]]] = {
    "abort": [],
    "memmove": ["void *", "void *", "size_t"],
    "memset": ["void *", "int", "size_t"],
}
