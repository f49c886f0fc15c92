/* The two baselines that main.rs times the programs against.

   `yardsticks game|rod|snowman|csv|csv-append` is a contest solution. It has raw buffered I/O and
   ready-made answers, reads a byte at a time, and validates nothing.

   `yardsticks copy GROWTH` reads its input and writes GROWTH times as many bytes, with no work in
   between. It shows what the I/O alone costs. */
#define _GNU_SOURCE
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

/* Reads one of a CSV row's numbers, and passes its delimiter. */
STEP unsigned cell_number(char **at) {
    unsigned number = 0;
    char *next = *at;
    for (; *next >= '0'; next++) number = 10 * number + (*next - '0');
    while (*next != ',' && *next != '\n') next++;
    *at = next + 1;
    return number;
}

/* Answers a CSV whose last three columns are h, d and a, and in which no quoted cell has a line end.
   `others` counts the columns before those, and is negative until the header has been read. */
STEP void csv(int appends) {
    int others = -1;
    size_t kept = 0;
    for (ssize_t count; (count = read(STDIN_FILENO, input + kept, BUFFER - kept)) > 0;) {
        char *row = input, *const end = input + kept + count, *whole = end;
        while (whole > input && whole[-1] != '\n') whole--;
        if (others < 0) {
            for (others = -2; *row != '\n'; row++) others += *row == ',';
            if (appends) written = stpcpy(mempcpy(written, input, row - input), ",chance\n");
            row++;
        }
        for (char *at = row; row < whole; row = at) {
            for (int commas = 0, inside = 0; commas < others; at++) {
                inside ^= *at == '"';
                commas += *at == ',' && !inside;
            }
            unsigned state = cell_number(&at);
            state = 50 * state + cell_number(&at);
            state = 50 * state + cell_number(&at);
            if (appends) {
                written = mempcpy(written, row, at - row);
                written[-1] = ',';
            }
            written = mempcpy(written, &answers[8 * state], 8);
            end_with('\n');
        }
        kept = end - whole;
        memmove(input, whole, kept);
    }
}

SOLUTION void csv_answers(void) { csv(0); }
SOLUTION void csv_rows(void) { csv(1); }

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
    else if (strcmp(words[1], "csv") == 0) csv_answers();
    else if (strcmp(words[1], "csv-append") == 0) csv_rows();
    else snowman();
    drain();
    return 0;
}
