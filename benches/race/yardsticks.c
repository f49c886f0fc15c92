/* Two yardsticks. `yardsticks game|rod|snowman` is a contest solution: raw buffered I/O, ready-made
   answers, a byte at a time, and no validation. `yardsticks copy GROWTH` only moves as many bytes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "answers.h"

/* Left to itself, gcc merges the three solutions into main, and they run a third slower. */
#define STEP __attribute__((always_inline)) static inline
#define SOLUTION __attribute__((noinline)) static

enum { BUFFER = 1 << 16, END = -1 };

static char input[BUFFER], output[2 * BUFFER];
static char *unread = input, *filled = input, *written = output;

STEP int get(void) {
    if (__builtin_expect(unread == filled, 0)) {
        const ssize_t count = read(STDIN_FILENO, input, BUFFER);
        if (count <= 0) return END;
        unread = input;
        filled = input + count;
    }
    return *unread++;
}

STEP int skip_to_digit(void) {
    int byte = get();
    while (byte < '0' && byte != END) byte = get();
    return byte;
}

STEP unsigned get_number(void) {
    unsigned number = 0;
    for (int byte = skip_to_digit(); byte >= '0'; byte = get()) number = 10 * number + (byte - '0');
    return number;
}

static void drain(void) {
    if (write(STDOUT_FILENO, output, written - output) < 0) exit(1);
    written = output;
}

STEP void end_with(char byte) {
    *written++ = byte;
    if (written >= output + BUFFER) drain();
}

STEP void put_number(unsigned number, char then) {
    const int digits = 1 + (number >= 10) + (number >= 100) + (number >= 1000) + (number >= 10000);
    for (int at = digits; at-- > 0; number /= 10) written[at] = '0' + number % 10;
    written += digits;
    end_with(then);
}

SOLUTION void game(void) {
    for (unsigned queries = get_number(); queries > 0; queries--) {
        unsigned state = get_number();
        state = 50 * state + get_number();
        state = 50 * state + get_number();
        memcpy(written, &answers[8 * state], 8);
        written += 8;
        end_with('\n');
    }
}

SOLUTION void rod(void) {
    static const char fives[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1}, ones[] = {0, 1, 2, 3, 4, 5, 1, 2, 3, 4};
    for (int byte = skip_to_digit(); byte != END; byte = skip_to_digit()) {
        unsigned flat = 0, upright = 0;
        do {
            const unsigned was_upright = upright;
            upright = flat + ones[byte - '0'];
            flat = was_upright + fives[byte - '0'];
        } while ((byte = get()) >= '0');
        put_number(flat, ' ');
        put_number(upright, '\n');
    }
}

SOLUTION void snowman(void) {
    for (unsigned queries = get_number(); queries > 0; queries--) {
        const unsigned n = get_number(), m = get_number(), k = get_number(), p = get_number(), t = get_number();
        const unsigned enough_for = (n + m * t) / k;
        put_number(p * t < enough_for ? p * t : enough_for, '\n');
    }
}

static void copy(double growth) {
    static char block[8 * BUFFER];
    ssize_t count;
    while ((count = read(STDIN_FILENO, block, 2 * BUFFER)) > 0)
        if (write(STDOUT_FILENO, block, count * growth) < 0) exit(1);
}

int main(int count, char **words) {
    if (count == 3) copy(atof(words[2]));
    else if (count != 2) return 2;
    else if (strcmp(words[1], "game") == 0) game();
    else if (strcmp(words[1], "rod") == 0) rod();
    else snowman();
    drain();
    return 0;
}
