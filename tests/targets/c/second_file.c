/* A second user of the game's header, to show that both link, and can share one copy of the data. */
#include "dabiao_game.h"

bool second_lookup(uint32_t h, uint32_t d, uint32_t a, uint32_t *out) {
    return dabiao_game_get(h, d, a, out);
}
