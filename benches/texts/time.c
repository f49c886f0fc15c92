/* Prints the median of our time over theirs, for the lines of standard input. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int Find(const char *key, size_t length);
Find ours, theirs;

enum { MAX_BYTES = 1 << 23, MAX_LINES = 1 << 18, ROUNDS = 51 };
static char input[MAX_BYTES];
static const char *keys[MAX_LINES];
static unsigned char lengths[MAX_LINES];
static size_t count;
static volatile unsigned total;

static double ticks(Find *find) {
    const clock_t begun = clock();
    unsigned sum = 0;
    for (size_t at = 0; at < count; at++) sum += (unsigned)find(keys[at], lengths[at]);
    total = sum;
    return (double)(clock() - begun);
}

static int rising(const void *one, const void *other) {
    const double difference = *(const double *)one - *(const double *)other;
    return (difference > 0) - (difference < 0);
}

int main(void) {
    if (fread(input, 1, sizeof input - 1, stdin) == 0) return 1;
    for (char *line = strtok(input, "\n"); line && count < MAX_LINES; line = strtok(NULL, "\n")) {
        if (ours(line, strlen(line)) != theirs(line, strlen(line))) {
            fprintf(stderr, "the answers for %s differ\n", line);
            return 1;
        }
        keys[count] = line;
        lengths[count++] = (unsigned char)strlen(line);
    }
    double ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) ratios[round] = ticks(ours) / ticks(theirs);
    qsort(ratios, ROUNDS, sizeof *ratios, rising);
    printf("%f\n", ratios[ROUNDS / 2]);
}
