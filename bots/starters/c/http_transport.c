/* Talks to the referee as a web server: each step is a POST, and the action is the body of the
 * reply. */
#include <arpa/inet.h>
#include <strings.h>

#include "bot.h"

/* The body of the next request, which the caller frees, or NULL once the connection is closed. */
static char *read_request(FILE *requests) {
    const char *header = "Content-Length:";
    char line[4096];
    size_t length = 0;
    do {
        if (!fgets(line, sizeof line, requests)) return NULL;
        if (strncasecmp(line, header, strlen(header)) == 0) {
            length = strtoul(line + strlen(header), NULL, 10);
        }
    } while (strcmp(line, "\r\n") != 0);

    char *body = calloc(length + 1, 1);
    size_t received = fread(body, 1, length, requests);
    if (received < length) {
        free(body);
        return NULL;
    }
    return body;
}

/* Answers requests until the referee closes the connection. */
static void serve(int connection, void *memory) {
    static char reply[REPLY_CAPACITY];
    FILE *requests = fdopen(connection, "r");
    for (;;) {
        char *body = read_request(requests);
        if (!body) break;
        const char *view = find(body, "view");
        /* Brains sends the view alone. */
        if (!view) view = body;
        choose(find(body, "setup"), view, (int)number(body, "you"), memory, reply);
        size_t length = strlen(reply);
        dprintf(connection, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", length, reply);
        free(body);
    }
    fclose(requests);
}

int main(void) {
    struct sockaddr_in address = {0};
    address.sin_family = AF_INET;
    address.sin_port = htons((uint16_t)atoi(getenv("PORT")));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

    int server = socket(AF_INET, SOCK_STREAM, 0);
    int status = bind(server, (struct sockaddr *)&address, sizeof address);
    if (status == 0) status = listen(server, 4);
    if (status != 0) {
        perror("listen");
        return 1;
    }
    void *memory = calloc(MEMORY_CAPACITY, 1);
    for (;;) {
        int connection = accept(server, NULL, NULL);
        if (connection < 0) return 1;
        serve(connection, memory);
    }
}
