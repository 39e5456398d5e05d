"""A game for tests. Seats take turns to add 1 or 2 to their totals, and each holds a card that only it sees."""


class Game:
    seats = range(1, 5)
    rules = {"turns": 8, "unit": 1}

    def __init__(self, seats, rules, rng):
        self.cards = [f"card-{rng.getrandbits(40)}" for _ in range(seats)]
        self.totals = [0] * seats
        self.rules = rules
        self.turn = 0

    def to_move(self):
        return [self.turn % len(self.totals)] if self.turn < self.rules["turns"] else []

    def view(self, seat):
        return {"card": self.cards[seat]}

    def actions(self, seat):
        return ["1", "2"]

    def play(self, actions):
        for seat, action in actions.items():
            self.totals[seat] += int(action)
        self.turn += 1

    def scores(self):
        return [total * self.rules["unit"] for total in self.totals]

    def draw(self):
        return f"{' '.join(self.cards)}\n{self.totals}"
