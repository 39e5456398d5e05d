"""A shortest-path bot that makes one of the mistakes that students make: faulty.py MISTAKE [METADATA ACTIONS]

With the two paths it is a file bot, and without them a stdio bot.
"""

import json
import sys
import time
from collections import deque
from pathlib import Path

MISTAKE = sys.argv[1]
MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}


def route(setup, here, coin):
    height, width, walls = setup["height"], setup["width"], {tuple(wall) for wall in setup["obstacles"]}
    if MISTAKE in ("x-and-y", "walls-turned"):
        walls = {wall[::-1] for wall in walls}
    if MISTAKE == "x-and-y":
        here, coin, height, width = here[::-1], coin[::-1], width, height
    if MISTAKE.startswith("width-and-height"):
        height, width = width, height
    if MISTAKE == "width-and-height-crash":
        [[0] * width for _ in range(height)][coin[0]][coin[1]] = 1
    if MISTAKE == "blind":
        walls = set()
    paths, queue = {tuple(here): []}, deque([tuple(here)])
    while queue:
        cell = queue.popleft()
        for word, (down, right) in MOVES.items():
            near = (cell[0] + down, cell[1] + right)
            if 0 <= near[0] < height and 0 <= near[1] < width and near not in walls and near not in paths:
                paths[near] = [*paths[cell], word]
                queue.append(near)
    return paths.get(tuple(coin), ["wait"])


def answer(setup, here, coin, step):
    path = route(setup, here, coin)
    if MISTAKE == "crash" and step == 3:
        return path[99]
    # One slow move is enough, and only one trial gives it the second seat.
    if MISTAKE == "near-limit" and step == 2 and start["you"] == 1:
        while time.process_time() < began + 0.7:
            pass
    if MISTAKE == "too-slow" and step > 1:
        time.sleep(1.2)
    if MISTAKE == "letters":
        return path[0][0].upper()
    return "\n".join(path) if MISTAKE == "whole-path" else path[0]


if MISTAKE == "no-module":
    __import__("not_installed_anywhere")
if MISTAKE == "slow-start":
    time.sleep(2.5)

if len(sys.argv) == 2 and MISTAKE != "mute":
    start = json.loads(input())
    print("ready", flush=MISTAKE != "no-flush")
    for message in map(json.loads, sys.stdin):
        if message["type"] == "step":
            began = time.process_time()
            view = message["view"]
            here = view["bots"][0 if MISTAKE == "slot" else start["you"]]["pos"]
            if MISTAKE == "second-slot":
                here = view["bots"][1]["pos"]
            if MISTAKE == "name":
                here = {bot["name"]: bot for bot in view["bots"]}["top"]["pos"]
            if MISTAKE == "needs-rival":
                view["bots"][1 - start["you"]]["pos"]
            if MISTAKE == "debug":
                print("I am at", here, flush=True)
            print(answer(start["setup"], here, view["coin"], message["step"]), flush=MISTAKE != "no-flush")
    sys.exit()

last = None
while True:
    maze = json.loads(Path(sys.argv[2]).read_text())
    here = maze["bots"][1 if MISTAKE == "slot" else 0]["pos"]
    if MISTAKE == "name":
        here = {bot["name"]: bot for bot in maze["bots"]}["top"]["pos"]
    if here != last and MISTAKE != "mute":
        with Path(sys.argv[3]).open("a") as actions:
            print(answer(maze, here, maze["coin"], maze["step"]), file=actions)
    if MISTAKE == "relaunch":
        break
    last = here
    time.sleep(0.1 if MISTAKE in ("polling", "mute") else 0.001)
