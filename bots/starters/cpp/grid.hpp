// Finding the way on a board.
#pragma once

#include <climits>
#include <optional>
#include <string>
#include <vector>

#include "json.hpp"

struct Move {
    const char *word;
    int down;
    int right;
};

constexpr Move MOVES[] = {{"up", -1, 0}, {"left", 0, -1}, {"down", 1, 0}, {"right", 0, 1}};

// The distance of a cell that no way leads to.
constexpr int UNREACHABLE = INT_MAX;

// A place on the board, counted from 0 at the top left.
struct Cell {
    int row;
    int column;

    // The cell of a JSON [row, column].
    static Cell of(const Json &position) { return {position[0].as_int(), position[1].as_int()}; }

    Cell plus(int down, int right) const { return {row + down, column + right}; }
    Cell after(Move move) const { return plus(move.down, move.right); }
    bool operator==(Cell other) const { return row == other.row && column == other.column; }
    bool operator!=(Cell other) const { return !(*this == other); }

    std::string to_json() const {
        return "[" + std::to_string(row) + "," + std::to_string(column) + "]";
    }
};

inline std::string to_json(const std::vector<Cell> &cells) {
    std::string items;
    for (Cell cell : cells) {
        if (!items.empty()) items += ",";
        items += cell.to_json();
    }
    return "[" + items + "]";
}

// Which cells can be walked on.
class Grid {
public:
    explicit Grid(const Json &setup)
        : width_(setup["width"].as_int()),
          height_(setup["height"].as_int()),
          is_free_(width_ * height_, true) {
        for (const Json &wall : setup["obstacles"].items()) {
            block(Cell::of(wall));
        }
    }

    // Where a cell is in a table such as that of `distances`.
    int index(Cell cell) const { return cell.row * width_ + cell.column; }

    bool is_free(Cell cell) const {
        if (cell.row < 0 || cell.row >= height_) return false;
        if (cell.column < 0 || cell.column >= width_) return false;
        return is_free_[index(cell)];
    }

    // Makes a cell a wall.
    void block(Cell cell) {
        if (is_free(cell)) is_free_[index(cell)] = false;
    }

    // The cells that are not walls, row by row.
    std::vector<Cell> free_cells() const {
        std::vector<Cell> cells;
        for (int row = 0; row < height_; row++) {
            for (int column = 0; column < width_; column++) {
                if (is_free({row, column})) cells.push_back({row, column});
            }
        }
        return cells;
    }

    // How many moves each cell is from `start`, by breadth-first search.
    std::vector<int> distances(Cell start) const {
        std::vector<int> found(is_free_.size(), UNREACHABLE);
        found[index(start)] = 0;
        std::vector<Cell> queue = {start};
        for (std::size_t next = 0; next < queue.size(); next++) {
            Cell here = queue[next];
            for (Move move : MOVES) {
                Cell near = here.after(move);
                if (is_free(near) && found[index(near)] == UNREACHABLE) {
                    found[index(near)] = found[index(here)] + 1;
                    queue.push_back(near);
                }
            }
        }
        return found;
    }

    // The first move of a shortest way, if there is one. Ties go in the order of MOVES.
    std::optional<Move> towards(Cell here, Cell goal) const {
        if (!is_free(goal)) return std::nullopt;
        std::vector<int> to_goal = distances(goal);
        std::optional<Move> best;
        int shortest = UNREACHABLE;
        for (Move move : MOVES) {
            Cell near = here.after(move);
            if (is_free(near) && to_goal[index(near)] < shortest) {
                best = move;
                shortest = to_goal[index(near)];
            }
        }
        return best;
    }

private:
    int width_;
    int height_;
    std::vector<bool> is_free_;
};
