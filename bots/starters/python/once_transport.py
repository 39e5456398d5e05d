"""Solves a map file in one run, and prints the answer: python3 bot.py MAP"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grid import MOVES, cell, free_cells, towards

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


def after_move(position: list[int], move: str) -> list[int]:
    down, right = MOVES[move]
    return [position[0] + down, position[1] + right]


def after_chase(setup: dict[str, Any], dragon: list[int], hero: list[int]) -> list[int]:
    """Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order."""
    move = towards(free_cells(setup), cell(dragon), cell(hero))
    return after_move(dragon, move) if move else dragon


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
    dragons = positions_of(rows, "D")
    dragon = dragons[0] if dragons else None

    # The setup and the view have the keys of all three puzzles.
    setup = {
        "width": len(rows[0]),
        "height": len(rows),
        "obstacles": positions_of(rows, "X"),
        "goal": goal,
        "exit": goal,
        "ties": list(MOVES),
        "k": None,
    }
    # A strategy that goes round in circles must still end.
    max_moves = 10 * len(rows) * len(rows[0])
    route = ""
    while here != goal and len(route) < max_moves:
        view = {"pos": here, "hero": here, "turrets": [here], "dragon": dragon}
        answer = choose(setup, view, 0)
        if answer == "impossible":
            print(-1)
            return
        if answer not in MOVES:
            print_turrets(rows, json.loads(answer))
            return
        here = after_move(here, answer)
        if dragon:
            dragon = after_chase(setup, dragon, here)
        route += answer[0].upper()
    print(len(route), route)
