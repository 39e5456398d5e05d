/* A library bot for tests. -DAT_LOAD=… and -DIN_MOVE=… give statements to run, and
 * -DVERSION=… its ABI version. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "mazearena.h"

#ifndef AT_LOAD
#define AT_LOAD
#endif
#ifndef IN_MOVE
#define IN_MOVE
#endif
#ifndef VERSION
#define VERSION MAZEARENA_ABI_VERSION
#endif

__attribute__((constructor)) static void at_load(void) { AT_LOAD; }

uint32_t mazearena_abi_version(void) { return VERSION; }

void *mazearena_bot_new(void) { return malloc(1); }

ptrdiff_t mazearena_bot_message(void *bot, const char *message, size_t length, char *reply,
                                size_t capacity) {
    if (memcmp(message, "{\"type\":\"start\"", 15) == 0) {
        memcpy(reply, "ready", 5);
        return 5;
    }
    if (memcmp(message, "{\"type\":\"step\"", 14) != 0) return 0;
    IN_MOVE;
    memcpy(reply, "wait", 4);
    return 4;
}

void mazearena_bot_free(void *bot) { free(bot); }
