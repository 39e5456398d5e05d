/* Solves a map file of up to 512 by 512 in one run, and prints the answer: ./bot MAP */
#include "bot.h"

enum { SIDE = 512 };
static char rows[SIDE][SIDE + 1], setup[16 * SIDE * SIDE], view[200], reply[ROOM], route[SIDE * SIDE + 1];
static int height;

/* What the symbol at `text` stands for, or 0. */
static char meaning(const char *text) {
    static const char *const symbols[] = {".", "🟩", "X", "#", "🟫", "p", "H", "🏃", "D", "🐉", "@", "E", "❎"};
    for (int index = 0; index < 13; index++)
        if (!strncmp(text, symbols[index], strlen(symbols[index]))) return "..XXXpppDD@@@"[index];
    return 0;
}

int main(int count, char **words) {
    FILE *file = count > 1 ? fopen(words[1], "r") : NULL;
    int y = 0, x = 0, goal[2] = {0}, dragon[2] = {0}, walls = 0;
    char *end = setup + sprintf(setup, "{\"obstacles\":[");
    while (file && height < SIDE && fgets(reply, ROOM, file)) {
        int column = 0;
        for (const char *text = reply; *text && column < SIDE; text++) {
            char symbol = rows[height][column] = meaning(text);
            if (symbol == 'X') end += sprintf(end, "%s[%d,%d]", walls++ ? "," : "", height, column);
            if (symbol == 'p') y = height, x = column;
            if (symbol == '@') goal[0] = height, goal[1] = column;
            if (symbol == 'D') dragon[0] = height, dragon[1] = column;
            column += symbol != 0;
        }
        height += column > 0;
    }
    int width = (int)strlen(rows[0]), steps = 0;
    sprintf(end, "],\"width\":%d,\"height\":%d,\"goal\":[%d,%d],\"exit\":[%d,%d]}", width, height, goal[0], goal[1], goal[0], goal[1]);
    while (rows[y][x] != '@' && steps < width * height) {
        /* Nothing here moves the dragon: that is for you to add. */
        sprintf(view, "{\"pos\":[%d,%d],\"hero\":[%d,%d],\"turrets\":[[%d,%d]],\"dragon\":[%d,%d]}", y, x, y, x, y, x, dragon[0], dragon[1]);
        choose(setup, view, 0, reply);
        if (!strcmp(reply, "impossible")) return puts("-1") < 0;
        if (reply[0] == '[') {
            for (const char *at = reply; (at = strchr(at + 1, '[')) && sscanf(at, "[%d,%d]", &y, &x) == 2;) rows[y][x] = 'p';
            for (y = 0; y < height; y++) puts(rows[y]);
            return 0;
        }
        y += (reply[0] == 'd') - (reply[0] == 'u');
        x += (reply[0] == 'r') - (reply[0] == 'l');
        route[steps++] = (char)(reply[0] - 'a' + 'A');
    }
    printf("%d %s\n", steps, route);
}
