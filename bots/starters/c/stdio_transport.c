/* Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line
 * out. */
#include "bot.h"

/* The next message, which lasts until the next call, or NULL if there are no more. */
static const char *read_message(void) {
    static char *line = NULL;
    static size_t size = 0;
    size_t length = 0;
    do {
        if (length + 1 >= size) {
            size = 2 * size + 4096;
            line = realloc(line, size);
        }
        if (!fgets(line + length, (int)(size - length), stdin)) return NULL;
        length += strlen(line + length);
    } while (line[length - 1] != '\n');
    return line;
}

static void answer(const char *text) {
    puts(text);
    /* Without the flush, an answer would wait in a buffer. */
    fflush(stdout);
}

int main(void) {
    static char reply[REPLY_CAPACITY];
    void *memory = calloc(MEMORY_CAPACITY, 1);
    const char *first_message = read_message();
    if (!first_message) return 1;
    const char *start = strdup(first_message);
    const char *setup = find(start, "setup");
    int you = (int)number(start, "you");
    answer("ready");
    for (;;) {
        const char *message = read_message();
        if (!message) return 0;
        const char *view = find(message, "view");
        /* Only the end message has no view. */
        if (!view) return 0;
        choose(setup, view, you, memory, reply);
        answer(reply);
    }
}
