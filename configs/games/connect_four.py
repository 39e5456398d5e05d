from random import Random
from typing import Any


class Game:
    """Connect Four, by Howard Wexler and Ned Strongin. In turn, drop a disc: four in a line win.

    A bot sees {"columns": [...]}, each a list of seats from the bottom up, and answers with a column, from 0.
    """

    seats = 2
    rules = {"width": 7, "height": 6, "line": 4}

    def __init__(self, seats: int, rules: dict[str, int], rng: Random) -> None:
        self.width, self.height, self.line = rules["width"], rules["height"], rules["line"]
        self.columns: list[list[int]] = [[] for _ in range(self.width)]
        self.discs: dict[tuple[int, int], int] = {}
        self.winning: list[tuple[int, int]] = []
        self.turn = 0

    def to_move(self) -> list[int]:
        return [] if self.winning or len(self.discs) == self.width * self.height else [self.turn]

    def view(self, seat: int) -> Any:
        return {"columns": self.columns}

    def actions(self, seat: int) -> list[str]:
        return [str(x) for x, column in enumerate(self.columns) if len(column) < self.height]

    def play(self, actions: dict[int, str]) -> None:
        x = int(actions[self.turn])
        y = self.height - 1 - len(self.columns[x])
        self.columns[x].append(self.turn)
        self.discs[x, y] = self.turn
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            run = self.run(x, y, -dx, -dy)[::-1] + self.run(x, y, dx, dy)[1:]
            if len(run) >= self.line:
                self.winning = run
        self.turn = 1 - self.turn

    def run(self, x: int, y: int, dx: int, dy: int) -> list[tuple[int, int]]:
        """The mover's discs in a row, from (x, y) on."""
        return [(x, y), *self.run(x + dx, y + dy, dx, dy)] if self.discs.get((x, y)) == self.turn else []

    def scores(self) -> list[int]:
        return [int(bool(self.winning) and seat != self.turn) for seat in (0, 1)]

    def draw(self) -> Any:
        """Each cell is 10 across. The next disc waits above the board, and its id makes it fall into place."""
        shapes: list[Any] = [{"rect": [0, 10, 10 * self.width, 10 * self.height], "fill": "#1e3a8a", "radius": 3}]
        for x in range(self.width):
            shapes += [{"circle": [10 * x + 5, 10 * y + 15, 4], "fill": "#0b1020"} for y in range(self.height)]
        for number, ((x, y), seat) in enumerate(self.discs.items()):
            shapes.append({"circle": [10 * x + 5, 10 * y + 15, 4], "seat": seat, "id": number})
        if self.to_move():
            shapes.append({"circle": [5 * self.width, 5, 4], "seat": self.turn, "id": len(self.discs)})
        shapes += [{"circle": [10 * x + 5, 10 * y + 15, 1.5], "fill": "white"} for x, y in self.winning]
        return {"size": [10 * self.width, 10 * self.height + 10], "shapes": shapes}
