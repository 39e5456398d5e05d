"""A Brains robot that stands its ground. A better one would also run, and mind its fellow robots."""

import json
import math
from typing import Any

from stdio_transport import run


def choose(setup: dict[str, Any], view: dict[str, Any], you: int) -> str:
    """Answer one step with idle, move, turn or attack, as JSON."""
    zombies = [actor for actor in view["visible"] if actor["type"] != "robot" and actor["health"] > 0]
    if view["energy"] < 100:
        return json.dumps({"action": "idle"})
    if not zombies:
        return json.dumps({"action": "turn", "dir": (view["dir"] + 60) % 360})
    # 0 degrees is +y, and 90 is +x.
    bearing = round(math.degrees(math.atan2(zombies[0]["x"] - view["x"], zombies[0]["y"] - view["y"]))) % 360
    is_aimed = abs((bearing - view["dir"] + 180) % 360 - 180) < 5
    return json.dumps({"action": "attack"} if is_aimed else {"action": "turn", "dir": bearing})


if __name__ == "__main__":
    run(choose)
