// A maze bot that walks the shortest way to the coin. To debug, write to std::cerr.
#include "bot.hpp"
#include "grid.hpp"

class MyBot : public Bot {
public:
    // Answers one step with up, down, left, right or wait.
    // setup has width, height and obstacles. view has coin and bots, and this bot is bots[you].
    std::string choose(const Json &setup, const Json &view, int you) override {
        Grid grid(setup);
        Cell here = Cell::of(view["bots"][you]["pos"]);
        Cell coin = Cell::of(view["coin"]);
        std::optional<Move> move = grid.towards(here, coin);
        return move ? move->word : "wait";
    }
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
