"""Makes a game of OpenSpiel (https://github.com/google-deepmind/open_spiel) into a `Game` class.

Once released, this adapter is frozen like a game's rules. Old logs must verify, so no change may alter a view, an
action, a score, a picture or what is drawn from `rng`.
"""

from __future__ import annotations

import difflib
import functools
import importlib
import json
import re
from collections import Counter
from random import Random
from typing import Any

MAX_SEATS = 16
LEAST_STEPS = 10_000
# A larger tensor is left out of a view that has a text.
SMALL_TENSOR = 1000
SEED_PARAMETERS = ("rng_seed", "seed")
# The match sets `players`. The other two go with a list that has an entry for each player, so only a name sets them.
SEAT_PARAMETERS = ("players", "num_players", "numPlayers")
# These can give secrets to a game that has none by default, and `hidden` is settled before the rules are.
SECRECY_PARAMETERS = ("imp_info", "fully_obs")
REFEREES_RULES = (
    "steps duration move_time start_time bank max_missed clock host_wait extra_actions order sandbox memory processes "
    "disk readable python game_time"
).split()
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# The ranks with which a position begins in Forsyth-Edwards notation, as chess and its relatives print it.
FEN_RANKS = re.compile(r"[A-Za-z0-9+~]+(/[A-Za-z0-9+~]+){3,}")


@functools.cache
def library() -> Any:
    try:
        return importlib.import_module("pyspiel")
    except ModuleNotFoundError:
        raise ImportError(
            "OpenSpiel's games need the package `open_spiel`; install it, and name that Python with the `python` rule."
        ) from None


@functools.cache
def game_types() -> dict[str, Any]:
    return {game_type.short_name: game_type for game_type in library().registered_games()}


def type_of(name: str) -> Any:
    if name in game_types():
        return game_types()[name]
    known = sorted(game_types())
    near = [other for other in known if name and name in other] or difflib.get_close_matches(name.lower(), known)
    advice = f"did you mean {' or '.join(near[:3])}?" if near else "pyspiel.registered_names() lists its games."
    raise ValueError(f"OpenSpiel has no game called `{name}`; {advice}")


def load(parameters: dict[str, Any]) -> Any:
    """The game with these parameters, among which is its `name`."""
    others = {key: value for key, value in parameters.items() if key != "name"}
    try:
        return library().load_game(parameters["name"], others)
    except (RuntimeError, LookupError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise ValueError(f"OpenSpiel can't load {parameters['name']} with the parameters {others}: {cause}") from None


@functools.lru_cache(maxsize=MAX_SEATS)
def load_cached(parameters_json: str) -> Any:
    return load(json.loads(parameters_json))


def with_seeds(parameters: dict[str, Any], rng: Random) -> dict[str, Any]:
    """Adds a seed for a game that draws its own chance, and for any such game inside it."""
    seeded = dict(parameters)
    for key in sorted(parameters):
        if isinstance(parameters[key], dict):
            seeded[key] = with_seeds(parameters[key], rng)
    for key in SEED_PARAMETERS:
        if key in type_of(parameters["name"]).parameter_specification:
            seeded[key] = rng.randrange(1, 2**30)
    return seeded


def load_for_match(parameters: dict[str, Any], rng: Random) -> Any:
    seeded = with_seeds(parameters, rng)
    if seeded == parameters:
        return load_cached(json.dumps(parameters))
    # Such a game keeps its generator, so it serves one match only.
    return load(seeded)


def can_seat(parameters: dict[str, Any], seats: int) -> bool:
    try:
        game = load({**parameters, "players": seats})
        game.new_initial_state()
    except (RuntimeError, ValueError):
        return False
    return bool(game.num_players() == seats)


def seat_counts(parameters: dict[str, Any], game: Any) -> range:
    """The unbroken run of counts that load, around the game's own."""
    fewest = game.num_players()
    most = game.num_players()
    game_type = type_of(parameters["name"])
    if "players" in game_type.parameter_specification and "players" not in parameters:
        while fewest > max(game_type.min_num_players, 1) and can_seat(parameters, fewest - 1):
            fewest -= 1
        while most < min(game_type.max_num_players, MAX_SEATS) and can_seat(parameters, most + 1):
            most += 1
    return range(fewest, most + 1)


def rule_name(parameter: str) -> str:
    return f"game_{parameter}" if parameter in REFEREES_RULES else parameter


def open_parameters(fixed: dict[str, Any], game: Any) -> dict[str, Any]:
    """The parameters that rules may change, with their defaults."""
    in_force = game.get_parameters()
    defaults = {}
    for key, default in sorted(type_of(fixed["name"]).parameter_specification.items()):
        if key not in (*fixed, *SEED_PARAMETERS, *SEAT_PARAMETERS) and not isinstance(default, dict):
            defaults[key] = in_force.get(key, default)
    return defaults


def as_type_of(default: Any, value: Any, rule: str) -> Any:
    """OpenSpiel tells whole numbers from fractions, and the referee does not."""
    if type(default) is int and value != int(value):
        raise ValueError(f"The rule `{rule}` is {value}, but it must be a whole number.")
    return type(default)(value)


def has_secrets(game: Any) -> bool:
    return bool(game.get_type().information == library().GameType.Information.IMPERFECT_INFORMATION)


def view_keys(game: Any) -> list[str]:
    """Which of OpenSpiel's accounts of a state a bot is shown."""
    game_type = game.get_type()
    keys = []
    if game_type.provides_observation_string:
        keys.append("observation")
    # With no secrets it is only the history, which grows with every step.
    if game_type.provides_information_state_string and (has_secrets(game) or not keys):
        keys.append("information_state")
    if game_type.provides_observation_tensor:
        if not keys or game.observation_tensor_size() <= SMALL_TENSOR:
            keys.append("observation_tensor")
    elif game_type.provides_information_state_tensor:
        if not keys or game.information_state_tensor_size() <= SMALL_TENSOR:
            keys.append("information_state_tensor")
    return keys


def describe(name: str, game: Any) -> str:
    meanings = {
        "observation": "what the seat sees now, as text",
        "information_state": "all that the seat knows, as text",
        "observation_tensor": 'what the seat sees now, as {"shape": [...], "values": [...]}',
        "information_state_tensor": 'all that the seat knows, as {"shape": [...], "values": [...]}',
    }
    lines = [f"{game.get_type().long_name}, as OpenSpiel plays `{name}`.", "", "A bot's view holds:"]
    lines += [f"- `{key}`: {meanings[key]}" for key in view_keys(game)]
    lines += ["", "It answers with one of the step's `actions`. Its score is OpenSpiel's return."]
    return "\n".join(lines)


def plain(text: str) -> str:
    return TERMINAL_COLOUR.sub("", text)


def tensor(shape: list[int], values: list[float]) -> dict[str, Any]:
    return {"shape": shape, "values": [int(value) if value.is_integer() else value for value in values]}


def with_board(position: str) -> str:
    """Spreads a position in Forsyth-Edwards notation into a board. Any other text stays as it is."""
    ranks = FEN_RANKS.match(position)
    if not ranks:
        return position
    rows = []
    for rank in ranks.group().split("/"):
        spread = re.sub(r"\d+", lambda gap: "." * int(gap.group()), rank)
        rows.append("".join(piece.rjust(2) for piece in re.findall(r"\+?[A-Za-z.]", spread)))
    return "\n".join([*rows, "", position[ranks.end() :].strip()])


class OpenSpielGame:
    """What all of OpenSpiel's games share. `adapt` makes a subclass with one game's facts."""

    fixed_parameters: dict[str, Any]
    default_parameters: dict[str, Any]
    default_seats: int

    def __init__(self, seats: int, rules: dict[str, Any], rng: Random) -> None:
        self.rng = rng
        self.game = load_for_match(self.parameters(seats, rules), rng)
        if self.game.num_players() != seats:
            raise ValueError(
                f"These rules make a game for {self.game.num_players()}, and not for {seats}; "
                "give them in the game's name, as in openspiel:NAME(PARAMETER=VALUE)."
            )
        self.view_keys = view_keys(self.game)
        self.state = self.game.new_initial_state()
        self.last_actions: dict[int, str] = {}
        self.legal: dict[int, dict[str, int]] = {}
        self.advance()

    def parameters(self, seats: int, rules: dict[str, Any]) -> dict[str, Any]:
        """Defaults are left out, since OpenSpiel works some of them out from the other parameters."""
        parameters = dict(self.fixed_parameters)
        for key, default in self.default_parameters.items():
            rule = rule_name(key)
            if rules[rule] != default:
                parameters[key] = as_type_of(default, rules[rule], rule)
        if seats != self.default_seats:
            parameters["players"] = seats
        return parameters

    def advance(self) -> None:
        """Plays chance's moves, and then lists those of the seats."""
        while self.state.is_chance_node():
            outcomes = self.state.chance_outcomes()
            weights = [probability for _, probability in outcomes]
            action, _ = self.rng.choices(outcomes, weights)[0]
            self.state.apply_action(action)
        if self.state.is_terminal():
            seats = []
        elif self.state.is_simultaneous_node():
            seats = [seat for seat in range(self.game.num_players()) if self.state.legal_actions(seat)]
        else:
            seats = [self.state.current_player()]
        self.legal = {seat: self.named_actions(seat) for seat in seats}

    def named_actions(self, seat: int) -> dict[str, int]:
        """Each name is one line. Where it is empty or shared, the action's number tells it apart."""
        actions = self.state.legal_actions(seat)
        names = [" ".join(plain(self.state.action_to_string(seat, action)).split()) for action in actions]
        uses = Counter(names)
        named = {}
        for name, action in zip(names, actions):
            if not name or uses[name] > 1:
                name = f"{name} #{action}".strip()
            named[name] = action
        return named

    def to_move(self) -> list[int]:
        return list(self.legal)

    def view(self, seat: int) -> Any:
        game = self.game
        state = self.state
        view: dict[str, Any] = {}
        if "observation" in self.view_keys:
            view["observation"] = plain(state.observation_string(seat))
        if "information_state" in self.view_keys:
            view["information_state"] = plain(state.information_state_string(seat))
        if "observation_tensor" in self.view_keys:
            view["observation_tensor"] = tensor(game.observation_tensor_shape(), state.observation_tensor(seat))
        if "information_state_tensor" in self.view_keys:
            shape = game.information_state_tensor_shape()
            view["information_state_tensor"] = tensor(shape, state.information_state_tensor(seat))
        return view

    def actions(self, seat: int) -> list[str]:
        return list(self.legal[seat])

    def play(self, actions: dict[int, str]) -> None:
        numbers = {seat: self.legal[seat][action] for seat, action in actions.items()}
        if self.state.is_simultaneous_node():
            no_action = library().INVALID_ACTION
            self.state.apply_actions([numbers.get(seat, no_action) for seat in range(self.game.num_players())])
        else:
            self.state.apply_action(numbers[self.state.current_player()])
        self.last_actions = actions
        self.advance()

    def scores(self) -> list[float]:
        return list(self.state.returns())

    def draw(self) -> str:
        board = with_board(plain(str(self.state))).rstrip()
        moves = [f"Seat {seat} played {action}" for seat, action in sorted(self.last_actions.items())]
        return "\n".join([board, "", *moves]).rstrip()


def check_supported(game_type: Any, fixed: dict[str, Any]) -> None:
    name = game_type.short_name
    if game_type.dynamics == library().GameType.Dynamics.MEAN_FIELD:
        raise ValueError(f"{name} is a mean-field game, which has a population in place of seats; choose another.")
    if not game_type.default_loadable and len(fixed) == 1:
        keys = ", ".join(sorted(game_type.parameter_specification))
        raise ValueError(f"{name} has no defaults; give its parameters ({keys}) as in openspiel:{name}(KEY=VALUE).")


@functools.cache
def adapt(name: str) -> type[OpenSpielGame]:
    """The class for `name`, which may fix parameters in OpenSpiel's way, as in `go(board_size=9)`."""
    game_type = type_of(name.partition("(")[0])
    fixed = dict(library().game_parameters_from_string(name))
    check_supported(game_type, fixed)
    game = load_for_match(fixed, Random(0))
    if game.get_type().action_structs_only:
        raise ValueError(f"{name} does not list its actions, so bots can't be offered them; choose another game.")
    defaults = open_parameters(fixed, game)

    class Game(OpenSpielGame):
        __doc__ = describe(name, game)
        seats = seat_counts(fixed, game)
        rules = {rule_name(key): default for key, default in defaults.items()}
        steps = max(game.max_game_length(), LEAST_STEPS)
        hidden = has_secrets(game) or any(key in defaults for key in SECRECY_PARAMETERS)
        fixed_parameters = fixed
        default_parameters = defaults
        default_seats = game.num_players()

    return Game
