/* Talks to the referee as a shared library. One library can fill several seats, so it keeps nothing
 * in globals. */
#include "bot.h"
#include "mazearena.h"

typedef struct {
    char *start; /* A copy of the start message. */
    void *memory;
} Bot;

uint32_t mazearena_abi_version(void) { return MAZEARENA_ABI_VERSION; }

void *mazearena_bot_new(void) { return calloc(1, sizeof(Bot)); }

ptrdiff_t mazearena_bot_message(void *handle, const char *message, size_t length, char *reply,
                                size_t capacity) {
    Bot *bot = handle;
    if (capacity < REPLY_CAPACITY) return -1;
    const char *view = find(message, "view");
    strcpy(reply, "");
    if (!bot->start) {
        bot->start = memcpy(calloc(length + 1, 1), message, length);
        bot->memory = calloc(MEMORY_CAPACITY, 1);
        strcpy(reply, "ready");
    } else if (view) {
        const char *setup = find(bot->start, "setup");
        int you = (int)number(bot->start, "you");
        choose(setup, view, you, bot->memory, reply);
    }
    return (ptrdiff_t)strlen(reply);
}

void mazearena_bot_free(void *handle) {
    Bot *bot = handle;
    free(bot->start);
    free(bot->memory);
    free(bot);
}
