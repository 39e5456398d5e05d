/* A library bot that walks the shortest way to the coin.
 *
 * It picks its few fields out of the JSON with strstr. That is safe because a quote inside a name
 * is always escaped, so no name can look like a key. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mazearena.h"

enum { WALL = -2, UNSEEN = -1 };

/* The board has a border of walls, so a move never needs a bounds test. */
typedef struct {
    int seat;
    int stride;    /* The cells in a row, with the border. */
    int cells;     /* The cells in all, with the border. */
    int coin;      /* The cell that `distance` is measured from. */
    int *distance; /* By cell: the moves to the coin, or WALL or UNSEEN. */
    int *queue;    /* Space for the search. */
} Bot;

static const char *const WORDS[4] = {"up", "left", "down", "right"};

static const char *after(const char *text, const char *key) {
    return strstr(text, key) + strlen(key);
}

/* The cell whose "[row,column]" begins at `text`. */
static int cell_at(const Bot *bot, const char *text) {
    char *comma;
    int row = (int)strtol(text + 1, &comma, 10);
    int column = atoi(comma + 1);
    return (row + 1) * bot->stride + column + 1;
}

static int beside(const Bot *bot, int cell, int way) {
    const int offsets[4] = {-bot->stride, -1, bot->stride, 1};
    return cell + offsets[way];
}

static const char *start(Bot *bot, const char *message) {
    int width = atoi(after(message, "\"width\":"));
    int height = atoi(after(message, "\"height\":"));
    bot->seat = atoi(after(message, "\"you\":"));
    bot->stride = width + 2;
    bot->cells = bot->stride * (height + 2);
    bot->distance = malloc(sizeof(int) * (size_t)bot->cells);
    bot->queue = malloc(sizeof(int) * (size_t)bot->cells);
    if (!bot->distance || !bot->queue) return NULL;
    for (int cell = 0; cell < bot->cells; cell++) {
        int row = cell / bot->stride;
        int column = cell % bot->stride;
        int is_on_board = row >= 1 && row <= height && column >= 1 && column <= width;
        bot->distance[cell] = is_on_board ? UNSEEN : WALL;
    }
    const char *wall = after(message, "\"obstacles\":[");
    while (*wall == '[') {
        bot->distance[cell_at(bot, wall)] = WALL;
        wall = after(wall, "]");
        if (*wall == ',') wall++;
    }
    return "ready";
}

/* Finds every cell's distance from the coin, by breadth-first search. */
static void measure_from(Bot *bot, int coin) {
    for (int cell = 0; cell < bot->cells; cell++) {
        if (bot->distance[cell] != WALL) bot->distance[cell] = UNSEEN;
    }
    bot->coin = coin;
    bot->distance[coin] = 0;
    bot->queue[0] = coin;
    int length = 1;
    for (int next = 0; next < length; next++) {
        int cell = bot->queue[next];
        for (int way = 0; way < 4; way++) {
            int near = beside(bot, cell, way);
            if (bot->distance[near] != UNSEEN) continue;
            bot->distance[near] = bot->distance[cell] + 1;
            bot->queue[length] = near;
            length++;
        }
    }
}

static const char *step(Bot *bot, const char *message) {
    int coin = cell_at(bot, after(message, "\"coin\":"));
    if (coin != bot->coin) measure_from(bot, coin);

    /* Each bot has one "pos", so this passes over those of the seats before. */
    const char *position = message;
    for (int seat = 0; seat <= bot->seat; seat++) {
        position = after(position, "\"pos\":");
    }
    int here = cell_at(bot, position);
    for (int way = 0; way < 4; way++) {
        if (bot->distance[beside(bot, here, way)] == bot->distance[here] - 1) return WORDS[way];
    }
    return "wait";
}

uint32_t mazearena_abi_version(void) { return MAZEARENA_ABI_VERSION; }

void *mazearena_bot_new(void) { return calloc(1, sizeof(Bot)); }

ptrdiff_t mazearena_bot_message(void *bot, const char *message, size_t length, char *reply,
                                size_t capacity) {
    (void)length;
    const char *answer = "";
    if (strstr(message, "\"type\":\"step\"")) {
        answer = step(bot, message);
    } else if (strstr(message, "\"type\":\"start\"")) {
        answer = start(bot, message);
    }
    if (!answer) return -1;
    return snprintf(reply, capacity, "%s", answer);
}

void mazearena_bot_free(void *handle) {
    Bot *bot = handle;
    free(bot->distance);
    free(bot->queue);
    free(bot);
}
