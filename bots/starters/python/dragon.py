"""A hero that keeps away from where the dragon is. A better one would think about where it will be."""

from typing import Any

from grid import Cell, cell, exits, free_cells, towards
from stdio_transport import run

# Where the hero and the dragon were in each step so far.
history: set[tuple[Cell, Cell]] = set()


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with up, down, left, right or impossible."""
    floor = free_cells(setup)
    hero = cell(view["hero"])
    dragon = cell(view["dragon"])
    # The same places lead to the same moves, so the chase would go round for ever.
    if (hero, dragon) in history:
        return "impossible"
    history.add((hero, dragon))

    within_reach = {dragon, *exits(floor, dragon).values()}
    safe = floor - within_reach
    safe.add(hero)
    move = towards(safe, hero, cell(setup["exit"]))
    if move:
        return move
    # The hero may not wait, so with no way to the exit, any safe move will do.
    safe_moves = list(exits(safe, hero))
    return safe_moves[0] if safe_moves else "impossible"


if __name__ == "__main__":
    run(choose)
