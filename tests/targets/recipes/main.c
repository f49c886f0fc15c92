#include <stdio.h>

#include "primes.h"

int main(void) {
    primes_value prime;
    for (uint32_t at = 0; primes_get(at, &prime); at++) printf("%d\n", prime);
    return 0;
}
