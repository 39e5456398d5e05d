// Solves a map file in one run, and prints the answer: ./bot MAP
#include <cctype>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "bot.hpp"
#include "grid.hpp"

// A map, in the castle's symbols. The dragon is D.
using Rows = std::vector<std::string>;

// A strategy that goes round in circles must still end.
constexpr std::size_t MAX_MOVES_PER_CELL = 10;

// Each symbol that a map file may have, and the one that stands for it in Rows.
constexpr struct {
    const char *text;
    char symbol;
} SPELLINGS[] = {
    {".", '.'}, {"🟩", '.'},              // Floor.
    {"X", 'X'}, {"🟫", 'X'}, {"#", 'X'},  // A wall.
    {"p", 'p'}, {"🏃", 'p'}, {"H", 'p'},  // The start.
    {"D", 'D'}, {"🐉", 'D'},              // The dragon.
    {"@", '@'}, {"❎", '@'}, {"E", '@'},  // The goal.
};

// A line with no symbol on it is not a row.
static Rows read_rows(const char *path) {
    Rows rows;
    std::ifstream file(path);
    std::string line;
    while (std::getline(file, line)) {
        std::string row;
        for (std::size_t index = 0; index < line.size(); index++) {
            for (auto [text, symbol] : SPELLINGS) {
                if (line.compare(index, std::strlen(text), text) == 0) row += symbol;
            }
        }
        if (!row.empty()) rows.push_back(row);
    }
    return rows;
}

static std::vector<Cell> cells_with(const Rows &rows, char symbol) {
    std::vector<Cell> cells;
    for (int row = 0; row < static_cast<int>(rows.size()); row++) {
        for (int column = 0; column < static_cast<int>(rows[row].size()); column++) {
            if (rows[row][column] == symbol) cells.push_back({row, column});
        }
    }
    return cells;
}

// The setup has the keys of all three puzzles.
static Json make_setup(const Rows &rows, Cell goal) {
    std::string text = R"({"ties":["up","left","down","right"])";
    text += R"(,"width":)" + std::to_string(rows[0].size());
    text += R"(,"height":)" + std::to_string(rows.size());
    text += R"(,"obstacles":)" + to_json(cells_with(rows, 'X'));
    text += R"(,"goal":)" + goal.to_json();
    text += R"(,"exit":)" + goal.to_json();
    return Json::parse(text + "}");
}

// The view has the keys of all three puzzles.
static Json make_view(Cell here, const std::optional<Cell> &dragon) {
    std::string text = R"({"pos":)" + here.to_json();
    text += R"(,"hero":)" + here.to_json();
    text += R"(,"turrets":)" + to_json({here});
    if (dragon) text += R"(,"dragon":)" + dragon->to_json();
    return Json::parse(text + "}");
}

// The map as text, with turrets placed on it.
static std::string draw_turrets(Rows rows, const Json &turrets) {
    for (const Json &position : turrets.items()) {
        Cell turret = Cell::of(position);
        rows.at(turret.row).at(turret.column) = 'p';
    }
    std::string text;
    for (const std::string &row : rows) {
        if (!text.empty()) text += '\n';
        text += row;
    }
    return text;
}

static Move move_named(const std::string &word) {
    for (Move move : MOVES) {
        if (word == move.word) return move;
    }
    throw std::runtime_error("the bot's answer is not a move: " + word);
}

// Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order.
static Cell after_chase(const Grid &grid, Cell dragon, Cell hero) {
    std::optional<Move> move = grid.towards(dragon, hero);
    return move ? dragon.after(*move) : dragon;
}

// Asks the bot for one step after another, and gives the text to print.
static std::string solve(const Rows &rows, Bot &bot) {
    Cell here = cells_with(rows, 'p').at(0);
    Cell goal = cells_with(rows, '@').at(0);
    std::vector<Cell> dragons = cells_with(rows, 'D');
    std::optional<Cell> dragon;
    if (!dragons.empty()) dragon = dragons[0];
    Json setup = make_setup(rows, goal);
    Grid grid(setup);
    std::size_t max_moves = MAX_MOVES_PER_CELL * rows.size() * rows[0].size();

    std::string route;
    while (here != goal && route.size() < max_moves) {
        std::string answer = bot.choose(setup, make_view(here, dragon), 0);
        if (answer == "impossible") return "-1";
        if (answer[0] == '[') return draw_turrets(rows, Json::parse(answer));
        here = here.after(move_named(answer));
        if (dragon) dragon = after_chase(grid, *dragon, here);
        route += static_cast<char>(std::toupper(answer[0]));
    }
    return std::to_string(route.size()) + " " + route;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    std::unique_ptr<Bot> bot = make_bot();
    std::string answer = solve(read_rows(argv[1]), *bot);
    std::puts(answer.c_str());
}
