/* The questions of checks/src/lib.rs, asked of the exported headers. C and C++, hosted or AVR. */
#include <stdio.h>

#include "dabiao_game.h"
#include "dabiao_rod.h"
#include "dabiao_snowman.h"
#include "wave.h"
#include "wave_compact.h"
#include "wave_values.h"

#define SAMPLES 5000
#define FNV_START 0x811c9dc5u

static uint32_t mix(uint32_t hash, bool found, uint32_t answer) {
    return (hash ^ (found ? answer : 0xffffffffu)) * 0x01000193u;
}

static uint32_t below(uint32_t *random, uint32_t limit) {
    *random = *random * 1664525u + 1013904223u;
    return ((*random >> 16) * limit) >> 16;
}

static uint32_t game(void) {
    uint32_t hash = FNV_START, value = 0;
    for (uint32_t h = 0; h <= 50; h++)
        for (uint32_t d = 0; d <= 50; d++)
            for (uint32_t a = 0; a <= 50; a++) {
                const bool found = dabiao_game_get(h < 50 ? h : 0xffffffffu, d, a, &value);
                hash = mix(hash, found, value);
            }
    return hash;
}

static uint32_t rod(void) {
    uint32_t hash = FNV_START, random = 1, horizontal = 0, vertical = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        char digits[101];
        const size_t length = below(&random, 102);
        for (size_t at = 0; at < length; at++) digits[at] = (char)('0' + below(&random, 2001) / 200);
        const bool found = dabiao_rod_get(digits, length, &horizontal, &vertical);
        hash = mix(hash, found, horizontal << 16 | vertical);
    }
    return hash;
}

static uint32_t snowman(void) {
    uint32_t hash = FNV_START, random = 2, count = 0, query[5];
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int at = 0; at < 5; at++) query[at] = below(&random, at == 0 ? 1002 : 102);
        const bool found = dabiao_snowman_get(query[0], query[1], query[2], query[3], query[4], &count);
        hash = mix(hash, found, count);
    }
    return hash;
}

/* A packed table of 64-bit lines and residuals, against the same values stored plainly and as text. */
static bool packing_agrees(void) {
    wave_value packed = 0, plain = 1, compact = 2;
    uint32_t at = 0;
    while (wave_get(at, &packed) && wave_values_get(at, &plain) && wave_compact_get(at, &compact)
           && packed == plain && compact == plain)
        at++;
    return at == 1000;
}

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/sleep.h>

static int to_serial(char byte, FILE *stream) {
    (void)stream;
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = (uint8_t)byte;
    return 0;
}
#endif

int main(void) {
#ifdef __AVR__
    UCSR0B = _BV(TXEN0);
    fdevopen(to_serial, NULL);
#endif
    if (packing_agrees())
        printf("digests %lu %lu %lu\n", (unsigned long)game(), (unsigned long)rod(), (unsigned long)snowman());
#ifdef __AVR__
    cli();
    sleep_enable();
    sleep_cpu();
#endif
    return 0;
}
