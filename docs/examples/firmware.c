/* Tables that only a compiler can read, since macros fill them. */
#include <stdint.h>

#define FOUR(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define SIXTEEN(f, n) FOUR(f, n), FOUR(f, n + 4), FOUR(f, n + 8), FOUR(f, n + 12)
#define SIXTY_FOUR(f, n) SIXTEEN(f, n), SIXTEEN(f, n + 16), SIXTEEN(f, n + 32), SIXTEEN(f, n + 48)
#define ALL(f) SIXTY_FOUR(f, 0), SIXTY_FOUR(f, 64), SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)

#define BRIGHTNESS(n) ((n) * (n) / 16)
#define GRAY_CODE(n) ((n) ^ ((n) >> 1))
#define OVERSAMPLED(reading) (16 * (reading))

const uint16_t brightness[256] = {ALL(BRIGHTNESS)};
const uint8_t gray_code[256] = {ALL(GRAY_CODE)};
const int16_t thermistor[][2] = {{OVERSAMPLED(23), 300}, {OVERSAMPLED(480), 120}, {OVERSAMPLED(1008), 0}};
