/* Times the contenders, and writes a line for each round: contender, mode, nanoseconds a query.
 * The constants in capitals and the array `contenders` are defined by text that is put before this
 * file. The method is that of the benchmarks in Rust: short turns, in interleaved rounds. */

#include <time.h>

enum { THROUGHPUT, DEPENDENT_CHAIN, COLD_CACHE };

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

/* Answers `count` queries, from where this loop's last turn stopped. Returns the nanoseconds. */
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
            /* Half a turn, untimed, refills the caches after the contender before. */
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
    /* Unwritten pages all map to one page of zeros, and reading that would evict nothing. */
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

static int drive(const char *verb, FILE *out) {
    if (strcmp(verb, "time") != 0 || fread(queries, sizeof queries, 1, stdin) != 1) return 1;
    choose_clock();
    time_warm(out, THROUGHPUT);
    time_warm(out, DEPENDENT_CHAIN);
    time_cold(out);
    return 0;
}
