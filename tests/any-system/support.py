"""Runs the `mazearena` under test, in a scratch folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = shutil.which(os.environ.get("MAZEARENA", "mazearena"))
assert PROGRAM, "put mazearena on the path, or set MAZEARENA to the program"
PROGRAM = os.path.abspath(PROGRAM)
HAS_SANDBOX = sys.platform == "linux" and os.environ.get("MAZEARENA_WITHOUT") != "linux"
TIMEOUT = 240
# The wall clock counts a busy machine's delays, and no test here is about time.
PATIENT = ["--move-time", "30s", "--set", "start_time=60s"]


class ScratchTest(unittest.TestCase):
    def setUp(self):
        # Students' folders have spaces and accents in their names.
        self.folder = Path(tempfile.mkdtemp(prefix="Zoë’s bots "))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def start(self, *command):
        """Starts a program, which is killed after the test."""
        process = subprocess.Popen(
            [str(word) for word in command],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self.addCleanup(process.communicate, timeout=TIMEOUT)
        self.addCleanup(process.kill)
        return process

    def mazearena(self, *arguments, status=0):
        """Runs a command to its end, which must have this status."""
        command = [PROGRAM, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=TIMEOUT
        )
        self.assertEqual(done.returncode, status, f"{command}\n{done.stdout}\n{done.stderr}")
        return done

    def play(self, *arguments):
        """Plays a match that is logged in log.jsonl, and gives its first bot's result."""
        done = self.mazearena("match", *arguments, *PATIENT, "--seed", 1, "--log", "log.jsonl", "--json")
        player = json.loads(done.stdout)["players"][0]
        self.assertEqual(player["status"], "finished", f"{player}\n{done.stderr}")
        return player
