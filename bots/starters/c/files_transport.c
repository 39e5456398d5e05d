/* Talks to the referee through two files: ./bot -i METADATA -o ACTIONS */
#include <unistd.h>

#include "bot.h"

/* A file's text, which lasts until the next call. */
static const char *read_file(const char *path) {
    static char *text = NULL;
    static size_t size = 0;
    FILE *file = fopen(path, "r");
    if (!file) exit(1);
    size_t length = 0;
    do {
        if (length + 1 >= size) {
            size = 2 * size + 4096;
            text = realloc(text, size);
        }
        length += fread(text + length, 1, size - length - 1, file);
        if (ferror(file)) exit(1);
    } while (!feof(file));
    text[length] = '\0';
    fclose(file);
    return text;
}

static void append_line(const char *path, const char *line) {
    FILE *file = fopen(path, "a");
    if (!file) exit(1);
    int written = fprintf(file, "%s\n", line);
    int closed = fclose(file);
    if (written < 0 || closed != 0) exit(1);
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    const char *metadata_path = argv[2];
    const char *actions_path = argv[4];
    static char reply[REPLY_CAPACITY];
    void *memory = calloc(MEMORY_CAPACITY, 1);
    double answered_step = -1;
    for (;;) {
        const char *maze = read_file(metadata_path);
        double step = number(maze, "step");
        if (step != answered_step) {
            /* A file bot is always the first of `bots`. */
            choose(maze, maze, 0, memory, reply);
            append_line(actions_path, reply);
            answered_step = step;
        }
        /* Sleeping is on the clock, so keep it short. */
        usleep(1000);
    }
}
