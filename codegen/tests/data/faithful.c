// Holds a generated library to its promise, against the C library's functions in doubles.
//
// Usage: faithful FIRST STEP. It takes every STEPth bit pattern from FIRST on as the first argument,
// and prints the first few calls that are wrong. t.h has all the functions, with BITS bits.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "t.h"

static float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Annex F says nothing of a signalling NaN, so `pow` and `hypot` are not given one.
static float quiet(uint32_t bits) {
    return from_bits(isnan(from_bits(bits)) ? bits | 1u << 22 : bits);
}

// `slope` is 0 unless the argument is an angle above 1.
static bool is_faithful(double got, double exact, double slope) {
    const double share = 1.0 / (1 << BITS), error = fabs(got - exact);
    if (isnan(exact)) return isnan(got);
    if (slope > 0) return error < slope * share;
    if (!signbit(got) != !signbit(exact)) return false;
    if (got == exact) return true;
    if (isinf(got)) return fabs(exact) >= 0x1p128 * (1 - share);
    int exponent;
    frexp(exact, &exponent);
    const double unit = exact == 0 || exponent - BITS < -149 ? 0x1p-149 : ldexp(share, exponent);
    return error < unit && exact / unit != floor(exact / unit);
}

static void check(const char *name, float x, float y, float got, double exact, double slope) {
    static int wrong;
    if (is_faithful(got, exact, slope)) return;
    printf("%s(%a, %a) is %a, and not %a\n", name, x, y, got, exact);
    if (++wrong == 10) exit(0);
}

#define CHECK(name) check(#name, x, 0, t_##name##f(x), name(x), 0)
#define CHECK_PAIR(name, y) check(#name, x, y, t_##name##f(x, y), name(x, y), 0)

static void check_single(float x) {
    const double is_large = fabsf(x) > 1, sine = sin(x), cosine = cos(x), tangent = sine / cosine;
    float both[2];
    t_sincosf(x, &both[0], &both[1]);
    check("sin", x, 0, t_sinf(x), sine, is_large);
    check("cos", x, 0, t_cosf(x), cosine, is_large);
    check("sincos", x, 0, both[0], sine, is_large);
    check("sincos", x, 1, both[1], cosine, is_large);
    check("tan", x, 0, t_tanf(x), tangent, is_large * (1 + tangent * tangent));
    CHECK(asin), CHECK(acos), CHECK(atan), CHECK(exp), CHECK(exp2), CHECK(tanh);
    CHECK(log), CHECK(log2), CHECK(log10), CHECK(sqrt);
}

// The second argument is mostly one that is hard to get right: of about the first one's size, or a
// power that leaves the result within the floats.
static void check_pairs(float x, uint32_t random) {
    const double share = (random >> 8) * 0x1p-24;
    const float any = quiet(random), near = (float)(x * (share * 16 - 8));
    const float power = (float)((share * 284 - 152) / log2(fabsf(x)));
    const float whole = x < 0 ? rintf(power) : power;
    CHECK_PAIR(atan2, random % 4 ? near : any);
    CHECK_PAIR(hypot, random % 4 ? near : any);
    CHECK_PAIR(pow, random % 4 ? whole : any);
}

int main(int count, char **words) {
    static const float SIZES[] = {0, 0x1p-149f, 1e-40f, 0x1p-126f, 0.25f, 0.5f, 0x1.fffffep-1f, 1, 0x1.000002p0f,
        2, 3, 4, 8, 9, 10, 100, 127, 128, 149, 1000, 16777215, 1e30f, 0x1.fffffep127f, INFINITY, NAN};
    const size_t specials = 2 * sizeof SIZES / sizeof *SIZES;
    for (size_t at = 0; at < specials * specials; at++) {
        const size_t first = at / specials, second = at % specials;
        const float x = first % 2 ? -SIZES[first / 2] : SIZES[first / 2];
        const float y = second % 2 ? -SIZES[second / 2] : SIZES[second / 2];
        check_single(x);
        CHECK_PAIR(atan2, y), CHECK_PAIR(hypot, y), CHECK_PAIR(pow, y);
    }
    if (count != 3) return 1;
    const uint64_t step = strtoull(words[2], NULL, 10);
    uint64_t state = 1;
    for (uint64_t bits = strtoull(words[1], NULL, 10); bits >> 32 == 0; bits += step) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        check_single(from_bits((uint32_t)bits));
        check_pairs(quiet((uint32_t)bits), (uint32_t)(state >> 32));
    }
    return 0;
}
