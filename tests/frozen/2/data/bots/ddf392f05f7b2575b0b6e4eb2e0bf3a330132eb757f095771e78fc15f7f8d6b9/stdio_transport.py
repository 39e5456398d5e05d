"""Talks to the referee on stdin and stdout: one JSON message a line in, and one answer a line out."""

import io
import json
import sys
from collections.abc import Callable
from typing import Any


def run(choose: Callable[[Any, Any, int], str]) -> None:
    # Only answers may go to stdout, so from here on a plain print() goes to stderr.
    answers = sys.stdout
    # With no buffer, even half a line is kept if the bot is killed.
    unbuffered = io.FileIO(sys.stderr.fileno(), "w", closefd=False)
    sys.stdout = sys.stderr = io.TextIOWrapper(unbuffered, "utf-8", "replace", write_through=True)
    start = json.loads(sys.stdin.readline())
    # Without the flush, an answer would wait in a buffer.
    print("ready", file=answers, flush=True)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "step":
            action = choose(start["setup"], message["view"], start["you"])
            print(action, file=answers, flush=True)
