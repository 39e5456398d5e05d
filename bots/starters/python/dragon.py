"""A hero that keeps away from where the dragon is. A better one would think about where it will be."""

from typing import Any

from grid import cell, exits, free_cells, towards
from stdio_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with up, down, left, right or impossible."""
    floor, hero, dragon = free_cells(setup), cell(view["hero"]), cell(view["dragon"])
    safe = (floor - {dragon, *exits(floor, dragon).values()}) | {hero}
    # The hero may not wait, so with no way to the exit, any safe move will do.
    return towards(safe, hero, cell(setup["exit"])) or next(iter(exits(safe, hero)), "impossible")


if __name__ == "__main__":
    run(choose)
