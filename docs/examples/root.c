#include <math.h>
#include <stdint.h>

int64_t compute(uint32_t x) { return lrint(sqrt(x)); }
