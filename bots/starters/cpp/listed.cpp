// A bot that plays any legal action. To debug, write to std::cerr.
#include <random>

#include "bot.hpp"

class MyBot : public Bot {
public:
    // Answers with one of step["actions"]. step["view"] is all that this bot can see.
    std::string choose(const Json & /*setup*/, const Json &step, int /*you*/) override {
        const std::vector<Json> &actions = step["actions"].items();
        return actions[random_() % actions.size()].as_string();
    }

private:
    std::mt19937 random_;
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
