"""A Brains robot that stands its ground. A better one would also run, and mind its fellow robots."""

import json
import math
from typing import Any

from stdio_transport import run


def direction_to(robot: dict[str, Any], other: dict[str, Any]) -> int:
    """In whole degrees: 0 is +y, and 90 is +x."""
    radians = math.atan2(other["x"] - robot["x"], other["y"] - robot["y"])
    return round(math.degrees(radians)) % 360


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with idle, move, turn or attack, as JSON."""
    if view["energy"] < 100:
        return json.dumps({"action": "idle"})
    zombies = [actor for actor in view["visible"] if actor["type"] != "robot" and actor["health"] > 0]
    if not zombies:
        return json.dumps({"action": "turn", "dir": (view["dir"] + 60) % 360})
    wanted = direction_to(view, zombies[0])
    off_by = abs((wanted - view["dir"] + 180) % 360 - 180)
    if off_by < 5:
        return json.dumps({"action": "attack"})
    return json.dumps({"action": "turn", "dir": wanted})


if __name__ == "__main__":
    run(choose)
