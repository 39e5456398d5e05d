/* Finding the way on a board. A cell is one number, and the board has a border of walls, so no move
 * needs a bounds test. */
#include "bot.h"

typedef struct {
    int stride;    /* The cells in a row, with the border. */
    int cells;     /* The cells in all, with the border. */
    char *is_free; /* By cell. The caller frees it. */
} Grid;

/* A way is an index into this. */
static const char *const WORDS[4] = {"up", "left", "down", "right"};

static inline int beside(Grid grid, int cell, int way) {
    const int offsets[4] = {-grid.stride, -1, grid.stride, 1};
    return cell + offsets[way];
}

/* The cell whose "[row,column]" begins at `text`. */
static inline int cell_at(Grid grid, const char *text) {
    char *comma;
    int row = (int)strtol(text + 1, &comma, 10);
    int column = atoi(comma + 1);
    return (row + 1) * grid.stride + column + 1;
}

static inline Grid read_grid(const char *setup) {
    int width = (int)number(setup, "width");
    int height = (int)number(setup, "height");
    Grid grid;
    grid.stride = width + 2;
    grid.cells = grid.stride * (height + 2);
    grid.is_free = calloc((size_t)grid.cells, 1);
    for (int row = 1; row <= height; row++) {
        memset(grid.is_free + row * grid.stride + 1, 1, (size_t)width);
    }

    const char *wall = find(setup, "obstacles") + 1;
    while (*wall == '[') {
        grid.is_free[cell_at(grid, wall)] = 0;
        wall = strchr(wall, ']') + 1;
        if (*wall == ',') wall++;
    }
    return grid;
}

/* How many moves each cell is from `start`, or `grid.cells` if there is no way. It searches breadth
 * first. The caller frees the result. */
static inline int *distances(Grid grid, int start) {
    int *found = malloc(sizeof(int) * (size_t)grid.cells);
    for (int cell = 0; cell < grid.cells; cell++) {
        found[cell] = grid.cells;
    }
    int *queue = malloc(sizeof(int) * (size_t)grid.cells);
    found[start] = 0;
    queue[0] = start;
    int length = 1;
    for (int next = 0; next < length; next++) {
        int here = queue[next];
        for (int way = 0; way < 4; way++) {
            int near = beside(grid, here, way);
            if (grid.is_free[near] && found[near] == grid.cells) {
                found[near] = found[here] + 1;
                queue[length] = near;
                length++;
            }
        }
    }
    free(queue);
    return found;
}

/* The first move of a shortest way, or else `otherwise`. Ties go in the order of WORDS. */
static inline const char *towards(Grid grid, int here, int goal, const char *otherwise) {
    if (!grid.is_free[goal]) return otherwise;
    int *to_goal = distances(grid, goal);
    const char *best = otherwise;
    int shortest = grid.cells;
    for (int way = 0; way < 4; way++) {
        int distance = to_goal[beside(grid, here, way)];
        if (distance < shortest) {
            best = WORDS[way];
            shortest = distance;
        }
    }
    free(to_goal);
    return best;
}
