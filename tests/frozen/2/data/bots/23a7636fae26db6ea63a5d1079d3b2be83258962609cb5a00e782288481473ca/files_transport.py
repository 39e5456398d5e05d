"""Talks to the referee through two files: python3 bot.py -i METADATA -o ACTIONS"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def run(choose: Callable[[Any, Any, int], str]) -> None:
    metadata = Path(sys.argv[2])
    actions = Path(sys.argv[4])
    answered_step = None
    while True:
        maze = json.loads(metadata.read_text(encoding="utf-8"))
        if maze["step"] != answered_step:
            answered_step = maze["step"]
            with actions.open("a") as file:
                # A file bot is always the first of `bots`.
                print(choose(maze, maze, 0), file=file)
        # Sleeping is on the clock, so keep it short.
        time.sleep(0.001)
