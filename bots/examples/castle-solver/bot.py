"""A one-shot solver for the castle. It prints a shortest route's length and moves, or -1: python3 bot.py MAP"""

import sys
from collections import deque
from pathlib import Path

MOVES = {"U": (-1, 0), "L": (0, -1), "D": (1, 0), "R": (0, 1)}


def solve(rows: list[str]) -> str:
    cells = {}
    for row, text in enumerate(rows):
        for column, symbol in enumerate(text):
            cells[row, column] = symbol
    # The moves that lead to each cell that has been reached. The search begins at p.
    routes = {cell: "" for cell, symbol in cells.items() if symbol == "p"}
    queue = deque(routes)
    while queue:
        cell = queue.popleft()
        if cells[cell] == "@":
            return f"{len(routes[cell])} {routes[cell]}"
        for letter, (down, right) in MOVES.items():
            near = (cell[0] + down, cell[1] + right)
            if cells.get(near, "X") != "X" and near not in routes:
                routes[near] = routes[cell] + letter
                queue.append(near)
    return "-1"


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text().split()
    # The lines of a header have other characters.
    map_rows = [line for line in lines if set(line) <= set(".Xp@")]
    print(solve(map_rows))
