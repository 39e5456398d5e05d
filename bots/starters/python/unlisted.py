"""A bot that has yet to learn its game's actions. To debug, print(..., file=sys.stderr)."""

from typing import Any

from stdio_transport import run


def choose(setup: dict[str, Any], step: dict[str, Any], you: int) -> str:
    """Answer with a legal action. This game does not list them, so read its rules.

    step["view"] is all that this bot can see, and `you` is its seat. setup has the seats and the rules.
    """
    return "pass"


if __name__ == "__main__":
    run(choose)
