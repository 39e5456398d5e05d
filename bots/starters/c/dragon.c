/* A hero that keeps away from where the dragon is. A better one would think about where it will
 * be. */
#include "grid.h"

/* Answers one step with up, down, left, right or impossible. */
void choose(const char *setup, const char *view, int you, char *reply) {
    Grid grid = read_grid(setup);
    int hero = cell_at(grid, find(view, "hero"));
    int dragon = cell_at(grid, find(view, "dragon"));
    int exit_cell = cell_at(grid, find(setup, "exit"));

    /* Every cell within the dragon's reach counts as a wall. */
    grid.is_free[dragon] = 0;
    for (int way = 0; way < 4; way++) {
        grid.is_free[beside(grid, dragon, way)] = 0;
    }

    /* The hero may not wait, so with no way to the exit, any safe move will do. */
    const char *any_safe_move = "impossible";
    for (int way = 0; way < 4; way++) {
        if (grid.is_free[beside(grid, hero, way)]) any_safe_move = WORDS[way];
    }
    strcpy(reply, towards(grid, hero, exit_cell, any_safe_move));
    free(grid.is_free);
}
