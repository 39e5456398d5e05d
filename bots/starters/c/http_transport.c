/* Talks to the referee as a web server: each step is a POST, and the action is the body of the reply. */
#include <arpa/inet.h>
#include <strings.h>

#include "bot.h"

/* Answers requests until the referee closes the connection. */
static void converse(int connection) {
    static char line[4096], reply[ROOM];
    FILE *requests = fdopen(connection, "r");
    for (size_t length = 0; fgets(line, sizeof line, requests);) {
        if (!strncasecmp(line, "Content-Length:", 15)) length = strtoul(line + 15, NULL, 10);
        if (strcmp(line, "\r\n")) continue;
        char *body = calloc(length + 1, 1);
        if (fread(body, 1, length, requests) == length) {
            /* Brains sends the view alone. */
            choose(find(body, "setup"), find(body, "view") ? find(body, "view") : body, (int)number(body, "you"), reply);
            dprintf(connection, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", strlen(reply), reply);
        }
        free(body);
    }
    fclose(requests);
}

int main(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)atoi(getenv("PORT")))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int server = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, 4)) return perror("listen"), 1;
    for (int connection; (connection = accept(server, NULL, NULL)) >= 0;) converse(connection);
    return 1;
}
