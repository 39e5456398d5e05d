/* Places a turret on each cell, in order, that no turret can see. A better bot would try other
 * orders. */
#include "grid.h"

/* What `is_free` holds for a cell of floor. */
enum { UNSEEN = 1, SEEN = 2 };

/* Marks the cells that a turret sees, along its row, its column and its diagonals. */
static void mark_seen(Grid grid, int turret) {
    for (int down = -1; down <= 1; down++) {
        for (int right = -1; right <= 1; right++) {
            int step = down * grid.stride + right;
            if (step == 0) continue;
            for (int cell = turret; grid.is_free[cell]; cell += step) {
                grid.is_free[cell] = SEEN;
            }
        }
    }
}

/* Writes `prefix` and the cell's "[row,column]", and returns where the text now ends. */
static char *write_cell(char *end, const char *prefix, Grid grid, int cell) {
    int row = cell / grid.stride - 1;
    int column = cell % grid.stride - 1;
    return end + sprintf(end, "%s[%d,%d]", prefix, row, column);
}

/* Answers with a JSON list of every turret's position. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    Grid grid = read_grid(setup);
    int goal = cell_at(grid, find(setup, "goal"));
    grid.is_free[goal] = 0;
    /* How many turrets are asked for, or 0 for the most. */
    int wanted = (int)number(setup, "k");

    /* The map's own turret comes first. */
    int own_turret = cell_at(grid, find(view, "turrets") + 1);
    char *end = write_cell(reply, "[", grid, own_turret);
    mark_seen(grid, own_turret);
    int placed = 1;

    for (int cell = 0; cell < grid.cells; cell++) {
        if (placed == wanted) break;
        if (grid.is_free[cell] != UNSEEN) continue;
        end = write_cell(end, ",", grid, cell);
        mark_seen(grid, cell);
        placed++;
    }
    strcpy(end, "]");
    free(grid.is_free);
}
