"""A bot that computes for 3 ms in each step and then waits: equal_work.py stdio|files"""

import json
import sys
import time
from pathlib import Path

WORK_SECONDS = 0.003


def work() -> None:
    end = time.process_time() + WORK_SECONDS
    while time.process_time() < end:
        pass


def play_over_stdio() -> None:
    sys.stdin.readline()
    print("ready", flush=True)
    for line in sys.stdin:
        if json.loads(line)["type"] == "step":
            work()
            print("wait", flush=True)


def play_over_files() -> None:
    answered_step = None
    while True:
        step = json.loads(Path("maze_metadata.json").read_text())["step"]
        if step != answered_step:
            answered_step = step
            work()
            with Path("action.txt").open("a") as actions:
                actions.write("wait\n")


if sys.argv[1] == "stdio":
    play_over_stdio()
else:
    play_over_files()
