"""Places a turret on each cell, in order, that no turret can see. A better bot would try other orders."""

import json
from typing import Any

from grid import cell, free_cells
from stdio_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer with a JSON list of every turret's position."""
    floor = free_cells(setup) - {cell(setup["goal"])}
    unseen, turrets = set(floor), []
    for row, column in [*map(cell, view["turrets"]), *sorted(floor)]:
        if (row, column) not in unseen:
            continue
        turrets.append([row, column])
        unseen.remove((row, column))
        for down, right in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)]:
            seen = (row + down, column + right)
            while seen in floor:
                unseen.discard(seen)
                seen = (seen[0] + down, seen[1] + right)
    return json.dumps(turrets[: setup["k"]])


if __name__ == "__main__":
    run(choose)
