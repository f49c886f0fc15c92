/* Ends the program where a user's function does what C leaves undefined, since its result would
 * then be an accident of the compiler.
 *
 * GCC and Clang put a call of these handlers at each such step under -fsanitize. Defining them here
 * means that the sanitizer's library need not be installed. Each prints what has happened, to
 * follow the words `compute(7)`, and exits with UNDEFINED_STATUS. */

#include <stdlib.h>

typedef struct {
    uint16_t kind;
    /* For an integer: the logarithm of its bits, then a bit for whether it has a sign. */
    uint16_t info;
} dabiao_type;

/* What every handler is given starts like this. Only a shift's handler reads the type. */
typedef struct {
    const char *file;
    uint32_t line, column;
    const dabiao_type *type;
} dabiao_step;

static void stop(const void *data, const char *what, const char *advice) {
    const dabiao_step *const step = (const dabiao_step *)data;
    const char *const slash = step->file ? strrchr(step->file, '/') : NULL;
    const char *const file = slash ? slash + 1 : step->file ? step->file : "?";
    printf("\n%s at %s:%lu; %s\n", what, file, (unsigned long)step->line, advice);
    exit(UNDEFINED_STATUS);
}

/* They are weak, in case the user's own flags bring in that library after all. */
#define HANDLER(name, parameters) DABIAO_EXTERN __attribute__((weak)) void __ubsan_handle_##name parameters
#define OVERFLOWS(name, parameters) \
    HANDLER(name##_overflow, parameters) { \
        stop(data, "has a signed overflow", "use a wider type, or give --cc -fwrapv if it is meant to wrap"); \
    }

OVERFLOWS(add, (void *data, void *left, void *right))
OVERFLOWS(sub, (void *data, void *left, void *right))
OVERFLOWS(mul, (void *data, void *left, void *right))
OVERFLOWS(negate, (void *data, void *value))

HANDLER(divrem_overflow, (void *data, void *left, void *right)) {
    stop(data, "divides by zero, or has a signed overflow in a division", "test the divisor");
}

HANDLER(float_cast_overflow, (void *data, void *value)) {
    stop(data, "has an overflow in converting a float", "use an integer type that holds the value");
}

HANDLER(out_of_bounds, (void *data, void *index)) {
    stop(data, "has an index outside its array", "make the array large enough for the domain");
}

/* Every compiler shifts a negative number, or a bit into the sign, as CRCs and fixed-point code
 * expect. So only a count beyond the type, or a lost bit, is a fault. */
HANDLER(shift_out_of_bounds, (void *data, void *left, void *right)) {
    const unsigned bits = 1u << (((const dabiao_step *)data)->type->info >> 1);
    const uintptr_t count = (uintptr_t)right;
    /* An operand that is wider than a pointer is passed by its address, and counts as a fault. */
    if (bits <= 8 * sizeof left && count < bits) {
        const int64_t value = (int64_t)((uint64_t)(uintptr_t)left << (64 - bits)) >> (64 - bits);
        const uint64_t needed = value < 0 ? ~(uint64_t)value << 1 : (uint64_t)value;
        if (count == 0 || needed >> (bits - count) == 0) return;
    }
    stop(data, "has an overflow in a shift", "shift a wider or unsigned type, as in 1LL << n");
}
