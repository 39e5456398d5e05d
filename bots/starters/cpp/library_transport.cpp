// Talks to the referee as a shared library. One library can fill several seats, so it keeps nothing
// in globals.
#include <cstdio>
#include <exception>
#include <new>

#include "bot.hpp"
#include "mazearena.h"

namespace {

struct Seat {
    Json start;
    std::unique_ptr<Bot> bot;

    std::string answer(const Json &message) {
        const std::string &type = message["type"].as_string();
        if (type == "start") {
            start = message;
            bot = make_bot();
            return "ready";
        }
        if (type != "step") return "";
        return bot->choose(start["setup"], message["view"], start["you"].as_int());
    }
};

}  // namespace

uint32_t mazearena_abi_version() { return MAZEARENA_ABI_VERSION; }

void *mazearena_bot_new() { return new (std::nothrow) Seat(); }

ptrdiff_t mazearena_bot_message(void *handle, const char *message, size_t length, char *reply,
                                size_t capacity) {
    Seat *seat = static_cast<Seat *>(handle);
    // An exception must not reach the referee, which is not written in C++.
    try {
        std::string answer = seat->answer(Json::parse(std::string(message, length)));
        if (answer.size() > capacity) return -1;
        return static_cast<ptrdiff_t>(answer.copy(reply, capacity));
    } catch (const std::exception &error) {
        std::fprintf(stderr, "the bot threw an exception: %s\n", error.what());
    } catch (...) {
        std::fputs("the bot threw an exception\n", stderr);
    }
    return -1;
}

void mazearena_bot_free(void *handle) { delete static_cast<Seat *>(handle); }
