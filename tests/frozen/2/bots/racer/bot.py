"""A bot that plays any legal action. To debug, print(..., file=sys.stderr)."""

import random
from typing import Any

from stdio_transport import run


def choose(setup: dict[str, Any], step: dict[str, Any], you: int) -> str:
    """Answer with one of step["actions"].

    step["view"] is all that this bot can see, and `you` is its seat. setup has the seats and the rules.
    """
    actions: list[str] = step["actions"]
    return random.choice(actions)


if __name__ == "__main__":
    run(choose)
