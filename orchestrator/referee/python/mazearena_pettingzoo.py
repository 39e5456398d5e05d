"""Makes an environment of PettingZoo (https://pettingzoo.farama.org) into a `Game` class.

Once released, this adapter is frozen like a game's rules. Old logs must verify, so no change may alter a view, an
action, a score, a picture or what is drawn from `rng`.
"""

from __future__ import annotations

import difflib
import functools
import importlib
import inspect
import os
import random
import warnings
from pathlib import Path
from typing import Any

MAX_SEATS = 16
SEAT_PARAMETERS = ("players", "num_players")
DISPLAY_PREFIXES = ("render_", "screen_")
# PettingZoo does not say which environments have secrets, so all but these are taken to.
WITHOUT_SECRETS = ("chess", "connect_four", "go", "tictactoe")
# The packages whose names are not those of their modules.
PACKAGES = {"pygame": "pygame-ce", "pyspiel": "open_spiel", "Box2D": "box2d"}
REFEREES_RULES = (
    "steps duration move_time start_time bank max_missed clock host_wait extra_actions order sandbox memory processes "
    "disk readable python game_time"
).split()


def missing_package(name: str, error: ImportError) -> ImportError:
    # Some environments raise an error of their own from the one that names the module.
    module = error.name or getattr(error.__context__, "name", None) or "pettingzoo[all]"
    module = module.partition(".")[0]
    return ImportError(
        f"pettingzoo:{name} needs the package `{PACKAGES.get(module, module)}`; "
        "install it, and name that Python with the `python` rule."
    )


def import_environment(name: str) -> Any:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    root = Path(importlib.import_module("pettingzoo").__path__[0])
    known = sorted(f"{path.parent.name}.{path.stem}" for path in root.glob("*/*_v[0-9]*.py"))
    if name not in known:
        near = [other for other in known if name and name in other] or difflib.get_close_matches(name, known)
        advice = f"did you mean {' or '.join(near[:3])}?" if near else "a name is like classic.connect_four_v3."
        raise ValueError(f"PettingZoo has no environment called `{name}`; {advice}")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        return importlib.import_module(f"pettingzoo.{name}")


def parameters_of(module: Any) -> dict[str, Any]:
    """The environment's arguments that a rule can hold, with their defaults."""
    defaults = {}
    for key, parameter in inspect.signature(module.raw_env).parameters.items():
        is_plain = parameter.default is None or isinstance(parameter.default, (bool, int, float, str))
        if is_plain and not key.startswith(DISPLAY_PREFIXES):
            defaults[key] = parameter.default
    return defaults


def rule_name(parameter: str) -> str:
    return f"game_{parameter}" if parameter in REFEREES_RULES else parameter


def begin(module: Any, arguments: dict[str, Any], seed: int) -> Any:
    """A fresh environment, ready for its first action."""
    # An environment may draw from the global generators as well as from its own.
    random.seed(seed)
    importlib.import_module("numpy").random.seed(seed)
    if "ansi" in getattr(module.raw_env, "metadata", {}).get("render_modes", []):
        arguments = {**arguments, "render_mode": "ansi"}
    env = module.env(**arguments)
    env.reset(seed=seed)
    return env


def can_seat(module: Any, parameter: str, seats: int) -> bool:
    try:
        env = begin(module, {parameter: seats}, 0)
    except Exception:  # Each environment refuses in a way of its own.
        return False
    return len(env.possible_agents) == seats


def seat_counts(module: Any, parameter: str | None, default: int) -> range:
    """The unbroken run of counts that load, around the environment's own."""
    fewest = default
    most = default
    if parameter:
        while fewest > 2 and can_seat(module, parameter, fewest - 1):
            fewest -= 1
        while most < MAX_SEATS and can_seat(module, parameter, most + 1):
            most += 1
    return range(fewest, most + 1)


def check_supported(name: str, env: Any) -> None:
    discrete = importlib.import_module("gymnasium.spaces").Discrete
    for agent in env.possible_agents:
        space = env.action_space(agent)
        if not isinstance(space, discrete):
            raise ValueError(
                f"{name} has continuous or compound actions ({type(space).__name__}); "
                "choose an environment whose actions are Discrete."
            )
    if len(env.possible_agents) > MAX_SEATS:
        raise ValueError(f"{name} has {len(env.possible_agents)} agents; choose one with at most {MAX_SEATS}.")


def to_plain(value: Any) -> Any:
    """An observation as JSON's types, with 0 and 1 in place of an array's booleans."""
    if isinstance(value, dict):
        return {str(key): to_plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [to_plain(item) for item in value]
    if not hasattr(value, "dtype"):
        return value
    if value.dtype == bool:
        return value.astype(int).tolist()
    return value.tolist()


def grid(rows: Any) -> str:
    """A board whose cells are 1 for seat 0, -1 for seat 1 and otherwise 0."""
    marks = {1: "X", -1: "O", 0: "."}
    return "\n".join(" ".join(marks[cell] for cell in row) for row in rows.tolist())


def board_of(env: Any, family: str) -> str:
    """The whole state as text, or nothing for an environment that only draws pixels."""
    inner = env.unwrapped
    if getattr(inner, "render_mode", None) == "ansi":
        return str(env.render())
    if family in ("connect_four", "tictactoe"):
        planes = env.observe(env.possible_agents[0])["observation"].astype(int)
        return grid(planes[:, :, 0] - planes[:, :, 1])
    if family == "go":
        # Its observation's planes swap with each move.
        return grid(inner._go.board)
    if family == "hanabi":
        return str(inner.hanabi_env.game_state)
    if "holdem" in family:
        table = inner.env.get_perfect_information()
        keys = ("hand_cards", "public_card", "chips")
        return "\n".join(f"{key.replace('_', ' ')}: {table[key] or 'none'}" for key in keys)
    return ""


def describe(name: str, env: Any, is_hidden: bool) -> str:
    lines = [
        f"PettingZoo's `{name}`. Its page at https://pettingzoo.farama.org explains the observation and the actions.",
        "",
        "A bot's view holds:",
        f"- `agent`: PettingZoo's name for the seat, such as {env.possible_agents[0]}",
        "- `observation`: the agent's observation, with arrays as nested lists",
    ]
    if not is_hidden:
        lines.append("- `board`: the board as text")
    lines += ["", "It answers with one of the step's `actions`, each a number. Its score is the sum of its rewards."]
    return "\n".join(lines)


class PettingZooGame:
    """What all of PettingZoo's environments share. `adapt` makes a subclass with one environment's facts."""

    hidden: bool
    module: Any
    family: str
    seat_parameter: str | None
    default_parameters: dict[str, Any]

    def __init__(self, seats: int, rules: dict[str, Any], rng: random.Random) -> None:
        arguments = {key: rules[rule_name(key)] for key in self.default_parameters}
        if self.seat_parameter:
            arguments[self.seat_parameter] = seats
        self.env = begin(self.module, arguments, rng.randrange(1, 2**30))
        check_supported(self.family, self.env)
        self.agents = list(self.env.possible_agents)
        if len(self.agents) != seats:
            raise ValueError(f"These rules make {len(self.agents)} agents for {seats} seats; keep their number.")
        self.totals = [0.0] * seats
        self.last_actions: dict[int, str] = {}
        self.board = ""
        self.observation: Any = None
        self.mask: Any = None
        self.advance()

    def advance(self) -> None:
        """Steps past the agents that are done, and observes for the next one."""
        env = self.env
        # Once the last agent has left, there is nothing to draw from.
        self.board = board_of(env, self.family).rstrip()
        while env.agents and (env.terminations[env.agent_selection] or env.truncations[env.agent_selection]):
            env.step(None)
        if not env.agents:
            return
        self.observation = env.observe(env.agent_selection)
        self.mask = env.infos[env.agent_selection].get("action_mask")
        if isinstance(self.observation, dict) and "action_mask" in self.observation:
            self.mask = self.observation["action_mask"]
            rest = {key: value for key, value in self.observation.items() if key != "action_mask"}
            self.observation = rest["observation"] if list(rest) == ["observation"] else rest

    def to_move(self) -> list[int]:
        return [self.agents.index(self.env.agent_selection)] if self.env.agents else []

    def view(self, seat: int) -> Any:
        view = {"agent": str(self.agents[seat]), "observation": to_plain(self.observation)}
        if not self.hidden:
            view["board"] = self.board
        return view

    def actions(self, seat: int) -> list[str]:
        space = self.env.action_space(self.agents[seat])
        mask = [1] * int(space.n) if self.mask is None else to_plain(self.mask)
        return [str(number) for number, is_legal in enumerate(mask, int(space.start)) if is_legal]

    def play(self, actions: dict[int, str]) -> None:
        self.env.step(int(actions[self.to_move()[0]]))
        for agent, reward in self.env.rewards.items():
            self.totals[self.agents.index(agent)] += float(reward)
        self.last_actions.update(actions)
        self.advance()

    def scores(self) -> list[float]:
        return self.totals

    def draw(self) -> str:
        moves = [
            f"Seat {seat} last played {self.last_actions.get(seat, 'nothing')}" for seat in range(len(self.agents))
        ]
        return "\n".join([self.board, "", *moves]).lstrip("\n")


@functools.cache
def adapt(name: str) -> type[PettingZooGame]:
    """The class for the module `pettingzoo.NAME`."""
    try:
        environment = import_environment(name)
        env = begin(environment, {}, 0)
    except ImportError as error:
        raise missing_package(name, error) from None
    check_supported(name, env)
    parameters = parameters_of(environment)
    players = next((key for key in SEAT_PARAMETERS if key in parameters), None)
    defaults = {key: default for key, default in parameters.items() if key != players}

    class Game(PettingZooGame):
        module = environment
        family = name.rpartition(".")[2].rpartition("_v")[0]
        seats = seat_counts(environment, players, len(env.possible_agents))
        rules = {rule_name(key): default for key, default in defaults.items()}
        hidden = family not in WITHOUT_SECRETS
        __doc__ = describe(name, env, hidden)
        seat_parameter = players
        default_parameters = defaults

    return Game
