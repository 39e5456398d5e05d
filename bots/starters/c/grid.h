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

static inline int opposite(int way) { return (way + 2) % 4; }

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

/* The first move of a shortest way, or else `otherwise`. It searches breadth first, from the
 * goal. */
static inline const char *towards(Grid grid, int here, int goal, const char *otherwise) {
    if (!grid.is_free[goal]) return otherwise;
    int *queue = malloc(sizeof(int) * (size_t)grid.cells);
    char *is_seen = calloc((size_t)grid.cells, 1);
    queue[0] = goal;
    is_seen[goal] = 1;
    int length = 1;

    const char *word = NULL;
    for (int next = 0; next < length && !word; next++) {
        for (int way = 0; way < 4; way++) {
            int near = beside(grid, queue[next], way);
            if (near == here) word = WORDS[opposite(way)];
            if (grid.is_free[near] && !is_seen[near]) {
                is_seen[near] = 1;
                queue[length] = near;
                length++;
            }
        }
    }
    free(queue);
    free(is_seen);
    return word ? word : otherwise;
}
