// A hero that keeps away from where the dragon is. A better one would think about where it will be.
#include <set>
#include <utility>

#include "bot.hpp"
#include "grid.hpp"

class MyBot : public Bot {
public:
    // Answers one step with up, down, left, right or impossible.
    std::string choose(const Json &setup, const Json &view, int /*you*/) override {
        Grid safe(setup);
        Cell hero = Cell::of(view["hero"]);
        Cell dragon = Cell::of(view["dragon"]);
        // The same places lead to the same moves, so the chase would go round for ever.
        std::pair<int, int> places(safe.index(hero), safe.index(dragon));
        if (history_.count(places) > 0) return "impossible";
        history_.insert(places);

        // Every cell within the dragon's reach counts as a wall.
        safe.block(dragon);
        for (Move move : MOVES) {
            safe.block(dragon.after(move));
        }
        std::optional<Move> best = safe.towards(hero, Cell::of(setup["exit"]));
        if (best) return best->word;

        // The hero may not wait, so with no way to the exit, any safe move will do.
        for (Move move : MOVES) {
            if (safe.is_free(hero.after(move))) return move.word;
        }
        return "impossible";
    }

private:
    // Where the hero and the dragon were in each step so far.
    std::set<std::pair<int, int>> history_;
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
