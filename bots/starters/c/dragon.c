/* A hero that keeps away from where the dragon is. A better one would think about where it will
 * be. */
#include "grid.h"

enum { MAX_HISTORY = 100000 };

/* Where the hero and the dragon were in each step so far. */
typedef struct {
    int length;
    int heroes[MAX_HISTORY];
    int dragons[MAX_HISTORY];
} History;

_Static_assert(sizeof(History) <= MEMORY_CAPACITY, "the history must fit in the bot's memory");

static int has_seen(const History *history, int hero, int dragon) {
    for (int step = 0; step < history->length; step++) {
        if (history->heroes[step] == hero && history->dragons[step] == dragon) return 1;
    }
    return 0;
}

static void remember(History *history, int hero, int dragon) {
    if (history->length == MAX_HISTORY) return;
    history->heroes[history->length] = hero;
    history->dragons[history->length] = dragon;
    history->length++;
}

static const char *any_safe_move(Grid safe, int hero) {
    for (int way = 0; way < 4; way++) {
        if (safe.is_free[beside(safe, hero, way)]) return WORDS[way];
    }
    return "impossible";
}

/* Answers one step with up, down, left, right or impossible. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    Grid grid = read_grid(setup);
    int hero = cell_at(grid, find(view, "hero"));
    int dragon = cell_at(grid, find(view, "dragon"));
    int exit_cell = cell_at(grid, find(setup, "exit"));

    /* Every cell within the dragon's reach counts as a wall. */
    grid.is_free[dragon] = 0;
    for (int way = 0; way < 4; way++) {
        grid.is_free[beside(grid, dragon, way)] = 0;
    }

    if (has_seen(memory, hero, dragon)) {
        /* The same places lead to the same moves, so the chase would go round for ever. */
        strcpy(reply, "impossible");
    } else {
        remember(memory, hero, dragon);
        /* The hero may not wait, so with no way to the exit, any safe move will do. */
        strcpy(reply, towards(grid, hero, exit_cell, any_safe_move(grid, hero)));
    }
    free(grid.is_free);
}
