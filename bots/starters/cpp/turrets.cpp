// Places a turret on each cell, in order, that no turret can see. A better bot would try other
// orders.
#include "bot.hpp"
#include "grid.hpp"

// Blocks in `unseen` the cells that a turret sees: its row, its column and its diagonals.
static void block_seen(const Grid &grid, Cell turret, Grid &unseen) {
    for (int down = -1; down <= 1; down++) {
        for (int right = -1; right <= 1; right++) {
            if (down == 0 && right == 0) continue;
            for (Cell cell = turret; grid.is_free(cell); cell = cell.plus(down, right)) {
                unseen.block(cell);
            }
        }
    }
}

class MyBot : public Bot {
public:
    // Answers with a JSON list of every turret's position.
    std::string choose(const Json &setup, const Json &view, int /*you*/) override {
        Grid grid(setup);
        grid.block(Cell::of(setup["goal"]));
        Grid unseen = grid;
        // k is how many turrets are asked for, or null for the most.
        std::size_t wanted = setup["k"].is_null() ? INT_MAX : setup["k"].as_int();

        // The map's own turret comes first.
        std::vector<Cell> turrets = {Cell::of(view["turrets"][0])};
        block_seen(grid, turrets[0], unseen);
        for (Cell cell : grid.free_cells()) {
            if (turrets.size() < wanted && unseen.is_free(cell)) {
                turrets.push_back(cell);
                block_seen(grid, cell, unseen);
            }
        }
        return to_json(turrets);
    }
};

std::unique_ptr<Bot> make_bot() { return std::make_unique<MyBot>(); }
