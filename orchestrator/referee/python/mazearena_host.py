"""Runs a game that is written as a Python class, and answers the referee's calls for it.

The calls and their answers are JSON lines, the same that a game in any other language speaks. The one argument is
the name by which the organiser knows game.py.
"""

from __future__ import annotations

import importlib.util
import json
import linecache
import marshal
import operator
import os
import random
import signal
import sys
import textwrap
from types import CodeType, FrameType, ModuleType
from typing import Any, BinaryIO

HOST_FOLDER = os.path.dirname(os.path.abspath(__file__))
GAME_FOLDER = os.getcwd()
METHODS = ("__init__", "to_move", "view", "actions", "is_legal", "default_action", "play", "scores", "draw")
ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False)


class Mistake(Exception):
    """The game breaks the contract. The code says how, and the method says where."""

    def __init__(self, code: str, method: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.method = method


def to_json(value: object, code: str, method: str) -> str:
    try:
        return ENCODER.encode(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise Mistake(code, method, f"`{method}` gave something that is not JSON: {error}") from None


def short_path(path: str) -> str:
    return path.removeprefix(GAME_FOLDER + os.sep)


def without_host_frames(frames: list[str]) -> str:
    own = [frame for frame in frames if __file__ not in frame.split("\n")[0]]
    return "".join(own).replace(GAME_FOLDER + os.sep, "").replace(HOST_FOLDER + os.sep, "")


def describe_crash(error: BaseException) -> str:
    import traceback  # Slow to import, and seldom needed.

    text = without_host_frames(traceback.format_exception(type(error), error, error.__traceback__))
    if isinstance(error, ModuleNotFoundError):
        text += (
            "A game with files of its own is a folder with game.py in it, and you name the folder. "
            "A package must be installed in the interpreter that the `python` rule names."
        )
    return text


def is_adapters_refusal(error: BaseException) -> bool:
    """Whether one of our adapters has said in a sentence why it can't play a game."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    path = trace.tb_frame.f_code.co_filename if trace else ""
    return isinstance(error, (ImportError, ValueError)) and path.startswith(HOST_FOLDER) and path != __file__


def print_stack(_signal: int, frame: FrameType | None) -> None:
    """Says where a call that is taking too long has got to. The referee quotes this if it gives up."""
    import traceback

    print("It was here (most recent call last):", file=sys.stderr)
    print(without_host_frames(traceback.format_stack(frame)), file=sys.stderr)


def set_alarm(seconds: float) -> None:
    """Has `print_stack` called after a time, or with 0 not at all. Windows has no such timer."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)


def without_indent(docstring: str) -> str:
    first, _, rest = docstring.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def read_seats(seats: Any) -> list[int]:
    counts = [seats] if isinstance(seats, int) else seats
    is_list = isinstance(counts, (range, list, tuple)) and all(isinstance(count, int) for count in counts)
    if not is_list or not counts or list(counts) != list(range(counts[0], counts[-1] + 1)):
        raise Mistake("bad-game", "Game", "`seats` must be a number, or a range such as range(2, 5)")
    return [counts[0], counts[-1]]


class Scenes:
    """Writes one match's scenes as JSON. That is most of a step's cost, so an unchanged background is left out."""

    def __init__(self) -> None:
        # A copy of the last scene's shapes, since the game may change its own.
        self.drawn: list[Any] = []

    def to_json(self, scene: Any) -> str:
        if not (isinstance(scene, dict) and isinstance(scene.get("shapes"), list)):
            self.drawn = []
            return to_json(scene, "bad-scene", "draw")
        try:
            keep = [*map(operator.eq, scene["shapes"], self.drawn), False].index(False)
            self.drawn[keep:] = marshal.loads(marshal.dumps(scene["shapes"][keep:]))
        except ValueError:  # It holds more than plain data, such as numpy's.
            keep, self.drawn = 0, []
        return to_json({**scene, "keep": keep, "shapes": scene["shapes"][keep:]}, "bad-scene", "draw")


class Host:
    def __init__(self, file_name: str) -> None:
        self.file_name = file_name
        self.code: CodeType | None = None
        self.own_modules: list[str] = []
        self.game: Any = None
        self.seats = 0
        self.scenes = Scenes()

    def compile(self) -> CodeType:
        with open("game.py", "rb") as file:
            source = importlib.util.decode_source(file.read())
        linecache.cache[self.file_name] = (len(source), None, source.splitlines(keepends=True), self.file_name)
        return compile(source, self.file_name, "exec", dont_inherit=True)

    def load(self) -> Any:
        """Runs the game's files afresh, so that one match leaves nothing to the next."""
        if self.code is None:
            self.code = self.compile()
        self.forget_own_modules()
        module = ModuleType("game")
        module.__file__ = os.path.join(GAME_FOLDER, "game.py")
        sys.modules["game"] = module
        exec(self.code, vars(module))
        if not isinstance(getattr(module, "Game", None), type):
            raise Mistake("bad-game", "Game", "it has no class called `Game`")
        return module.Game

    def forget_own_modules(self) -> None:
        if not self.own_modules:
            self.own_modules = [name.removesuffix(".py") for name in os.listdir(GAME_FOLDER)]
        loaded = {name for name in self.own_modules if is_games_module(sys.modules.get(name))} - {"game"}
        if loaded:
            for name in [name for name in sys.modules if name.split(".")[0] in loaded]:
                del sys.modules[name]

    def describe(self, _call: Any) -> str:
        game = self.load()
        lists_actions = hasattr(game, "actions")
        if not lists_actions and not (hasattr(game, "is_legal") and hasattr(game, "default_action")):
            raise Mistake("bad-game", "Game", "`Game` needs `actions`, or else `is_legal` and `default_action`")
        for name in ("seats", "to_move", "view", "play", "scores"):
            if not hasattr(game, name):
                raise Mistake("bad-game", "Game", f"`Game` has no `{name}`")
        facts = {
            "seats": read_seats(game.seats),
            "rules": getattr(game, "rules", {}),
            "steps": getattr(game, "steps", None),
            "hidden": bool(getattr(game, "hidden", False)),
            "lists_actions": lists_actions,
            "about": without_indent(game.__doc__ or sys.modules["game"].__doc__ or ""),
            "restarts": True,
            "places": places_of(game),
        }
        return to_json(facts, "bad-game", "rules")

    def start(self, call: Any) -> str:
        self.game = None
        self.seats = call["seats"]
        self.scenes = Scenes()
        self.game = self.load()(call["seats"], call["rules"], random.Random(call["seed"]))
        return self.state()

    def play(self, call: Any) -> str:
        self.game.play({int(seat): action for seat, action in call["actions"].items()})
        return self.state()

    def is_legal(self, call: Any) -> str:
        try:
            is_legal = bool(self.game.is_legal(call["seat"], call["action"]))
        except BaseException:  # The text is a bot's, so nothing that comes of it is the game's fault.
            is_legal = False
        return ENCODER.encode({"legal": is_legal})

    def state(self) -> str:
        """Each part becomes JSON at once, since a game may use the same list again for the next."""
        prompts = ",".join([self.prompt(seat) for seat in self.seats_to_move()])
        scores = to_json(self.scores(), "bad-scores", "scores")
        scene = self.scenes.to_json(self.game.draw()) if hasattr(self.game, "draw") else "null"
        return f'{{"to_move":[{prompts}],"scores":{scores},"scene":{scene}}}'

    def seats_to_move(self) -> list[int]:
        seats = self.game.to_move()
        try:
            movers = sorted(map(operator.index, seats))
        except TypeError:
            raise Mistake("bad-seats", "to_move", f"`to_move` must give a list of seats, not {seats!r}") from None
        if movers and (movers[0] < 0 or movers[-1] >= self.seats):
            raise Mistake("bad-seats", "to_move", f"`to_move` gave {movers}, but the seats are 0 to {self.seats - 1}")
        return movers

    def scores(self) -> list[float]:
        scores = self.game.scores()
        try:
            if isinstance(scores, dict):
                return [float(scores[seat]) for seat in range(len(scores))]
            return [float(score) for score in scores]
        except (TypeError, ValueError, KeyError, OverflowError):
            raise Mistake("bad-scores", "scores", f"`scores` must give a list of numbers, not {scores!r}") from None

    def prompt(self, seat: int) -> str:
        game = self.game
        prompt = f'{{"seat":{seat},"view":{to_json(game.view(seat), "bad-view", "view")}'
        if hasattr(game, "actions"):
            prompt += f',"actions":{to_json(self.actions(seat), "bad-actions", "actions")}'
        if hasattr(game, "default_action"):
            prompt += f',"default_action":{to_json(game.default_action(seat), "bad-actions", "default_action")}'
        return prompt + "}"

    def actions(self, seat: int) -> list[Any]:
        actions = self.game.actions(seat)
        if not hasattr(actions, "__iter__"):
            raise Mistake("bad-actions", "actions", f"`actions` must give a list of strings, not {actions!r}")
        return list(actions)

    def answer(self, call: Any) -> str:
        try:
            answer: str = getattr(self, call["call"])(call)
        except Mistake as mistake:
            return ENCODER.encode({"error": str(mistake), "code": mistake.code, "method": mistake.method})
        except BaseException as error:
            if is_adapters_refusal(error):
                return ENCODER.encode({"error": str(error), "code": "bad-game", "method": "Game"})
            return ENCODER.encode({"error": describe_crash(error)})
        return answer


def is_games_module(module: ModuleType | None) -> bool:
    paths = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", [])]
    return any(path.startswith(GAME_FOLDER + os.sep) for path in paths)


def places_of(game: type) -> dict[str, str]:
    """Where each method is, for the referee's messages."""
    places = {}
    for name in METHODS:
        code = getattr(getattr(game, name, None), "__code__", None)
        if code is not None and not code.co_filename.startswith(HOST_FOLDER):
            places[name] = f"{short_path(code.co_filename)}, line {code.co_firstlineno}"
    return places


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the referee. The game then reads nothing, and what it prints goes to stderr."""
    calls = open(os.dup(0), "rb")
    answers = open(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return calls, answers


def main() -> None:
    calls, answers = take_standard_streams()
    host = Host(sys.argv[1])
    answer = host.answer
    if "MAZEARENA_RERUN" in os.environ:
        import mazearena_rerun

        mazearena_rerun.put_clocks_wrong()
    if "MAZEARENA_TRACE" in os.environ:
        import mazearena_rerun

        answer = mazearena_rerun.Tracer(host.file_name, GAME_FOLDER, host.answer).answer
    sys.path.insert(0, GAME_FOLDER)
    patience = 0.8 * float(os.environ["MAZEARENA_GAME_TIME"])
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, print_stack)
    for line in calls:
        set_alarm(patience)
        answers.write(answer(json.loads(line.decode())).encode() + b"\n")
        answers.flush()
        set_alarm(0)


if __name__ == "__main__":
    main()
