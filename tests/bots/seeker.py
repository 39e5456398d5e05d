"""A short file bot in the style of the course's battle. Tests rewrite its three marked lines."""

import json
import time
from collections import deque

MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}


def first_move(view, start):
    walls = {tuple(wall) for wall in view["obstacles"]}
    firsts = {tuple(start): None}
    queue = deque(firsts)
    while queue:
        cell = queue.popleft()
        for word, (down, right) in MOVES.items():
            near = (cell[0] + down, cell[1] + right)
            is_inside = 0 <= near[0] < view["height"] and 0 <= near[1] < view["width"]
            if is_inside and near not in walls and near not in firsts:
                firsts[near] = firsts[cell] or word
                queue.append(near)
    return firsts[tuple(view["coin"])]


source = "maze_metadata.json"  # SOURCE
while True:
    time.sleep(0.001)
    with open(source) as file:
        view = json.load(file)
    me = view["bots"][0]  # WHO
    if me["status"] == "move":
        target = "action.txt"  # TARGET
        with open(target, "a") as file:
            print(first_move(view, me["pos"]), file=file)
        me["status"] = "stop"
        with open(source, "w") as file:
            json.dump(view, file)
