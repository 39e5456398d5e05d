// Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line out.
#include <iostream>

#include "bot.hpp"

int main() {
    // Only answers may go to stdout, so from here on std::cout goes to stderr.
    std::ostream answers(std::cout.rdbuf());
    std::cout.rdbuf(std::cerr.rdbuf());

    std::string line;
    if (!std::getline(std::cin, line)) return 1;
    Json start = Json::parse(line);
    std::unique_ptr<Bot> bot = make_bot();
    // std::endl flushes. Without that, an answer would wait in a buffer.
    answers << "ready" << std::endl;
    while (std::getline(std::cin, line)) {
        Json message = Json::parse(line);
        if (message["type"].as_string() != "step") continue;
        std::string action = bot->choose(start["setup"], message["view"], start["you"].as_int());
        answers << action << std::endl;
    }
}
