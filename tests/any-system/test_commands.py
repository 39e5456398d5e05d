"""The commands that a student uses. They must work on Linux, Windows and macOS alike."""

import json
import re
import sys

from support import HAS_SANDBOX, PATIENT, PROGRAM, ROOT, TIMEOUT, ScratchTest

EVENT = """
secret = "0123456789abcdef0123456789abcdef"
rules = { sandbox = "off", move_time = "30s", start_time = "60s" }
[uploads]
"""
MAZE = {"width": 9, "height": 9, "obstacles": [[0, 1], [4, 4]], "bot": [8, 8], "coin": [0, 0], "step": 0}


class Commands(ScratchTest):
    def test_a_starter_passes_its_check_and_plays_a_match_that_verifies(self):
        for transport in ["stdio", "files"]:
            with self.subTest(transport):
                bot = f"{transport} bøt"
                self.mazearena("new", bot, "--transport", transport)
                checked = self.mazearena("check", bot, *PATIENT)
                self.assertIn(f"{bot} passes the check", checked.stdout)
                self.assertEqual(checked.stderr.count("no sandbox, on the wall clock"), 0 if HAS_SANDBOX else 1)

                player = self.play(bot, "house:random", "--steps", 200)
                self.assertEqual(player["actions"], 200)
                self.assertGreater(player["score"], 0)
                self.assertEqual(sum(player["faults"].values()), 0)
                self.mazearena("replay", "log.jsonl", "--verify")

    def test_a_bot_with_no_manifest_is_inferred(self):
        self.write("bot/main.py", (ROOT / "bots/examples/python-stdio/bot.py").read_text(encoding="utf-8"))
        self.assertIn('transport = "stdio"', self.mazearena("check", "bot", *PATIENT).stdout)

    def test_a_crash_is_placed_in_the_students_own_file(self):
        self.write("bot/bot.py", "print('naïve → ✓')\nimport json\njson.loads('')\n")
        report = self.mazearena("check", "bot", *PATIENT, status=1).stdout
        self.assertIn("(bot.py, line 3)", report)
        self.assertIn("naïve → ✓", report)

    def test_logs_from_linux_verify(self):
        logs = sorted((ROOT / "tests/frozen/1/logs").iterdir())
        self.assertEqual(len(logs), 7)
        for log in logs:
            self.mazearena("replay", log, "--verify")
        own = ROOT / "tests/logs/1"
        self.mazearena("replay", own / "liars_dice.jsonl", "--verify", "--game", own / "liars_dice.py")

    def test_a_replay_is_printed_and_saved(self):
        self.play("house:shortest", "house:random", "--steps", 10)
        self.assertIn("*****", self.mazearena("replay", "log.jsonl", "--text").stdout)
        self.mazearena("replay", "log.jsonl", "--html", "match.html")
        self.mazearena("replay", "log.jsonl", "--gif", "match.gif")
        self.assertIn(b'id="recording"', (self.folder / "match.html").read_bytes())
        self.assertTrue((self.folder / "match.gif").read_bytes().startswith(b"GIF89a"))

    def test_compare_rates_a_starter(self):
        self.mazearena("new", "bot")
        compared = self.mazearena("compare", "bot", "house:random", "--pairs", 3, "--steps", 150, "--seed", 1, *PATIENT)
        self.assertIn("bot scored 100.0% against house:random in 6 matches", compared.stdout)

    def test_a_starter_plays_a_game_of_the_organisers(self):
        game = ROOT / "configs/games/connect_four.py"
        self.mazearena("new", "bot", "--game", game)
        self.assertGreaterEqual(self.play("bot", "house:random", "--game", game)["actions"], 4)

    def test_the_demo_plays_its_cup(self):
        self.assertIn("wins the cup.", self.mazearena("demo", "--listen", "127.0.0.1:0").stdout)

    def test_a_folder_is_submitted(self):
        self.write("cup.toml", EVENT)
        self.write("roster.csv", "id\nada\n")
        imported = self.mazearena("teams", "import", "roster.csv", "--data", "data", "--json")
        token = json.loads(imported.stdout)[0]["token"]
        daemon = self.start(PROGRAM, "serve", "cup.toml", "--data", "data", "--listen", "127.0.0.1:0")
        found = filter(None, (re.search(r"listening on (\S+)", line) for line in daemon.stderr))
        address = next(found)[1]

        self.mazearena("new", "bot")
        self.write("bot/helpers/more.py", "")
        self.write("bot/env/pyvenv.cfg", "")
        submitted = self.mazearena("submit", "bot", "--to", address, "--token", token)
        self.assertIn("Sending 5 files", submitted.stderr)
        self.assertIn("Upload 1 (bot.zip) plays when the event starts.", submitted.stdout)

    def test_the_courses_three_programs_play_together(self):
        course_bot = [sys.executable, ROOT / "tests/bots/course_bot.py"]
        for bot in [[PROGRAM, "bot"], course_bot]:
            with self.subTest(bot[-1]):
                name = "ours" if bot[0] == PROGRAM else "python"
                maze = f"{name}/maze.json"
                actions = f"{name}/action.txt"
                self.write(maze, json.dumps(MAZE | {"screen": True}))
                self.start(*bot, "-i", maze, "-o", actions)
                display = self.start(PROGRAM, "display", "-i", maze)
                self.mazearena("update", "-i", actions, "-o", maze, "--steps", 20, "--seed", 1, "--wait-screen")

                display.kill()
                self.assertIn("Step 19\n", display.communicate(timeout=TIMEOUT)[0])
                last = json.loads((self.folder / maze).read_text())
                self.assertEqual(last["step"], 20)
                self.assertNotEqual(last["coin"], MAZE["coin"])
