"""Solves a map file in one run, and prints the answer: python3 bot.py MAP"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grid import MOVES

# The castle's symbol for each of the dragon's. The dragon itself is D.
SYMBOLS = {"🟩": ".", "🟫": "X", "#": "X", "🏃": "p", "H": "p", "🐉": "D", "❎": "@", "E": "@"}


def read_rows(text: str) -> list[list[str]]:
    rows = []
    for line in text.translate(str.maketrans(SYMBOLS)).splitlines():
        row = [symbol for symbol in line if symbol in ".XpD@"]
        if row:
            rows.append(row)
    return rows


def positions_of(rows: list[list[str]], wanted: str) -> list[list[int]]:
    positions = []
    for row, symbols in enumerate(rows):
        for column, symbol in enumerate(symbols):
            if symbol == wanted:
                positions.append([row, column])
    return positions


def print_turrets(rows: list[list[str]], turrets: list[list[int]]) -> None:
    for row, column in turrets:
        rows[row][column] = "p"
    for symbols in rows:
        print("".join(symbols))


def run(choose: Callable[[Any, Any, int], str]) -> None:
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    rows = read_rows(text)
    here = positions_of(rows, "p")[0]
    goal = positions_of(rows, "@")[0]
    # Nothing here moves the dragon: that is for you to add.
    dragons = positions_of(rows, "D")
    dragon = dragons[0] if dragons else None

    # The setup and the view have the keys of all three puzzles.
    setup = {
        "width": len(rows[0]),
        "height": len(rows),
        "obstacles": positions_of(rows, "X"),
        "goal": goal,
        "exit": goal,
        "k": None,
    }
    route = ""
    while here != goal and len(route) < len(text):
        view = {"pos": here, "hero": here, "turrets": [here], "dragon": dragon}
        answer = choose(setup, view, 0)
        if answer == "impossible":
            print(-1)
            return
        if answer not in MOVES:
            print_turrets(rows, json.loads(answer))
            return
        down, right = MOVES[answer]
        here = [here[0] + down, here[1] + right]
        route += answer[0].upper()
    print(len(route), route)
