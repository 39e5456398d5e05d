// A Brains robot that stands its ground. A better one would also run, and mind its fellow robots.
#include <cmath>

#include "bot.hpp"

// With less energy than this, the robot rests.
constexpr int MIN_ENERGY = 100;
// How many degrees it turns at a time while it looks for a zombie.
constexpr int SEARCH_TURN = 60;
// It attacks a zombie that is fewer degrees than this from straight ahead.
constexpr int AIM_TOLERANCE = 5;

static bool is_living_zombie(const Json &actor) {
    return actor["type"].as_string() != "robot" && actor["health"].as_int() > 0;
}

// In whole degrees: 0 is +y, and 90 is +x.
static int direction_to(const Json &robot, const Json &other) {
    double dx = other["x"].as_double() - robot["x"].as_double();
    double dy = other["y"].as_double() - robot["y"].as_double();
    int degrees = static_cast<int>(std::round(std::atan2(dx, dy) * 180 / M_PI));
    return (degrees + 360) % 360;
}

// How many degrees apart two directions are, the shorter way round.
static int angle_between(int first, int second) {
    int difference = std::abs(first - second) % 360;
    return difference <= 180 ? difference : 360 - difference;
}

static std::string turn_to(int direction) {
    return R"({"action":"turn","dir":)" + std::to_string(direction) + "}";
}

class MyBot : public Bot {
public:
    // Answers one step with idle, move, turn or attack, as JSON.
    std::string choose(const Json & /*setup*/, const Json &view, int /*you*/) override {
        if (view["energy"].as_int() < MIN_ENERGY) return R"({"action":"idle"})";
        int facing = view["dir"].as_int();
        for (const Json &actor : view["visible"].items()) {
            if (!is_living_zombie(actor)) continue;
            int wanted = direction_to(view, actor);
            if (angle_between(wanted, facing) < AIM_TOLERANCE) return R"({"action":"attack"})";
            return turn_to(wanted);
        }
        return turn_to((facing + SEARCH_TURN) % 360);
    }
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
