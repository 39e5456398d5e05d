// A castle bot that walks the shortest way to the goal. To debug, write to std::cerr.
#include "bot.hpp"
#include "grid.hpp"

class MyBot : public Bot {
public:
    // Answers one step with up, down, left, right or impossible.
    std::string choose(const Json &setup, const Json &view, int /*you*/) override {
        Grid grid(setup);
        Cell here = Cell::of(view["pos"]);
        Cell goal = Cell::of(setup["goal"]);
        std::optional<Move> move = grid.towards(here, goal);
        return move ? move->word : "impossible";
    }
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
