"""Finding the way on a board. A cell is (row, column), counted from the top left."""

from __future__ import annotations

from collections import deque
from typing import Any

Cell = tuple[int, int]

MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}


def cell(position: list[int]) -> Cell:
    return position[0], position[1]


def free_cells(setup: dict[str, Any]) -> set[Cell]:
    board = {(row, column) for row in range(setup["height"]) for column in range(setup["width"])}
    return board - {cell(wall) for wall in setup["obstacles"]}


def exits(floor: set[Cell], here: Cell) -> dict[str, Cell]:
    """Each move that does not hit a wall, and where it leads."""
    row, column = here
    found = {}
    for word, (down, right) in MOVES.items():
        near = (row + down, column + right)
        if near in floor:
            found[word] = near
    return found


def distances(floor: set[Cell], start: Cell) -> dict[Cell, int]:
    """How many moves each cell is from `start`, by breadth-first search."""
    found = {start: 0}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for near in exits(floor, here).values():
            if near not in found:
                found[near] = found[here] + 1
                queue.append(near)
    return found


def towards(floor: set[Cell], here: Cell, goal: Cell) -> str | None:
    """The first move of a shortest way, if there is one. Ties go in the order of MOVES."""
    if goal not in floor:
        return None
    to_goal = distances(floor, goal)
    if here not in to_goal:
        return None
    for word, near in exits(floor, here).items():
        if to_goal.get(near) == to_goal[here] - 1:
            return word
    return None
