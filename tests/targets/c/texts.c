/* Keys and values of text, with nothing of them in RAM. */
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <string.h>

#include "coded.h"
#include "word.h"

int main(void) {
    char key[16];
    word_value note = NULL;
    coded_value decoded;
    strcpy_P(key, PSTR("while"));
    bool is_right = word_get(key, 5, &note) && !word_get(key, 4, &note);
    strcpy_P(key, PSTR("Static_Assert"));
    is_right = is_right && !word_get(key, 13, &note) && coded_get(key, 13, &decoded);
    is_right = is_right && strcmp_P(decoded.text, PSTR("a check")) == 0;
    is_right = is_right && strcmp_P(strcpy_P(key, note), PSTR("a loop")) == 0;

    UCSR0B = _BV(TXEN0);
    for (const char *text = is_right ? PSTR("right\n") : PSTR("wrong\n"); pgm_read_byte(text); text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = pgm_read_byte(text);
    }
    __asm__("cli\n sleep");
}
