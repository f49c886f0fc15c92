/* Writes the kind of the last contender's answers, then its answer at each point, as 64 bits each.
 *
 *   program COUNT OUT     each answer after the first COUNT is written at once, to see where it stops */

#include <stdlib.h>
#include <time.h>

static int drive(const char *verb, FILE *out) {
    const dabiao_contender *const contender = contenders[CONTENDERS - 1];
    int64_t point[DIMENSIONS];
    uint64_t result = contender->kind();
    time_t flushed = 0;
    const unsigned long long buffered = strtoull(verb, NULL, 10);
    unsigned long long answered = 0;
    fwrite(&result, sizeof result, 1, out);
    while (fread(point, sizeof *point, DIMENSIONS, stdin) == DIMENSIONS) {
        /* A slow function has to show that it is getting on. */
        const time_t second = time(NULL);
        if (second != flushed || answered >= buffered) fflush(out);
        flushed = second;
        contender->loops[0](point, 1);
        result = dabiao_sink;
        answered++;
        fwrite(&result, sizeof result, 1, out);
    }
    return 0;
}
