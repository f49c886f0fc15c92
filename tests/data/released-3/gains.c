#include <stdint.h>

const int16_t gains[] = {GAIN, 2 * GAIN, -3 * GAIN};
