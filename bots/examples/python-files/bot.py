"""A file bot: python3 bot.py -i maze_metadata.json -o action.txt

It walks the shortest way to the coin, and keeps the course's rule: one action, then none until its position changes.
"""

from __future__ import annotations

import argparse
import json
import time
from collections import deque
from pathlib import Path
from typing import Any

Cell = tuple[int, int]

MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}


def first_move(maze: dict[str, Any], here: Cell) -> str | None:
    """Search outwards from the bot, remembering which first move led to each cell."""
    walls = {(row, column) for row, column in maze["obstacles"]}
    first: dict[Cell, str | None] = {here: None}
    queue = deque([here])
    while queue:
        cell = queue.popleft()
        if list(cell) == maze["coin"]:
            return first[cell]
        for word, (down, right) in MOVES.items():
            near = (cell[0] + down, cell[1] + right)
            is_on_board = 0 <= near[0] < maze["height"] and 0 <= near[1] < maze["width"]
            if is_on_board and near not in walls and near not in first:
                first[near] = first[cell] or word
                queue.append(near)
    return None


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("-i", dest="metadata", type=Path, required=True)
    parser.add_argument("-o", dest="actions", type=Path, required=True)
    args = parser.parse_args()
    acted_at: Cell | None = None
    while True:
        time.sleep(0.001)
        try:
            maze = json.loads(args.metadata.read_text(encoding="utf-8"))
        except json.JSONDecodeError:
            continue  # An updater of your own may be half way through writing.
        here = (maze["bot"][0], maze["bot"][1])
        if here == acted_at:
            continue
        word = first_move(maze, here)
        if word:
            with args.actions.open("a") as actions:
                print(word, file=actions)
            acted_at = here


if __name__ == "__main__":
    main()
