from __future__ import annotations

from random import Random
from typing import Any


class Game:
    """A heap of stones lies on the table. In turn, each seat takes one, two or three of them.

    Whoever takes the last stone wins. A bot sees {"stones": N}, and answers 1, 2 or 3.
    """

    # How many bots play. range(2, 5) would allow two, three or four.
    seats = 2
    # Defaults, which `--set stones=30` or an event's [rules] can change.
    rules = {"stones": 21, "extra": 3}
    # True keeps a match from spectators until it has ended, for a game with secrets.
    hidden = False

    def __init__(self, seats: int, rules: dict[str, Any], rng: Random) -> None:
        # Take all chance from rng, so that a match can be played again from its seed.
        self.stones: int = rules["stones"] + rng.randint(0, rules["extra"])
        self.takers: list[int] = []  # The seat that took each stone.
        self.seat_count = seats
        self.turn = 0

    def to_move(self) -> list[int]:
        """One seat for turns, several if they move at once, and none when the game is over."""
        return [self.turn] if len(self.takers) < self.stones else []

    def view(self, seat: int) -> Any:
        """All that this seat's bot is shown. It may be any JSON."""
        return {"stones": self.stones - len(self.takers)}

    def actions(self, seat: int) -> list[str]:
        """The legal actions. The referee deals with a bot that is late or gives another."""
        left = self.stones - len(self.takers)
        return [str(number) for number in (1, 2, 3) if number <= left]

    def play(self, actions: dict[int, str]) -> None:
        """Plays one step. There is a legal action for each seat that was to move."""
        self.takers += [self.turn] * int(actions[self.turn])
        self.turn = (self.turn + 1) % self.seat_count

    def scores(self) -> list[float]:
        """A number for each seat, at any time. More is better."""
        winner = None if self.to_move() else self.takers[-1]
        return [1 if seat == winner else 0 for seat in range(self.seat_count)]

    def draw(self) -> Any:
        """What spectators see. A string will do as well, or no `draw` at all."""
        width = self.stones + 1
        height = 3 + 1.5 * self.seat_count
        shapes: list[Any] = [{"rect": [0, 0, width, height], "fill": "#14532d"}]
        for stone in range(self.stones):
            # A shape that keeps its id glides to its new place, and `seat` gives it that bot's colour.
            if stone < len(self.takers):
                seat = self.takers[stone]
                shapes.append({"circle": [stone + 1, 3.5 + 1.5 * seat, 0.42], "seat": seat, "id": stone})
            else:
                shapes.append({"circle": [stone + 1, 1.5, 0.42], "fill": "ivory", "id": stone})
        return {"size": [width, height], "shapes": shapes}
