/* A bot that plays the first legal action. To debug, use fprintf(stderr, ...). */
#include "bot.h"

/* The list of legal actions. It follows the view, which may have a key of the same name. */
static const char *legal_actions(const char *view) {
    const char *actions = NULL;
    for (const char *next = find(view, "actions"); next; next = find(next, "actions")) {
        actions = next;
    }
    return actions;
}

/* The length of the JSON string that `text` begins with, quotes included. */
static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    return length + 1;
}

/* Answers with one of the legal actions, with or without its quotes. */
void choose(const char *setup, const char *view, int you, void *memory, char *reply) {
    const char *first = legal_actions(view) + strlen("[");
    size_t length = string_length(first);
    memcpy(reply, first, length);
    reply[length] = '\0';
}
