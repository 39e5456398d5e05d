/* A maze bot that walks the shortest way to the coin. To debug, use fprintf(stderr, ...). */
#include "grid.h"

/* Answers one step with up, down, left, right or wait.
 * setup has width, height and obstacles. view has coin and bots, and this bot is bots[you]. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    Grid grid = read_grid(setup);

    /* Each bot has one "pos", so this passes over those of the seats before. */
    const char *position = view;
    for (int seat = 0; seat <= you; seat++) {
        position = find(position, "pos");
    }
    int here = cell_at(grid, position);
    int coin = cell_at(grid, find(view, "coin"));
    strcpy(reply, towards(grid, here, coin, "wait"));
    free(grid.is_free);
}
