"""A castle bot that walks the shortest way to the goal. To debug, print(..., file=sys.stderr)."""

from typing import Any

from grid import cell, free_cells, towards
from stdio_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with up, down, left, right or impossible."""
    floor = free_cells(setup)
    here = cell(view["pos"])
    goal = cell(setup["goal"])
    return towards(floor, here, goal) or "impossible"


if __name__ == "__main__":
    run(choose)
