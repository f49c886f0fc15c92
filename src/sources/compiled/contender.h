/* What a program and its contenders share, in C or C++. Each contender is compiled with its own
 * copy of the loops, so that a table and a function are inlined alike. contender.rs.in has the same
 * in Rust. */

/* Solutions for judges often redefine it. */
#undef int

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define DABIAO_EXTERN extern "C"
#else
#define DABIAO_EXTERN extern
#endif

typedef void dabiao_loop(const int64_t *queries, size_t count);
typedef struct {
    dabiao_loop *loops[2];
    /* What its answers are, as `ResultKind` numbers that. */
    uint64_t (*kind)(void);
} dabiao_contender;

DABIAO_EXTERN volatile uint64_t dabiao_sink;
DABIAO_EXTERN volatile uint64_t dabiao_zero;

static inline uint64_t dabiao_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float dabiao_float(int64_t bits) {
    const uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

/* Each type shows what it is by what it makes of a half, and of -1. */
#define DABIAO_IS_FLOAT(type) ((double)(type)0.5 == 0.5)
#define DABIAO_KIND(type) \
    (DABIAO_IS_FLOAT(type) ? (sizeof(type) > 4 ? 4 : 3) : (double)(type)0.5 == 1 ? 2 : (double)(type)-1 < 0)
#define DABIAO_BITS(type, value) \
    (DABIAO_IS_FLOAT(type) ? dabiao_bits((double)(value)) : (uint64_t)(value))

/* A volatile store keeps every query from being dropped or vectorised. In the chain, each
 * argument waits for the result before it, through a zero that the compiler cannot see. */
#define DABIAO_CONTENDER(name, dimensions, answer, kind) \
    static void dabiao_throughput(const int64_t *queries, size_t count) { \
        for (; count > 0; count--, queries += dimensions) dabiao_sink = answer(queries, 0); \
    } \
    static void dabiao_chain(const int64_t *queries, size_t count) { \
        const uint64_t zero = dabiao_zero; \
        uint64_t last = 0; \
        for (; count > 0; count--, queries += dimensions) { \
            last = answer(queries, (int64_t)(last & zero)); \
        } \
        dabiao_sink = last; \
    } \
    static uint64_t dabiao_kind(void) { return kind; } \
    DABIAO_EXTERN const dabiao_contender name; \
    const dabiao_contender name = {{dabiao_throughput, dabiao_chain}, dabiao_kind};
