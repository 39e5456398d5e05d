"""A castle bot that walks the shortest way to the goal. To debug, print(..., file=sys.stderr)."""

from typing import Any

from grid import cell, free_cells, towards
from stdio_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with up, down, left, right or impossible."""
    return towards(free_cells(setup), cell(view["pos"]), cell(setup["goal"])) or "impossible"


if __name__ == "__main__":
    run(choose)
