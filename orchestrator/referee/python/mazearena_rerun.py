"""Helps `game check` to find where a game does not follow from its seed. No real match uses this."""

from __future__ import annotations

import collections
import datetime
import json
import linecache
import os
import random
import sys
import time
import zlib
from types import FrameType
from typing import Any, Callable

# How many values one call may look at. Past that, only the ends of the game's methods are recorded.
BUDGET = 300_000
MAX_DEPTH = 12
SECONDS_IN_A_YEAR = 365 * 24 * 60 * 60
CHANCE = random.SystemRandom()


def put_clocks_wrong() -> None:
    """Makes every clock jump, so that a game that reads one plays differently even within the same second."""
    offset = 0.0

    def seconds_ahead() -> float:
        nonlocal offset
        offset += CHANCE.uniform(0, 100)
        return offset

    def wrong(clock: Callable[[], Any], unit: int) -> Callable[[], Any]:
        def read() -> Any:
            reading = clock()
            return reading + type(reading)(seconds_ahead() * unit)

        return read

    class WrongDatetime(datetime.datetime):
        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> WrongDatetime:
            return cls.fromtimestamp(time.time(), tz)

    offset = CHANCE.uniform(0, SECONDS_IN_A_YEAR)
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        setattr(time, name, wrong(getattr(time, name), 1))
        setattr(time, f"{name}_ns", wrong(getattr(time, f"{name}_ns"), 10**9))
    vars(datetime)["datetime"] = WrongDatetime


class Tracer:
    """Adds a `trace` to each answer: for each line of the game that ran, its place and a digest of what it left.

    Where two runs' traces first differ, that line has brought in something from outside the seed.
    """

    def __init__(self, file_name: str, folder: str, answer: Callable[[Any], str]) -> None:
        self.file_name = file_name
        self.folder = folder + os.sep
        self.untraced_answer = answer
        self.trace: list[tuple[str, int]] = []
        self.values_left = 0

    def answer(self, call: Any) -> str:
        self.trace = []
        self.values_left = BUDGET
        sys.settrace(self.on_call)
        try:
            answer = self.untraced_answer(call)
        finally:
            sys.settrace(None)
        return f'{answer[:-1]},"trace":{json.dumps(self.trace)}}}'

    def is_games(self, frame: FrameType | None) -> bool:
        path = frame.f_code.co_filename if frame else ""
        return path == self.file_name or path.startswith(self.folder)

    def place(self, frame: FrameType, line: int) -> str:
        path = frame.f_code.co_filename
        return f"{path.removeprefix(self.folder)}, line {line}: {linecache.getline(path, line).strip()}"

    def on_call(self, frame: FrameType, _event: str, _value: Any) -> Any:
        if not self.is_games(frame):
            return None
        caller = frame.f_back if self.is_games(frame.f_back) else None
        last_place = self.place(caller, caller.f_lineno) if caller else self.place(frame, frame.f_lineno)

        def on_event(frame: FrameType, event: str, value: Any) -> Any:
            nonlocal last_place
            is_end_of_method = event == "return" and caller is None
            if self.values_left > 0 or is_end_of_method:
                variables = {name: value for name, value in frame.f_locals.items() if not name.startswith("__")}
                state = self.text_of([frame.f_lineno, variables, value if event == "return" else None], 0)
                self.trace.append((last_place, zlib.crc32(state.encode(errors="replace"))))
                last_place = self.place(frame, frame.f_lineno)
            return on_event

        return on_event

    def text_of(self, value: Any, depth: int) -> str:
        """The same for equal values, wherever they are in memory and whatever the order of their sets."""
        self.values_left -= 1
        if value is None or isinstance(value, (str, bytes, int, float, datetime.date)):
            return repr(value)
        if depth > MAX_DEPTH or self.values_left < -BUDGET:
            return ""
        if isinstance(value, random.Random):
            return str(hash(value.getstate()[1]))
        if isinstance(value, (set, frozenset)):
            return str(sorted(self.text_of(item, depth + 1) for item in value))
        if isinstance(value, dict):
            return self.text_of(list(value.items()), depth)
        if isinstance(value, (list, tuple, collections.deque)):
            return f"[{','.join(self.text_of(item, depth + 1) for item in value)}]"
        if isinstance(value, type) and value.__module__ == "game":
            return self.text_of(dict(vars(value)), depth + 1)
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.text_of(value.tolist(), depth)
        if self.is_games_object(value):
            return self.text_of(getattr(value, "__dict__", None), depth + 1)
        return type(value).__name__

    def is_games_object(self, value: Any) -> bool:
        module = sys.modules.get(type(value).__module__)
        return str(getattr(module, "__file__", "")).startswith(self.folder)
