/* A program written against the third release's headers. It must build, and print the same, with
   the same commands' headers from any later one. Of an approximation it prints only whether that is
   within its error. */
#include <stdio.h>
#include <string.h>

#include "digit.h"
#include "gain.h"
#include "growth.h"
#include "level.h"
#include "product.h"
#include "reason.h"
#include "root.h"
#include "status.h"
#include "weight.h"
#include "word.h"
#include "zone.h"

static bool (*const digit)(uint32_t, uint8_t *) = digit_get;
static uint8_t (*const every_digit)(uint32_t) = digit_at;
static bool (*const digits)(uint32_t, uint8_t *, size_t) = digit_copy;
static bool (*const gain)(uint32_t, int16_t *) = gain_get;
static bool (*const growth)(float, float *) = growth_get;
static uint8_t (*const level)(int32_t) = level_at;
static bool (*const product)(uint32_t, uint64_t *) = product_get;
static bool (*const reason)(uint32_t, reason_value *) = reason_get;
static uint32_t (*const root)(uint32_t) = root_at;
static bool (*const status)(uint32_t, const char **) = status_get;
static bool (*const word)(const char *, size_t, uint8_t *) = word_get;
static bool (*const entry)(uint32_t, const char **, size_t *, uint8_t *) = word_entry;
static void (*const zones)(const zone_key *, zone_value *, size_t) = zone_many;

#define SHOW(type, call) { type v = 7; const bool found = call; printf(" %d:%lld", found, (long long)v); }

int main(void) {
    const char *const words[] = {"if", "IF", "while", "a, b", "", "els"};
    const char *key;
    size_t length;
    uint8_t token, run[digit_COUNT];
    for (size_t at = 0; at < sizeof words / sizeof *words; at++) {
        SHOW(word_value, word(words[at], strlen(words[at]), &v))
    }
    for (uint32_t place = 0; entry(place, &key, &length, &token); place++) {
        printf(" %s/%d/%d", key, (int)length, token);
    }
    printf(" %d", digits(0, run, digit_COUNT));
    printf(" %d %d %d %d\n", run[5], zone_lab, zone_A, zone_none);

    double power = 1;
    for (int at = 0; at <= 4; at++, power *= 2.718281828459045) {
        float grown = 0;
        const bool found = growth((float)at, &grown);
        printf(" %d:%d", found, grown > power * 0.99989 && grown < power * 1.00011);
    }
    for (uint32_t at = 0; at < 1100; at++) {
        const zone_key address = 0x0A000000 + at;
        const char *message = "none";
        reason_value decoded;
        zone_value zone;
        SHOW(digit_value, digit(at, &v))
        SHOW(gain_value, gain(at, &v))
        SHOW(product_value, product(at, &v))
        SHOW(weight_value, weight_get(at, &v))
        printf(" %d %d %d", every_digit(at), level((int32_t)at - 9), root(at * at * 2500) + 1 - at * 50 <= 2);
        status(at, &message);
        printf(" %s", message);
        if (reason(at, &decoded)) printf(" %s/%d", decoded.text, (int)decoded.length);
        zones(&address, &zone, 1);
        printf(" %s\n", zone_text(zone));
    }
    return 0;
}
