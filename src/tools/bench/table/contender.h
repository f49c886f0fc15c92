/* What the harness and the contenders share. Each contender is compiled with its own copy of the
 * loops, so that a table and a function are inlined alike. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef void dabiao_loop(const int64_t *queries, size_t count);
typedef struct {
    dabiao_loop *loops[2];
} dabiao_contender;

extern volatile uint64_t dabiao_sink;
extern volatile uint64_t dabiao_zero;

static inline uint64_t dabiao_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A volatile store keeps every query from being dropped or vectorised. In the chain, each
 * argument waits for the result before it, through a zero that the compiler cannot see. */
#define DABIAO_CONTENDER(name, dimensions, answer) \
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
    extern const dabiao_contender name; \
    const dabiao_contender name = {{dabiao_throughput, dabiao_chain}};
