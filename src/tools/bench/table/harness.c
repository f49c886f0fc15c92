/* Runs the contenders and writes raw numbers to a file. Rust does the judging.
 *
 *   harness time OUT       a line for each round: contender, mode, nanoseconds a query
 *   harness check OUT      the last contender's result at each point, as 64 bits
 *   harness locate OUT     the same, each written at once, to see where it stops
 *
 * Standard input has the points, as DIMENSIONS integers of 64 bits each.
 * The capitals and the array `contenders` come from the lines put before this file. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { THROUGHPUT, DEPENDENT_CHAIN, COLD_CACHE };
enum { CONTENDERS = sizeof contenders / sizeof *contenders };

volatile uint64_t dabiao_sink;
volatile uint64_t dabiao_zero;

static int64_t queries[QUERIES * DIMENSIONS];
static clockid_t turn_clock = CLOCK_MONOTONIC;

static int64_t now(clockid_t clock) {
    struct timespec time = {0, 0};
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

/* Processor time stands still while another program has the core, but may have coarse steps. */
static void choose_clock(void) {
#ifdef __linux__
    for (int attempt = 0; attempt < 100; attempt++) {
        const int64_t start = now(CLOCK_PROCESS_CPUTIME_ID);
        const int64_t step = now(CLOCK_PROCESS_CPUTIME_ID) - start;
        if (step > 0 && step < COARSEST_STEP_NS) turn_clock = CLOCK_PROCESS_CPUTIME_ID;
    }
#endif
}

/* Goes on through the queries from where this loop's last turn stopped. */
static int64_t turn(int contender, int mode, size_t count) {
    static size_t places[CONTENDERS][2];
    size_t *const place = &places[contender][mode];
    const int64_t start = now(turn_clock);
    while (count > 0) {
        const size_t part = count < QUERIES - *place ? count : QUERIES - *place;
        contenders[contender]->loops[mode](queries + *place * DIMENSIONS, part);
        *place = (*place + part) % QUERIES;
        count -= part;
    }
    return now(turn_clock) - start;
}

static void time_warm(FILE *out, int mode) {
    size_t counts[CONTENDERS];
    for (int contender = 0; contender < CONTENDERS; contender++) {
        size_t count = 1;
        while (count < 1u << 30 && turn(contender, mode, count) < TURN_NS) count *= 2;
        counts[contender] = count;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int step = 0; step < CONTENDERS; step++) {
            const int contender = (round + step) % CONTENDERS;
            /* The one before has taken the caches. */
            turn(contender, mode, counts[contender] / 2);
            const double taken = (double)turn(contender, mode, counts[contender]);
            fprintf(out, "%d %d %f\n", contender, mode, taken / (double)counts[contender]);
        }
        fflush(out);
    }
}

/* One query after emptying the caches, with the time to read the clock included. */
static void time_cold(FILE *out) {
    static volatile unsigned char filler[EVICTION_BYTES];
    /* Pages that were never written are all one page. */
    for (size_t at = 0; at < EVICTION_BYTES; at += 1024) filler[at] = (unsigned char)(at >> 12);
    for (int round = 0; round < COLD_ROUNDS; round++) {
        for (int contender = 0; contender < CONTENDERS; contender++) {
            int64_t query[DIMENSIONS];
            for (size_t at = 0; at < EVICTION_BYTES; at += 64) dabiao_sink = filler[at];
            memcpy(query, queries + round * DIMENSIONS, sizeof query);
            dabiao_loop *volatile const loop = contenders[contender]->loops[THROUGHPUT];
            /* The first reading brings the clock back into cache. */
            now(CLOCK_MONOTONIC);
            const int64_t start = now(CLOCK_MONOTONIC);
            loop(query, 1);
            const int64_t taken = now(CLOCK_MONOTONIC) - start;
            fprintf(out, "%d %d %f\n", contender, COLD_CACHE, (double)taken);
        }
        fflush(out);
    }
}

int main(int count, char **arguments) {
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
#endif
    FILE *const out = count == 3 ? fopen(arguments[2], "wb") : NULL;
    if (!out) return 2;
    if (strcmp(arguments[1], "time") == 0) {
        if (fread(queries, sizeof queries, 1, stdin) != 1) return 2;
        choose_clock();
        time_warm(out, THROUGHPUT);
        time_warm(out, DEPENDENT_CHAIN);
        time_cold(out);
    } else {
        if (strcmp(arguments[1], "locate") == 0) setvbuf(out, NULL, _IONBF, 0);
        while (fread(queries, sizeof *queries, DIMENSIONS, stdin) == DIMENSIONS) {
            contenders[CONTENDERS - 1]->loops[THROUGHPUT](queries, 1);
            const uint64_t result = dabiao_sink;
            fwrite(&result, sizeof result, 1, out);
        }
    }
    return fclose(out) != 0;
}
