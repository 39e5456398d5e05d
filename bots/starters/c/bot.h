/* What the bot and its transport share. */
#ifndef BOT_H
#define BOT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The most that an answer may hold. */
enum { REPLY_CAPACITY = 1 << 20 };

/* How many bytes a bot has for what it remembers. */
enum { MEMORY_CAPACITY = 1 << 20 };

/* Writes one step's action into `reply`. `setup` and `view` are JSON text, and `you` is the bot's
 * seat. `memory` starts as zeros, and keeps what is put in it until the match ends. Use it and not
 * globals, which a library may share with other matches. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply);

/* Where the value of the next "key" begins, or NULL. A quote inside a name is escaped, so no name
 * looks like a key. */
static inline const char *find(const char *json, const char *key) {
    char quoted[32];
    int length = snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *found = strstr(json, quoted);
    return found ? found + length : NULL;
}

/* The number that the next "key" has, or 0. */
static inline double number(const char *json, const char *key) {
    const char *value = find(json, key);
    return value ? strtod(value, NULL) : 0;
}

#endif
