// Talks to the referee through two files: ./bot -i METADATA -o ACTIONS
#include <unistd.h>

#include <fstream>

#include "bot.hpp"

static std::string read_file(const char *path) {
    std::ifstream file(path);
    std::string text;
    std::getline(file, text, '\0');
    return text;
}

static void append_line(const char *path, const std::string &line) {
    std::ofstream file(path, std::ios::app);
    file << line << '\n';
}

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    const char *metadata_path = argv[2];
    const char *actions_path = argv[4];
    std::unique_ptr<Bot> bot = make_bot();
    int answered_step = -1;
    while (true) {
        Json maze = Json::parse(read_file(metadata_path));
        int step = maze["step"].as_int();
        if (step != answered_step) {
            // A file bot is always the first of `bots`.
            append_line(actions_path, bot->choose(maze, maze, 0));
            answered_step = step;
        }
        // Sleeping is on the clock, so keep it short.
        usleep(1000);
    }
}
