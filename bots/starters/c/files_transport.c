/* Talks to the referee through two files: ./bot -i METADATA -o ACTIONS */
#include <unistd.h>

#include "bot.h"

int main(int count, char **words) {
    static char reply[ROOM];
    char *maze = NULL;
    size_t size = 0;
    /* Sleeping is on the clock, so keep it short. */
    for (double answered = -1; count == 5; usleep(1000)) {
        FILE *file = fopen(words[2], "r");
        if (!file || getdelim(&maze, &size, '\0', file) < 0 || fclose(file)) return 1;
        if (number(maze, "step") == answered) continue;
        answered = number(maze, "step");
        /* A file bot is always the first of `bots`. */
        choose(maze, maze, 0, reply);
        if (!(file = fopen(words[4], "a")) || fprintf(file, "%s\n", reply) < 0 || fclose(file)) return 1;
    }
    return 2;
}
