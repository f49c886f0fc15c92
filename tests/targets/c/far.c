/* Three tables of 30 KB, so that at least one lies beyond the first 64 KB of an ATmega2560. They
 * must leave room there for other files' data, such as `near`. */
#include <avr/io.h>
#include <avr/pgmspace.h>

#include "far0.h"
#include "far1.h"
#include "far2.h"

/* How many of its 15,000 values each table holds. */
#ifndef STORED
#define STORED 15000
#endif

extern const uint8_t near[] PROGMEM;

int main(void) {
    uint32_t random = 1;
    uint16_t wrong = pgm_read_byte(&near[1]) != 128;
    for (uint16_t at = 0; at < 3 * 15000u; at++) {
        uint16_t value = 0;
        random = random * 75 % 65537 + (at % 7 == 0);
        if (at < 15000) far0_get(at, &value);
        else if (at < 30000) far1_get(at - 15000, &value);
        else far2_get(at - 30000, &value);
        wrong += at % 15000 < STORED && value != (uint16_t)random;
    }
    UCSR0B = _BV(TXEN0);
    for (const char *text = wrong ? "wrong\n" : "right\n"; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
    __asm__("cli\n sleep");
}
