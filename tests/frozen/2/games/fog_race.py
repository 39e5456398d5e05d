from __future__ import annotations

import re
from random import Random
from typing import Any

Cell = tuple[int, int]

MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0), "wait": (0, 0)}
COINS = 3
# The share of the perfect maze's inner walls that are opened, so that there is more than one way round.
SHORTCUTS = 0.15
# Racers are drawn a little off centre, so that those in one cell can all be seen.
OFFSETS = [(-0.1, -0.1), (0.1, -0.1), (0.1, 0.1), (-0.1, 0.1)]


class Game:
    """A race for coins through a maze in fog. Whoever has the most points after the last round wins.

    Four racers start in the corners. The maze is the same from each corner, turned by a quarter.
    In each round all move at once, by one cell. Racers do not block each other.

    Three coins lie in the maze. A coin is worth a point, shared equally among the racers that reach it in the same
    round. A new one then appears at random, in a cell that nobody can see if there is one.

    A racer sees the square of cells within `sight` of its own, even through walls. A bot's view holds:
    - `position`: its [x, y], where [0, 0] is the top left of the maze
    - `near`: the square's rows from the top, with the racer in the middle; `#` is a wall and `.` is floor
    - `coins`: the [x, y] of each coin in the square
    - `racers`: the others in the square, each {"seat": 1, "position": [x, y]}
    - `scores`: each seat's points
    - `rounds_left`: how many moves remain

    It answers with one of the step's `actions`: `up`, `down`, `left` or `right` where there is no wall, or `wait`.
    """

    seats = 4
    rules = {"size": 19, "sight": 2, "rounds": 200}
    hidden = True

    def __init__(self, seats: int, rules: dict[str, Any], rng: Random) -> None:
        if rules["size"] not in range(7, 52, 4):
            raise ValueError("The rule `size` must be one of 7, 11, 15, 19 and so on, up to 51.")
        if rules["sight"] not in range(1, 51):
            raise ValueError("The rule `sight` must be a whole number from 1 to 50.")
        self.rng = rng
        self.size = int(rules["size"])
        self.sight = int(rules["sight"])
        self.rounds_left = int(rules["rounds"])
        self.floor = make_maze(self.size, rng)
        self.wall_shapes = draw_walls(self.floor, self.size)
        self.positions = quarter_turns((1, 1), self.size)
        self.points = [0.0] * seats
        # Each coin is kept under a number of its own, which is its id in the picture.
        self.coins: dict[int, Cell] = {}
        self.coins_made = 0
        self.add_coins()

    def sees(self, seat: int, cell: Cell) -> bool:
        x, y = self.positions[seat]
        return abs(cell[0] - x) <= self.sight and abs(cell[1] - y) <= self.sight

    def is_in_fog(self, cell: Cell) -> bool:
        return not any(self.sees(seat, cell) for seat in range(self.seats))

    def add_coins(self) -> None:
        while len(self.coins) < COINS:
            free = sorted(self.floor - set(self.coins.values()) - set(self.positions))
            unseen = [cell for cell in free if self.is_in_fog(cell)]
            self.coins[self.coins_made] = self.rng.choice(unseen or free)
            self.coins_made += 1

    def to_move(self) -> list[int]:
        return list(range(self.seats)) if self.rounds_left > 0 else []

    def view(self, seat: int) -> Any:
        x, y = self.positions[seat]
        reach = range(-self.sight, self.sight + 1)
        near = ["".join("." if (x + dx, y + dy) in self.floor else "#" for dx in reach) for dy in reach]
        racers = [
            {"seat": other, "position": position}
            for other, position in enumerate(self.positions)
            if other != seat and self.sees(seat, position)
        ]
        return {
            "position": [x, y],
            "near": near,
            "coins": sorted(coin for coin in self.coins.values() if self.sees(seat, coin)),
            "racers": racers,
            "scores": self.points,
            "rounds_left": self.rounds_left,
        }

    def destination(self, seat: int, move: str) -> Cell:
        x, y = self.positions[seat]
        dx, dy = MOVES[move]
        return x + dx, y + dy

    def actions(self, seat: int) -> list[str]:
        return [move for move in MOVES if self.destination(seat, move) in self.floor]

    def play(self, actions: dict[int, str]) -> None:
        self.positions = [self.destination(seat, actions[seat]) for seat in range(self.seats)]
        for number, coin in list(self.coins.items()):
            takers = [seat for seat, position in enumerate(self.positions) if position == coin]
            for seat in takers:
                # Rounding keeps three thirds level with a whole.
                self.points[seat] = round(12 * (self.points[seat] + 1 / len(takers))) / 12
            if takers:
                del self.coins[number]
        self.add_coins()
        self.rounds_left -= 1

    def scores(self) -> list[float]:
        return self.points

    def draw(self) -> Any:
        """The maze is dark, but for a lit square that moves with each racer. Spectators see every coin."""
        shapes: list[Any] = [{"rect": [0, 0, self.size, self.size], "fill": "#171d2e"}]
        for seat in range(self.seats):
            shapes.append({"rect": self.square_in_sight(seat), "fill": "#efe4c4", "id": f"light-{seat}"})
        shapes += self.wall_shapes
        for seat in range(self.seats):
            square = self.square_in_sight(seat)
            shapes.append({"rect": square, "fill": "none", "seat": seat, "width": 0.12, "id": f"sight-{seat}"})
        for number, (x, y) in self.coins.items():
            centre = [x + 0.5, y + 0.5]
            shapes.append({"circle": [*centre, 0.65], "fill": "#fbbf2440", "id": f"glow-{number}"})
            coin = {"circle": [*centre, 0.32], "fill": "#fcd34d", "stroke": "#b45309", "width": 0.09}
            shapes.append({**coin, "id": f"coin-{number}"})
        for seat, (x, y) in enumerate(self.positions):
            dx, dy = OFFSETS[seat]
            centre = [x + 0.5 + dx, y + 0.5 + dy]
            racer = {"circle": [*centre, 0.55], "stroke": "#0b1020", "width": 0.08}
            shapes.append({**racer, "seat": seat, "id": f"racer-{seat}"})
            letter = {"text": "ABCD"[seat], "at": centre, "height": 0.7, "fill": "#0b1020"}
            shapes.append({**letter, "id": f"letter-{seat}"})
        return {"size": [self.size, self.size], "shapes": shapes}

    def square_in_sight(self, seat: int) -> list[int]:
        x, y = self.positions[seat]
        left = max(x - self.sight, 0)
        top = max(y - self.sight, 0)
        right = min(x + self.sight + 1, self.size)
        bottom = min(y + self.sight + 1, self.size)
        return [left, top, right - left, bottom - top]


def draw_walls(floor: set[Cell], size: int) -> list[Any]:
    """One bar for each straight run of wall. Walls lie along the even rows and columns."""
    bars = []
    for line in range(0, size, 2):
        row = "".join("." if (x, line) in floor else "#" for x in range(size))
        for run in re.finditer("#+", row):
            bars.append([run.start() + 0.25, line + 0.25, len(run.group()) - 0.5, 0.5])
        column = "".join("." if (line, y) in floor else "#" for y in range(size))
        for run in re.finditer("##+", column):
            bars.append([line + 0.25, run.start() + 0.25, 0.5, len(run.group()) - 0.5])
    return [{"rect": bar, "fill": "#414f75", "radius": 0.25} for bar in bars]


def quarter_turns(cell: Cell, size: int) -> list[Cell]:
    """The cell, and where it goes as the maze turns clockwise."""
    x, y = cell
    last = size - 1
    return [(x, y), (last - y, x), (last - x, last - y), (y, last - x)]


def make_maze(size: int, rng: Random) -> set[Cell]:
    """The floor of a maze. Rooms are at odd x and y, and each passage between two is dug in all four quarters."""
    rooms = [(x, y) for x in range(1, size, 2) for y in range(1, size, 2)]
    passages = [(x, y) for x in range(1, size - 1) for y in range(1, size - 1) if (x + y) % 2 == 1]
    # One passage stands for itself and its three turns.
    passages = [passage for passage in passages if passage == min(quarter_turns(passage, size))]
    rng.shuffle(passages)
    floor = set(rooms)
    # The rooms that can be reached from each room.
    regions = {room: {room} for room in rooms}
    for passage in passages:
        one, other = rooms_beside(passage)
        if other in regions[one] and rng.random() >= SHORTCUTS:
            continue
        for turned in quarter_turns(passage, size):
            floor.add(turned)
            one, other = rooms_beside(turned)
            joined = regions[one] | regions[other]
            for room in joined:
                regions[room] = joined
    return floor


def rooms_beside(passage: Cell) -> list[Cell]:
    x, y = passage
    return [(x - 1, y), (x + 1, y)] if x % 2 == 0 else [(x, y - 1), (x, y + 1)]
