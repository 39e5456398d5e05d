"""Solves a map file in one run, and prints the answer: python3 bot.py MAP"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grid import MOVES

SYMBOLS = {"🟩": ".", "🟫": "X", "#": "X", "🏃": "p", "H": "p", "🐉": "D", "❎": "@", "E": "@"}


def run(choose: Callable[[Any, Any, int], str]) -> None:
    text = Path(sys.argv[1]).read_text(encoding="utf-8").translate(str.maketrans(SYMBOLS))
    rows = [row for line in text.splitlines() if (row := [symbol for symbol in line if symbol in ".XpD@"])]

    def places(wanted: str) -> list[list[int]]:
        return [[y, x] for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol == wanted]

    here, goal = places("p")[0], places("@")[0]
    setup = {
        "width": len(rows[0]),
        "height": len(rows),
        "obstacles": places("X"),
        "goal": goal,
        "exit": goal,
        "k": None,
    }
    route = ""
    while here != goal and len(route) < len(text):
        # Nothing here moves the dragon: that is for you to add.
        answer = choose(
            setup, {"pos": here, "hero": here, "turrets": [here], "dragon": next(iter(places("D")), None)}, 0
        )
        if answer == "impossible":
            print(-1)
            return
        if answer not in MOVES:
            for y, x in json.loads(answer):
                rows[y][x] = "p"
            print("\n".join("".join(row) for row in rows))
            return
        here = [here[0] + MOVES[answer][0], here[1] + MOVES[answer][1]]
        route += answer[0].upper()
    print(len(route), route)
