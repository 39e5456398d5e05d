from __future__ import annotations

from random import Random
from typing import Any

FACES = range(1, 7)
# Where each face has its pips, from the centre of the die.
PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (1, -1), (-1, 1), (1, 1)],
    5: [(-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)],
    6: [(-1, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (1, 1)],
}
FACE_NAMES = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
ROW_HEIGHT = 16
DIE_SPACING = 12


class Game:
    """Liar's dice, a traditional game of bluff. The last seat with any dice wins.

    Each seat rolls its dice, and sees only its own. In turn, a seat bids or calls the last bid a lie.

    A bid such as `3x5` claims that at least three of all the dice show a five. No face is wild. Each bid must be
    higher than the last: more dice, or as many with a higher face.

    After `liar`, all the dice are shown. If the bid was true, the caller loses a die, and otherwise the bidder does.
    The loser, or the next seat if the loser is out, then answers `roll` and opens the next round of bids.
    A seat scores a point for each seat that goes out before it.

    A bot's view holds:
    - `dice`: its own, such as [2, 2, 5]
    - `dice_counts`: how many each seat has
    - `bids`: those since the last roll, oldest first, each {"seat": 0, "count": 3, "face": 5}
    - `last_call`: null, or the latest {"caller": 1, "loser": 0, "bids": [...], "dice": [each seat's dice]}

    It answers with one of the step's `actions`: a bid, `liar` or `roll`.
    """

    seats = range(2, 5)
    rules = {"dice": 5}
    hidden = True

    def __init__(self, seats: int, rules: dict[str, Any], rng: Random) -> None:
        if rules["dice"] not in range(1, 11):
            raise ValueError("The rule `dice` must be a whole number from 1 to 10.")
        self.rng = rng
        self.seat_count = seats
        self.starting_dice = int(rules["dice"])
        self.dice_counts = [self.starting_dice] * seats
        self.points = [0] * seats
        self.last_call: dict[str, Any] | None = None
        self.turn = 0
        self.roll()

    def roll(self) -> None:
        self.dice = [sorted(self.rng.choice(FACES) for _ in range(count)) for count in self.dice_counts]
        self.bids: list[dict[str, int]] = []
        self.is_showdown = False

    def seats_left(self) -> list[int]:
        return [seat for seat, count in enumerate(self.dice_counts) if count > 0]

    def seat_after(self, seat: int) -> int:
        left = self.seats_left()
        return next((other for other in left if other > seat), left[0])

    def to_move(self) -> list[int]:
        return [self.turn] if len(self.seats_left()) > 1 else []

    def view(self, seat: int) -> Any:
        return {
            "dice": self.dice[seat],
            "dice_counts": self.dice_counts,
            "bids": self.bids,
            "last_call": self.last_call,
        }

    def actions(self, seat: int) -> list[str]:
        if self.is_showdown:
            return ["roll"]
        bids = [(count, face) for count in range(1, sum(self.dice_counts) + 1) for face in FACES]
        if not self.bids:
            return [f"{count}x{face}" for count, face in bids]
        last = (self.bids[-1]["count"], self.bids[-1]["face"])
        return ["liar"] + [f"{count}x{face}" for count, face in bids if (count, face) > last]

    def play(self, actions: dict[int, str]) -> None:
        action = actions[self.turn]
        if action == "roll":
            self.roll()
        elif action == "liar":
            self.call()
        else:
            count, face = action.split("x")
            self.bids.append({"seat": self.turn, "count": int(count), "face": int(face)})
            self.turn = self.seat_after(self.turn)

    def showing(self, face: int) -> int:
        return sum(hand.count(face) for hand in self.dice)

    def call(self) -> None:
        bid = self.bids[-1]
        is_true = self.showing(bid["face"]) >= bid["count"]
        loser = self.turn if is_true else bid["seat"]
        self.last_call = {"caller": self.turn, "loser": loser, "bids": self.bids, "dice": self.dice}
        self.is_showdown = True
        self.dice_counts[loser] -= 1
        self.turn = loser
        if self.dice_counts[loser] == 0:
            self.turn = self.seat_after(loser)
            for seat in self.seats_left():
                self.points[seat] += 1

    def scores(self) -> list[int]:
        return self.points

    def draw(self) -> Any:
        """Each seat has a row, with its dice on the left and its last word on the right."""
        width = 62 + DIE_SPACING * max(self.starting_dice, 4)
        height = 24 + ROW_HEIGHT * self.seat_count
        shapes: list[Any] = [
            {"rect": [0, 0, width, height], "fill": "#5b3716", "radius": 7},
            {"rect": [2, 2, width - 4, height - 4], "fill": "#14532d", "radius": 5},
            {"text": self.headline(), "at": [width / 2, 11], "height": 5.5, "fill": "#fef3c7"},
        ]
        for seat in range(self.seat_count):
            y = 27 + ROW_HEIGHT * seat
            shapes.append({"rect": [6, y - 7, width - 12, 14], "fill": "#00000045", "radius": 7})
            shapes.append({"circle": [13, y, 4.5], "seat": seat})
            shapes.append({"text": "ABCD"[seat], "at": [13, y], "height": 5, "fill": "#0b1020"})
            shapes += self.draw_hand(seat, y)
            shapes += self.draw_last_word(seat, width - 21, y)
        marked = self.turn if self.to_move() else self.seats_left()[0]
        outline = {"rect": [6, 20 + ROW_HEIGHT * marked, width - 12, 14], "radius": 7, "width": 0.6}
        shapes.append({**outline, "fill": "none", "stroke": "#fef3c7", "id": "turn"})
        return {"size": [width, height], "shapes": shapes}

    def headline(self) -> str:
        if not self.bids:
            return f"{sum(self.dice_counts)} dice are rolled"
        count = self.bids[-1]["count"]
        face = self.bids[-1]["face"]
        if not self.is_showdown:
            return f"A {FACE_NAMES[face]} on {count} of the {sum(self.dice_counts)} dice?"
        verdict = "True" if self.showing(face) >= count else "A lie"
        return f"{verdict}: {count} bid, {self.showing(face)} found"

    def draw_hand(self, seat: int, y: float) -> list[Any]:
        """The dice that back the last bid are gold, and one that has just been lost is crossed out."""
        shapes = []
        for index, face in enumerate(self.dice[seat]):
            x = 26 + DIE_SPACING * index
            backs_bid = bool(self.bids) and face == self.bids[-1]["face"]
            shapes += draw_die(x, y, face, "#fbbf24" if backs_bid else "#fffbeb")
            if index >= self.dice_counts[seat]:
                shapes.append({"line": [x - 5, y - 5, x + 5, y + 5], "stroke": "#dc2626", "width": 1.2})
                shapes.append({"line": [x - 5, y + 5, x + 5, y - 5], "stroke": "#dc2626", "width": 1.2})
        return shapes

    def draw_last_word(self, seat: int, x: float, y: float) -> list[Any]:
        if self.is_showdown and self.last_call and self.last_call["caller"] == seat:
            return [{"text": "Liar!", "at": [x, y], "height": 7, "fill": "#fca5a5"}]
        own_bids = [bid for bid in self.bids if bid["seat"] == seat]
        if not own_bids:
            return []
        bid = own_bids[-1]
        colour = "#fbbf24" if bid is self.bids[-1] else "#6b9080"
        count = {"text": f"{bid['count']}×", "at": [x - 9, y], "height": 7, "fill": colour}
        return [count, *draw_die(x + 6, y, bid["face"], colour)]


def draw_die(x: float, y: float, face: int, colour: str) -> list[Any]:
    body = {"rect": [x - 5, y - 5, 10, 10], "fill": colour, "radius": 2}
    pips = [{"circle": [x + 2.6 * dx, y + 2.6 * dy, 1], "fill": "#1c1917"} for dx, dy in PIPS[face]]
    return [body, *pips]
