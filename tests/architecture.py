"""Holds the rules of docs/architecture.md that the compiler can't. It only reads the source."""

import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each may depend only on those before it.
CRATES = [
    "protocol",
    "orchestrator/text",
    "orchestrator/games",
    "bots",
    "orchestrator/sandbox",
    "orchestrator/referee",
    "orchestrator/replay",
    "orchestrator/course",
    "orchestrator/kit",
    "orchestrator/league",
    "orchestrator/classroom",
    "orchestrator/fleet",
    "orchestrator/site",
    "orchestrator",
]
USE = re.compile(r"^\s*use ([^;]*);", re.MULTILINE)
REEXPORT = re.compile(r"^\s*pub(?:\(\w+\))? use ([^;]*);", re.MULTILINE)
INLINE_PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def code_of(file):
    """A Rust file without its tests and comments."""
    code = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text())[0]
    return re.sub(r"(?m)^\s*//.*$", "", code)


def is_test(path):
    return "tests" in path.with_suffix("").parts


def source_files(folder):
    files = [file for file in folder.rglob("*.rs") if not is_test(file.relative_to(folder))]
    assert files, f"{folder} has no source"
    return files


def paths_in(use):
    """`a::{b, c::d}` as `a::b` and `a::c::d`."""
    innermost = re.compile(r"([\w:]*)\{([^{}]*)\}")

    def spread(group):
        items = [item.strip() for item in group[2].split(",")]
        return ",".join(group[1] + item for item in items if item)

    while "{" in use:
        use = innermost.sub(spread, use)
    return [path.split(" as ")[0].strip() for path in use.split(",")]


class Crate:
    """A crate's modules, each named by a tuple such as `("judge", "turn")`."""

    def __init__(self, src):
        self.modules = {}
        for file in source_files(src):
            parts = file.relative_to(src).with_suffix("").parts
            name = tuple(part for part in parts if part not in ("mod", "lib", "main"))
            self.modules[name] = code_of(file)

    def definer(self, module, path):
        """The module that defines what `module` calls `path`, or None if it is another crate's."""
        first = path.split("::")[0]
        if first not in ("crate", "self", "super") and (*module, first) not in self.modules:
            return None
        for part in path.split("::"):
            if part == "crate":
                module = ()
            elif part == "super":
                module = module[:-1]
            elif (*module, part) in self.modules:
                module = (*module, part)
            elif part != "self":
                return self.through_reexport(module, part)
        return module

    def through_reexport(self, module, item):
        for use in REEXPORT.findall(self.modules[module]):
            for path in paths_in(use):
                if path.endswith(f"::{item}"):
                    return self.definer(module, path)
        return module

    def imports(self, module):
        code = REEXPORT.sub("", self.modules[module])
        paths = [path for use in USE.findall(code) for path in paths_in(use)]
        paths += INLINE_PATH.findall(USE.sub("", code))
        return {self.definer(module, path) for path in paths} - {None, module}

    def modules_in_circles(self):
        imports = {module: self.imports(module) for module in self.modules}
        found = []
        for start in imports:
            reached = set()
            to_visit = list(imports[start])
            while to_visit:
                module = to_visit.pop()
                if module not in reached:
                    reached.add(module)
                    to_visit.extend(imports[module])
            if start in reached:
                found.append("::".join(start))
        return sorted(found)


class Architecture(unittest.TestCase):
    def assert_never_says(self, folder, pattern):
        for file in source_files(ROOT / "orchestrator" / folder):
            with self.subTest(file=str(file.relative_to(ROOT))):
                self.assertEqual(re.findall(pattern, code_of(file)), [])

    def test_crates_point_one_way(self):
        members = re.search(r"\nmembers = \[(.*?)\]", (ROOT / "Cargo.toml").read_text(), re.DOTALL)
        self.assertEqual(re.findall(r'"(.*?)"', members[1]), CRATES)
        for place, crate in enumerate(CRATES):
            manifest = (ROOT / crate / "Cargo.toml").read_text()
            used = set(re.findall(r"(?m)^mazearena-(\w+)", manifest))
            earlier = {Path(other).name for other in CRATES[:place]}
            self.assertEqual(used - earlier, set(), crate)

    def test_modules_point_one_way(self):
        for crate in CRATES:
            with self.subTest(crate=crate):
                self.assertEqual(Crate(ROOT / crate / "src").modules_in_circles(), [])

    def test_a_circle_is_found_even_through_a_reexport(self):
        with tempfile.TemporaryDirectory() as folder:
            src = Path(folder)
            (src / "lib.rs").write_text("mod a;\nmod b;\nmod c;\npub use a::{A, Other};\n")
            (src / "a.rs").write_text("fn make() { crate::b::B::new(); }\n")
            (src / "b.rs").write_text("use crate::{A, c::C};\n")
            (src / "c.rs").write_text("use std::io;\n")
            self.assertEqual(Crate(src).modules_in_circles(), ["a", "b"])

    def test_games_and_the_judge_are_pure(self):
        impure = r"std::(?:fs|net|process|thread|env)\b|Instant::now|SystemTime|\.elapsed\(\)"
        self.assert_never_says("games/src", impure)
        self.assert_never_says("referee/src/judge", impure)

    def test_transports_decide_nothing(self):
        self.assert_never_says("referee/src/transport", r"\b(?:ForfeitReason|Forfeit|Fault|FaultKind)\b")

    def test_nothing_that_plays_or_shows_matches_names_a_game(self):
        game = r'mazearena_games::(?:maze|dragon|castle|turrets|brains)\b|"(?:maze|dragon|castle|turrets|brains)"'
        for crate in ["sandbox", "referee", "replay", "league", "classroom", "fleet", "site"]:
            self.assert_never_says(f"{crate}/src", game)

    def test_no_io_error_gets_an_owner_by_default(self):
        for crate in ["sandbox", "referee", "kit", "league", "classroom", "fleet"]:
            self.assert_never_says(f"{crate}/src", r"From<(?:std::)?io::Error>|#\[from\] (?:std::)?io::Error")


if __name__ == "__main__":
    unittest.main()
