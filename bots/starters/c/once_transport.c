/* Solves a map file of up to 512 by 512 in one run, and prints the answer: ./bot MAP */
#include <ctype.h>

#include "grid.h"

enum { MAX_SIDE = 512 };

/* A strategy that goes round in circles must still end. */
enum { MAX_MOVES_PER_CELL = 10 };

typedef struct {
    int row;
    int column;
} Position;

/* Each symbol that a map file may have, and the one that stands for it in `rows`. */
static const struct {
    const char *text;
    char symbol;
} SYMBOLS[] = {
    {".", '.'}, {"🟩", '.'},             /* Floor. */
    {"X", 'X'}, {"🟫", 'X'}, {"#", 'X'}, /* A wall. */
    {"p", 'p'}, {"🏃", 'p'}, {"H", 'p'}, /* The start. */
    {"D", 'D'}, {"🐉", 'D'},             /* The dragon. */
    {"@", '@'}, {"❎", '@'}, {"E", '@'}, /* The goal. */
};

static char rows[MAX_SIDE][MAX_SIDE + 1];
static int width;
static int height;

/* What the symbol at `text` stands for, or 0. */
static char meaning(const char *text) {
    for (size_t index = 0; index < sizeof SYMBOLS / sizeof SYMBOLS[0]; index++) {
        const char *known = SYMBOLS[index].text;
        if (strncmp(text, known, strlen(known)) == 0) return SYMBOLS[index].symbol;
    }
    return 0;
}

/* Fills in `rows`, `width` and `height`. A line with no symbol on it is not a row. */
static void read_map(const char *path) {
    static char line[1 << 20];
    FILE *file = fopen(path, "r");
    if (!file) return;
    while (height < MAX_SIDE) {
        if (!fgets(line, sizeof line, file)) break;
        int column = 0;
        for (const char *text = line; *text && column < MAX_SIDE; text++) {
            char symbol = meaning(text);
            if (symbol) {
                rows[height][column] = symbol;
                column++;
            }
        }
        if (column > 0) height++;
    }
    width = (int)strlen(rows[0]);
    fclose(file);
}

/* Where the map has `symbol`, or [0, 0] if it has none. */
static Position position_of(char symbol) {
    Position found = {0, 0};
    for (int row = 0; row < height; row++) {
        for (int column = 0; rows[row][column]; column++) {
            if (rows[row][column] == symbol) found = (Position){row, column};
        }
    }
    return found;
}

/* Writes `prefix` and "[row,column]", and returns where the text now ends. */
static char *write_position(char *end, const char *prefix, Position position) {
    return end + sprintf(end, "%s[%d,%d]", prefix, position.row, position.column);
}

static void write_setup(char *end) {
    end += sprintf(end, "{\"obstacles\":[");
    const char *separator = "";
    for (int row = 0; row < height; row++) {
        for (int column = 0; rows[row][column]; column++) {
            if (rows[row][column] != 'X') continue;
            end = write_position(end, separator, (Position){row, column});
            separator = ",";
        }
    }
    end += sprintf(end, "],\"width\":%d,\"height\":%d", width, height);
    Position goal = position_of('@');
    end = write_position(end, ",\"goal\":", goal);
    end = write_position(end, ",\"exit\":", goal);
    strcpy(end, ",\"ties\":[\"up\",\"left\",\"down\",\"right\"]}");
}

/* The view has the keys of all three puzzles. */
static void write_view(char *end, Position here, Position dragon) {
    end = write_position(end, "{\"pos\":", here);
    end = write_position(end, ",\"hero\":", here);
    end = write_position(end, ",\"turrets\":[", here);
    end = write_position(end, "],\"dragon\":", dragon);
    strcpy(end, "}");
}

/* Prints the map, with a turret at each position of a JSON list. */
static void print_turrets(const char *list) {
    for (const char *item = strchr(list + 1, '['); item; item = strchr(item + 1, '[')) {
        Position turret;
        int numbers = sscanf(item, "[%d,%d]", &turret.row, &turret.column);
        if (numbers != 2) break;
        rows[turret.row][turret.column] = 'p';
    }
    for (int row = 0; row < height; row++) {
        puts(rows[row]);
    }
}

static Position after_move(Position position, const char *move) {
    if (move[0] == 'u') position.row--;
    if (move[0] == 'd') position.row++;
    if (move[0] == 'l') position.column--;
    if (move[0] == 'r') position.column++;
    return position;
}

static int cell_of(Grid grid, Position position) {
    return (position.row + 1) * grid.stride + position.column + 1;
}

/* Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order. */
static Position after_chase(Grid grid, Position dragon, Position hero) {
    const char *move = towards(grid, cell_of(grid, dragon), cell_of(grid, hero), "wait");
    return after_move(dragon, move);
}

int main(int argc, char **argv) {
    static char setup[16 * MAX_SIDE * MAX_SIDE];
    static char view[200];
    static char reply[REPLY_CAPACITY];
    static char route[MAX_MOVES_PER_CELL * MAX_SIDE * MAX_SIDE + 1];
    void *memory = calloc(MEMORY_CAPACITY, 1);
    if (argc > 1) read_map(argv[1]);
    if (height == 0) return 1;
    write_setup(setup);
    Grid grid = read_grid(setup);

    Position here = position_of('p');
    Position dragon = position_of('D');
    int has_dragon = rows[dragon.row][dragon.column] == 'D';
    int max_moves = MAX_MOVES_PER_CELL * width * height;
    int steps = 0;
    while (rows[here.row][here.column] != '@' && steps < max_moves) {
        write_view(view, here, dragon);
        choose(setup, view, 0, memory, reply);
        if (strcmp(reply, "impossible") == 0) {
            puts("-1");
            return 0;
        }
        if (reply[0] == '[') {
            print_turrets(reply);
            return 0;
        }
        here = after_move(here, reply);
        if (has_dragon) dragon = after_chase(grid, dragon, here);
        route[steps] = (char)toupper(reply[0]);
        steps++;
    }
    printf("%d %s\n", steps, route);
    return 0;
}
