/* The program around some contenders: `program VERB OUT`. Standard input has the points, as
 * DIMENSIONS integers of 64 bits each. The driver below this writes raw numbers to OUT, and Rust
 * does the judging. */

#include <stdio.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <pthread.h>
#endif

enum { CONTENDERS = sizeof contenders / sizeof *contenders };

volatile uint64_t dabiao_sink;
volatile uint64_t dabiao_zero;

static int drive(const char *verb, FILE *out);

static int dabiao_status = 1;

static void *dabiao_run(void *given) {
    char **const arguments = (char **)given;
    FILE *const out = fopen(arguments[2], "wb");
    dabiao_status = !out || drive(arguments[1], out) != 0 || fclose(out) != 0;
    return NULL;
}

int main(int count, char **arguments) {
    if (count != 3) return 1;
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#else
    /* A contest's function may recurse millions of calls deep, so it gets a stack of 1 GiB, or as
     * much as the system allows. Only the part that it uses takes memory. */
    for (size_t size = (size_t)1 << 30; size > (size_t)1 << 23; size /= 2) {
        pthread_attr_t attributes;
        pthread_t thread;
        if (pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, size) == 0 &&
            pthread_create(&thread, &attributes, dabiao_run, arguments) == 0) {
            return pthread_join(thread, NULL) != 0 || dabiao_status;
        }
    }
#endif
    dabiao_run(arguments);
    return dabiao_status;
}
