/* Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line out. */
#include "bot.h"

int main(void) {
    static char reply[ROOM] = "ready";
    char *start = NULL, *line = NULL;
    size_t start_size = 0, size = 0;
    if (getline(&start, &start_size, stdin) < 0) return 1;
    for (;;) {
        /* Without the flush, an answer would wait in a buffer. */
        puts(reply);
        fflush(stdout);
        if (getline(&line, &size, stdin) < 0 || !find(line, "view")) return 0;
        choose(find(start, "setup"), find(line, "view"), (int)number(start, "you"), reply);
    }
}
