"""Places a turret on each cell, in order, that no turret can see. A better bot would try other orders."""

import json
from typing import Any

from grid import Cell, cell, free_cells
from stdio_transport import run

DIRECTIONS = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]


def seen_from(floor: set[Cell], turret: Cell) -> set[Cell]:
    """The cells that a turret sees, its own included."""
    seen = {turret}
    for down, right in DIRECTIONS:
        row, column = turret
        while (row + down, column + right) in floor:
            row += down
            column += right
            seen.add((row, column))
    return seen


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer with a JSON list of every turret's position."""
    floor = free_cells(setup) - {cell(setup["goal"])}
    own_turrets = [cell(position) for position in view["turrets"]]
    unseen = set(floor)
    turrets = []
    for candidate in own_turrets + sorted(floor):
        if candidate in unseen:
            turrets.append(candidate)
            unseen -= seen_from(floor, candidate)
    # k is how many turrets are asked for, or None for the most.
    return json.dumps(turrets[: setup["k"]])


if __name__ == "__main__":
    run(choose)
