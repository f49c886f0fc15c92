/* A program written against the first release's headers. It must build, and print the same, with
   the same commands' headers from any later one. */
#include <stdio.h>

#include "game.h"
#include "grid.h"
#include "rod.h"
#include "snowman.h"
#include "wave.h"

static bool (*const game)(uint32_t, uint32_t, uint32_t, uint32_t *) = dabiao_game_get;
static bool (*const rod)(const char *, size_t, uint32_t *, uint32_t *) = dabiao_rod_get;
static bool (*const snowman)(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t, uint32_t *) = dabiao_snowman_get;
static bool (*const wave)(uint32_t, int16_t *) = wave_get;
static bool (*const grid)(uint32_t, uint32_t, uint32_t *) = Grid_get;

int main(void) {
    for (uint32_t at = 0; at < 1331; at++) {
        dabiao_game_value chance = 7;
        dabiao_snowman_value snowmen = 7;
        wave_value height = 7;
        Grid_value level = 7;
        uint32_t horizontal = 7, vertical = 7;
        char digits[16];
        const int length = sprintf(digits, "%lu", (unsigned long)at * 7919);
        printf("%d", game(at / 121, at / 11 % 11, at % 11, &chance));
        printf("%d", snowman(at, at % 103, at % 97, at % 13, at % 89, &snowmen));
        printf("%d", wave(at, &height));
        printf("%d", grid(at / 4, at % 4, &level));
        printf("%d", rod(digits, (size_t)length, &horizontal, &vertical));
        printf(" %lu %lu %d %lu", (unsigned long)chance, (unsigned long)snowmen, height, (unsigned long)level);
        printf(" %lu %lu\n", (unsigned long)horizontal, (unsigned long)vertical);
    }
    return 0;
}
