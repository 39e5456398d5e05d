/* A library bot that walks the shortest way to the coin.
 *
 * It picks its few fields out of the JSON with strstr. That is safe because a quote inside a name is always escaped,
 * so no name can look like a key. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mazearena.h"

enum { WALL = -2, UNSEEN = -1 };

/* The board has a border of walls, so a move never needs a bounds test. */
typedef struct {
    int seat, stride, cells, coin;
    int *distance, *queue;
} Bot;

static const char *const WORDS[4] = {"up", "left", "down", "right"};

static const char *after(const char *text, const char *key) { return strstr(text, key) + strlen(key); }

/* Reads "row,column" and moves *text past it. */
static int read_cell(const Bot *bot, const char **text) {
    char *end;
    long row = strtol(*text, &end, 10), column = strtol(end + 1, &end, 10);
    *text = end;
    return (int)((row + 1) * bot->stride + column + 1);
}

static int beside(const Bot *bot, int cell, int way) {
    const int offsets[4] = {-bot->stride, -1, bot->stride, 1};
    return cell + offsets[way];
}

static const char *start(Bot *bot, const char *message) {
    int width = atoi(after(message, "\"width\":")), height = atoi(after(message, "\"height\":"));
    bot->seat = atoi(after(message, "\"you\":"));
    bot->stride = width + 2;
    bot->cells = bot->stride * (height + 2);
    bot->distance = malloc(sizeof(int) * (size_t)bot->cells);
    bot->queue = malloc(sizeof(int) * (size_t)bot->cells);
    if (!bot->distance || !bot->queue) return NULL;
    for (int cell = 0; cell < bot->cells; cell++) {
        int row = cell / bot->stride, column = cell % bot->stride;
        bot->distance[cell] = row >= 1 && row <= height && column >= 1 && column <= width ? UNSEEN : WALL;
    }
    for (const char *text = after(message, "\"obstacles\":["); *text == '['; text += text[1] == ',' ? 2 : 1) {
        text++;
        bot->distance[read_cell(bot, &text)] = WALL;
    }
    return "ready";
}

static void measure_from(Bot *bot, int coin) {
    for (int cell = 0; cell < bot->cells; cell++)
        if (bot->distance[cell] != WALL) bot->distance[cell] = UNSEEN;
    bot->coin = bot->queue[0] = coin;
    bot->distance[coin] = 0;
    for (int head = 0, tail = 1; head < tail; head++)
        for (int way = 0; way < 4; way++) {
            int near = beside(bot, bot->queue[head], way);
            if (bot->distance[near] != UNSEEN) continue;
            bot->distance[near] = bot->distance[bot->queue[head]] + 1;
            bot->queue[tail++] = near;
        }
}

static const char *step(Bot *bot, const char *message) {
    const char *text = after(message, "\"coin\":[");
    int coin = read_cell(bot, &text);
    if (coin != bot->coin) measure_from(bot, coin);
    text = message;
    for (int seat = 0; seat <= bot->seat; seat++) text = after(text, "\"pos\":[");
    int here = read_cell(bot, &text);
    for (int way = 0; way < 4; way++)
        if (bot->distance[beside(bot, here, way)] == bot->distance[here] - 1) return WORDS[way];
    return "wait";
}

uint32_t mazearena_abi_version(void) { return MAZEARENA_ABI_VERSION; }

void *mazearena_bot_new(void) { return calloc(1, sizeof(Bot)); }

ptrdiff_t mazearena_bot_message(void *bot, const char *message, size_t length, char *reply, size_t capacity) {
    (void)length;
    const char *answer = strstr(message, "\"type\":\"step\"")    ? step(bot, message)
                         : strstr(message, "\"type\":\"start\"") ? start(bot, message)
                                                                 : "";
    return answer ? snprintf(reply, capacity, "%s", answer) : -1;
}

void mazearena_bot_free(void *handle) {
    Bot *bot = handle;
    free(bot->distance);
    free(bot->queue);
    free(bot);
}
