"""Plays every registered OpenSpiel game between random bots, and verifies each log.

    python3 benches/openspiel_sweep.py target/release/mazearena .tools/bin/python

It prints the reason for each game that does not play to its own end and verify, and then the count of those that do.
The exit status is 1 if they are fewer than the target.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

TARGET = 105
TIMEOUT_SECONDS = 300
# Prints each game's number of players. The adapter explains why a game does not load, so any number does for that.
LIST_GAMES = """
import json, pyspiel
print(json.dumps({
    game.short_name: pyspiel.load_game(game.short_name).num_players() if game.default_loadable else 2
    for game in pyspiel.registered_games()
}))
"""


class Shortfall(Exception):
    """Why a game does not count."""


def seats_by_game(python: str) -> dict[str, int]:
    listing = subprocess.run([python, "-c", LIST_GAMES], capture_output=True, text=True)
    if listing.returncode != 0:
        sys.exit(f"{python} can't list OpenSpiel's games:\n{listing.stderr}")
    seats: dict[str, int] = json.loads(listing.stdout)
    return seats


def run(command: list[str]) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise Shortfall(f"`{command[1]}` took over {TIMEOUT_SECONDS} seconds") from None
    if done.returncode != 0:
        lines = [line.strip() for line in (done.stderr or done.stdout).splitlines()]
        causes = [line for line in lines if "Error: " in line] or [line for line in lines if line.startswith("error")]
        cause = causes[-1] if causes else " ".join(lines)
        raise Shortfall(f"`{command[1]}` failed: {cause}")
    return done.stdout


def play_and_verify(binary: str, python: str, name: str, seats: int, seed: int) -> None:
    game = ["--game", f"openspiel:{name}", "--set", f"python={python}"]
    bots = ["house:random"] * seats
    with tempfile.TemporaryDirectory() as folder:
        log = str(Path(folder, "log.jsonl.zst"))
        result = json.loads(run([binary, "match", *bots, *game, "--seed", str(seed), "--log", log, "--json"]))
        if result["ending"] != "game-over":
            raise Shortfall(f"its ending was `{result['ending']}`, after {result['steps']} steps")
        run([binary, "replay", log, "--verify", *game])


def main() -> None:
    parser = argparse.ArgumentParser(description="Play and verify every registered OpenSpiel game.")
    parser.add_argument("binary", help="the mazearena program")
    parser.add_argument("python", help="a Python that has open_spiel, or its venv")
    parser.add_argument("--seed", type=int, default=1, help="the seed of every match (default: 1)")
    arguments = parser.parse_args()
    python = arguments.python
    if Path(python).is_dir():
        python = str(Path(python, "bin", "python"))

    games = seats_by_game(python)
    passed = 0
    for name, seats in sorted(games.items()):
        try:
            play_and_verify(arguments.binary, python, name, seats, arguments.seed)
        except Shortfall as shortfall:
            print(f"{name}: {shortfall}", flush=True)
        else:
            passed += 1
    print(f"{passed} of {len(games)} games played to their own end and verified. The target is {TARGET}.")
    sys.exit(0 if passed >= TARGET else 1)


if __name__ == "__main__":
    main()
