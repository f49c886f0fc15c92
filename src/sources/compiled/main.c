/* The program around some contenders: `program VERB OUT`. Standard input has the points, as
 * DIMENSIONS integers of 64 bits each. The driver below this writes raw numbers to OUT, and Rust
 * does the judging. */

#include <stdio.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { CONTENDERS = sizeof contenders / sizeof *contenders };

volatile uint64_t dabiao_sink;
volatile uint64_t dabiao_zero;

static int drive(const char *verb, FILE *out);

int main(int count, char **arguments) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    FILE *const out = count == 3 ? fopen(arguments[2], "wb") : NULL;
    return !out || drive(arguments[1], out) != 0 || fclose(out) != 0;
}
