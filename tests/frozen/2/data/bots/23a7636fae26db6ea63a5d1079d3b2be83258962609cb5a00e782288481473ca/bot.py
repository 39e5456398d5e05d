"""A maze bot that walks the shortest way to the coin. To debug, print(..., file=sys.stderr)."""

from typing import Any

from grid import cell, free_cells, towards
from files_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with up, down, left, right or wait.

    setup has width, height and obstacles. view has coin and bots, and this bot is bots[you].
    """
    floor = free_cells(setup)
    here = cell(view["bots"][you]["pos"])
    coin = cell(view["coin"])
    return towards(floor, here, coin) or "wait"


if __name__ == "__main__":
    run(choose)
