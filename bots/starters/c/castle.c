/* A castle bot that walks the shortest way to the goal. To debug, use fprintf(stderr, ...). */
#include "grid.h"

/* Answers one step with up, down, left, right or impossible. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    Grid grid = read_grid(setup);
    int here = cell_at(grid, find(view, "pos"));
    int goal = cell_at(grid, find(setup, "goal"));
    strcpy(reply, towards(grid, here, goal, "impossible"));
    free(grid.is_free);
}
