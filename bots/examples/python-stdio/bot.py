"""A stdio bot: it reads one JSON message a line, and prints one answer a line.

It walks the shortest way to the coin. Print anything else to stderr, since stdout is for answers.
"""

import json
import sys
from collections import deque

Cell = tuple[int, int]

MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}


def distances_to(coin: Cell, floor: set[Cell]) -> dict[Cell, int]:
    distances = {coin: 0}
    queue = deque([coin])
    while queue:
        row, column = queue.popleft()
        for down, right in MOVES.values():
            near = (row + down, column + right)
            if near in floor and near not in distances:
                distances[near] = distances[row, column] + 1
                queue.append(near)
    return distances


def move_nearer(here: Cell, distances: dict[Cell, int]) -> str:
    row, column = here
    for word, (down, right) in MOVES.items():
        if distances.get((row + down, column + right)) == distances[here] - 1:
            return word
    return "wait"


def main() -> None:
    start = json.loads(sys.stdin.readline())
    setup = start["setup"]
    floor = {(row, column) for row in range(setup["height"]) for column in range(setup["width"])}
    floor -= {(row, column) for row, column in setup["obstacles"]}
    print("ready", flush=True)

    distances: dict[Cell, int] = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] != "step":
            continue
        view = message["view"]
        coin = (view["coin"][0], view["coin"][1])
        has_coin_moved = distances.get(coin) != 0
        if has_coin_moved:
            distances = distances_to(coin, floor)
        row, column = view["bots"][start["you"]]["pos"]
        print(move_nearer((row, column), distances), flush=True)


if __name__ == "__main__":
    main()
