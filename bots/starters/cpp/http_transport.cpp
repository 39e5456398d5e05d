// Talks to the referee as a web server: each step is a POST, and the action is the body of the
// reply.
#include <arpa/inet.h>
#include <strings.h>
#include <sys/socket.h>

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "bot.hpp"

// The body of the next request, or nothing once the connection is closed.
static std::optional<std::string> read_request(std::FILE *requests) {
    const std::string header = "Content-Length:";
    char line[4096];
    std::size_t length = 0;
    do {
        if (!std::fgets(line, sizeof line, requests)) return std::nullopt;
        if (strncasecmp(line, header.c_str(), header.size()) == 0) {
            length = std::stoul(line + header.size());
        }
    } while (std::string(line) != "\r\n");

    std::string body(length, '\0');
    if (std::fread(body.data(), 1, length, requests) < length) return std::nullopt;
    return body;
}

// Answers requests until the referee closes the connection.
static void serve(int connection, Bot &bot) {
    std::FILE *requests = fdopen(connection, "r");
    while (std::optional<std::string> body = read_request(requests)) {
        Json message = Json::parse(*body);
        // Brains sends the view alone.
        const Json &shown = message["setup"].is_null() ? message : message["view"];
        std::string action = bot.choose(message["setup"], shown, message["you"].as_int());
        dprintf(connection, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n%s", action.size(),
                action.c_str());
    }
    std::fclose(requests);
}

int main() {
    const char *port = std::getenv("PORT");
    if (!port) return 2;
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    address.sin_port = htons(std::stoi(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);

    std::unique_ptr<Bot> bot = make_bot();
    int server = socket(AF_INET, SOCK_STREAM, 0);
    int status = bind(server, reinterpret_cast<sockaddr *>(&address), sizeof address);
    if (status == 0) status = listen(server, 4);
    if (status != 0) {
        std::perror("listen");
        return 1;
    }
    while (true) {
        int connection = accept(server, nullptr, nullptr);
        if (connection < 0) return 1;
        serve(connection, *bot);
    }
}
