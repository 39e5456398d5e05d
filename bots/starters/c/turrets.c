/* Places a turret on each cell, in order, that no turret can see. A better bot would try other orders. */
#include "grid.h"

/* Answers with a JSON list of every turret's position. */
void choose(const char *setup, const char *view, int you, char *reply) {
    enum { UNSEEN = 1, SEEN };
    Grid grid = read_grid(setup);
    grid.is_free[cell_at(grid, find(setup, "goal"))] = 0;
    /* The map's own turret comes first. */
    int first = cell_at(grid, find(view, "turrets") + 1), wanted = (int)number(setup, "k"), placed = 0;
    for (int index = -1; index < grid.cells && (!wanted || placed < wanted); index++) {
        int cell = index < 0 ? first : index;
        if (grid.is_free[cell] != UNSEEN) continue;
        reply += sprintf(reply, "%c[%d,%d]", placed++ ? ',' : '[', cell / grid.stride - 1, cell % grid.stride - 1);
        for (int way = 0; way < 9; way++) {
            int step = (way / 3 - 1) * grid.stride + way % 3 - 1;
            for (int seen = cell; step && grid.is_free[seen]; seen += step) grid.is_free[seen] = SEEN;
        }
    }
    strcpy(reply, "]");
    free(grid.is_free);
}
