/* A stdio bot that does no work: it plays the first legal action, or else waits. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static const char KEY[] = "\"actions\":[\"";
    char *line = NULL;
    size_t size = 0;
    for (int message = 0; getline(&line, &size, stdin) > 0; message++) {
        if (strstr(line, "\"type\":\"end\"")) break;
        char *action = strstr(line, KEY);
        if (action) {
            puts(strtok(action + strlen(KEY), "\""));
        } else {
            puts(message == 0 ? "ready" : "wait");
        }
        fflush(stdout);
    }
}
