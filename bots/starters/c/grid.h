/* Finding the way on a board. A cell is one number, and the board has a border of walls, so no move needs a bounds test. */
#include "bot.h"

typedef struct {
    int stride, cells;
    char *is_free; /* The caller frees it. */
} Grid;

static const char *const WORDS[4] = {"up", "left", "down", "right"};

static inline int beside(Grid grid, int cell, int way) { return cell + (int[]){-grid.stride, -1, grid.stride, 1}[way]; }

/* The cell whose "[row,column]" begins at `text`. */
static inline int cell_at(Grid grid, const char *text) {
    char *comma;
    int row = (int)strtol(text + 1, &comma, 10);
    return (row + 1) * grid.stride + atoi(comma + 1) + 1;
}

static inline Grid read_grid(const char *setup) {
    int width = (int)number(setup, "width"), height = (int)number(setup, "height");
    Grid grid = {width + 2, (width + 2) * (height + 2), calloc((size_t)width + 2, (size_t)height + 2)};
    for (int row = 1; row <= height; row++) memset(grid.is_free + row * grid.stride + 1, 1, (size_t)width);
    for (const char *wall = find(setup, "obstacles") + 1; *wall == '['; wall += *wall == ',') {
        grid.is_free[cell_at(grid, wall)] = 0;
        wall = strchr(wall, ']') + 1;
    }
    return grid;
}

/* The first move of a shortest way, or else `otherwise`. It searches breadth first, from the goal. */
static inline const char *towards(Grid grid, int here, int goal, const char *otherwise) {
    int *queue = malloc(sizeof(int) * (size_t)grid.cells), length = 0;
    char *is_seen = calloc((size_t)grid.cells, 1);
    const char *word = NULL;
    if (grid.is_free[goal]) is_seen[queue[length++] = goal] = 1;
    for (int next = 0; next < length && !word; next++)
        for (int way = 0; way < 4; way++) {
            int near = beside(grid, queue[next], way);
            if (near == here) word = WORDS[(way + 2) % 4];
            if (grid.is_free[near] && !is_seen[near]) is_seen[queue[length++] = near] = 1;
        }
    free(queue);
    free(is_seen);
    return word ? word : otherwise;
}
