/* Arrays that only a compiler can read. tests/targets/objects has what each holds. */
#include <stdint.h>

#define TWICE(n) (2 * (n))

enum phase { IDLE = -1, RUN, STOP = 7 };

struct __attribute__((packed)) glyph {
    uint8_t width;
    int32_t offset;
    int rise : 5;
    unsigned kerning : 11;
    _Bool is_wide : 1;
    struct { int8_t x, y; } corner;
};

const int16_t macros[4] = {TWICE(-300), [2] = 1 << 8};
const unsigned ones[] = {-1, sizeof(int)};
const int64_t wide[2][2] = {{INT64_MIN, 1}, {-2, INT64_MAX}};
const float halves[] = {0.5f, -1.25f};
const enum phase phases[] = {STOP, IDLE, RUN};
const struct glyph glyphs[] = {{200, -70000, -16, 2047, 1, {-1, 2}}, {1, 2, 15, 3, 0, {4, -5}}};
const struct { const char *name; uint16_t code; } named[] = {{"a", 513}, {"b", 2}};
static const uint8_t hidden[] = {9, 8, 7};
uint16_t changing[] = {258, 3};

int entry(unsigned at) {
    static const uint32_t local[] = {70000, 1, 2, 3, 4, 5, 6, 7};
    return (int)local[at] + hidden[at] + macros[at] + (int)ones[at] + (int)wide[at][at] + phases[at]
        + *(const volatile char *)&halves[at] + glyphs[at].rise + *named[at].name + changing[at]++;
}
