/* A bot that has yet to learn its game's actions. To debug, use fprintf(stderr, ...). */
#include "bot.h"

/* Answers with a legal action. This game does not list them, so read its rules. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    strcpy(reply, "pass");
}
