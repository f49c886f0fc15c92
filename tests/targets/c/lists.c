/* Lists of texts from several files. Two fit in the first 64 KB, and with THIRD they do not. */
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <stdbool.h>

const char *last_a(void), *last_b(void), *last_c(void);

static bool is_last(const char *text, char list) {
    return pgm_read_byte(text) == list && strcmp_P("249", text + 96) == 0;
}

int main(void) {
    bool is_right = is_last(last_a(), 'a') && is_last(last_b(), 'b');
#ifdef THIRD
    is_right = is_right && is_last(last_c(), 'c');
#endif
    UCSR0B = _BV(TXEN0);
    for (const char *text = is_right ? "right\n" : "wrong\n"; *text; text++) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = *text;
    }
    __asm__("cli\n sleep");
}
