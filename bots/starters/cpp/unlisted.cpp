// A bot that has yet to learn its game's actions. To debug, write to std::cerr.
#include "bot.hpp"

class MyBot : public Bot {
public:
    // Answers with a legal action. This game does not list them, so read its rules.
    // step["view"] is all that this bot can see.
    std::string choose(const Json & /*setup*/, const Json & /*step*/, int /*you*/) override {
        return "pass";
    }
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
