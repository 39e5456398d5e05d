#!/usr/bin/env python3
"""A shortest-path file bot that can take on each habit listed in docs/file-bots.md.

python3 course_bot.py -i maze_metadata.json -o action.txt --habit prepend

Like the bots it stands for, it dies on a half-written metadata file.
"""

import argparse
import json
import time
from collections import deque
from pathlib import Path
from typing import Any

Cell = tuple[int, int]
View = dict[str, Any]

MOVES = {"up": (-1, 0), "left": (0, -1), "down": (1, 0), "right": (0, 1)}
LEGAL_HABITS = ["append", "overwrite", "keep-open", "history", "prepend", "windows", "five-keys", "handshake", "passes"]
RULE_BREAKING_HABITS = ["whole-path", "double", "cheat"]


def route(view: View, start: Cell) -> list[str]:
    """The shortest way to the coin: around rivals where there is one, else through them."""
    walls = {(row, column) for row, column in view["obstacles"]}
    rivals = {(bot["pos"][0], bot["pos"][1]) for bot in view.get("bots", []) if bot["status"] != "eliminated"}
    return search(view, start, walls | rivals) or search(view, start, walls)


def search(view: View, start: Cell, closed: set[Cell]) -> list[str]:
    paths: dict[Cell, list[str]] = {start: []}
    queue = deque([start])
    while queue:
        cell = queue.popleft()
        if list(cell) == view["coin"]:
            return paths[cell]
        for word, (down, right) in MOVES.items():
            near = (cell[0] + down, cell[1] + right)
            inside = 0 <= near[0] < view["height"] and 0 <= near[1] < view["width"]
            if inside and near not in closed and near not in paths:
                paths[near] = [*paths[cell], word]
                queue.append(near)
    return []


def append(path: Path, text: str) -> None:
    with path.open("a", newline="") as file:
        file.write(text)


def follow_position(metadata: Path, actions: Path, habit: str) -> None:
    """Act once each time the bot's own position changes."""
    held = actions.open("w") if habit == "keep-open" else None
    history: list[str] = []
    last: Cell | None = None
    while True:
        time.sleep(0.001)
        view = json.loads(metadata.read_text())
        if habit == "five-keys":
            _width, _height, _obstacles, _bot, _coin = view.values()
        here = (view["bot"][0], view["bot"][1])
        if here == last:
            continue
        path = route(view, here)
        if not path:
            continue
        last = here
        word = path[0]
        history.append(word)
        if held:
            print(word, file=held, flush=True)
        elif habit == "overwrite":
            actions.write_text(word)
        elif habit == "history":
            actions.write_text("\n".join(history))
        elif habit == "prepend":
            actions.write_text(f"{word}\n" + (actions.read_text() if actions.exists() else ""))
        elif habit == "windows":
            append(actions, f"  {word.upper()} \r\n\r\n")
        elif habit == "double":
            append(actions, f"{word}\n{word}\n")
        else:
            append(actions, f"{word}\n")


def follow_status(metadata: Path, habit: str) -> None:
    """Act while the status is "move", then rewrite the metadata in place to say "stop"."""
    turns = 0
    while True:
        time.sleep(0.001)
        view = json.loads(metadata.read_text())
        me, _rival = view["bots"][:2]
        if me["status"] != "move" or not view["screen"]:
            continue
        turns += 1
        path = route(view, (me["pos"][0], me["pos"][1]))
        if path and not (habit == "passes" and turns % 4 == 0):
            append(Path(f"{me['name']}.txt"), f"{path[0]} 0.01\n")
        time.sleep(0.005)
        me["status"] = "stop"
        if habit == "cheat":
            me["score"] = 999
            me["pos"] = view["coin"]
            view["obstacles"] = []
        metadata.write_text(json.dumps(view))


def write_whole_path(metadata: Path, actions: Path) -> None:
    view = json.loads(metadata.read_text())
    actions.write_text("")
    for word in route(view, (view["bot"][0], view["bot"][1])):
        append(actions, f"{word}\n")
        time.sleep(0.001)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-i", dest="metadata", type=Path, required=True)
    parser.add_argument("-o", dest="actions", type=Path, required=True)
    parser.add_argument("--habit", choices=LEGAL_HABITS + RULE_BREAKING_HABITS, default="append")
    args = parser.parse_args()
    if args.habit == "whole-path":
        write_whole_path(args.metadata, args.actions)
    elif args.habit in ("handshake", "passes", "cheat"):
        follow_status(args.metadata, args.habit)
    else:
        follow_position(args.metadata, args.actions, args.habit)


if __name__ == "__main__":
    main()
