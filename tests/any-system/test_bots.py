"""How bots are started, fed and ended, where the systems differ most."""

import os
import socket
import sys
import venv

from support import HAS_SANDBOX, PATIENT, PROGRAM, ROOT, TIMEOUT, ScratchTest

HOLDS_METADATA_OPEN = """
import json, sys, time
held = open(sys.argv[2])
answered = None
while True:
    with open(sys.argv[2]) as file:
        step = json.load(file)["step"]
    if step != answered:
        answered = step
        with open(sys.argv[4], "a") as file:
            print("wait", file=file)
    time.sleep(0.001)
"""
# The child keeps a connection open for as long as it lives. The bot then answers, or hangs.
STARTS_A_CHILD = """
import subprocess, sys, time
child = "import socket, time; s = socket.create_connection(('127.0.0.1', %d)); print(flush=True); time.sleep(600)"
subprocess.Popen([sys.executable, "-c", child], stdout=subprocess.PIPE).stdout.readline()
time.sleep(%d)
for line in sys.stdin:
    print("ready" if '"start"' in line else "wait", flush=True)
"""


def stdio_manifest(*command):
    return f'transport = "stdio"\ncommand = {list(command)}\n'


class Bots(ScratchTest):
    def test_file_bots_of_each_habit_play(self):
        for habit in ["overwrite", "keep-open", "windows", "handshake"]:
            with self.subTest(habit):
                command = ["python3", "bot.py", "-i", "{metadata}", "-o", "{actions}", "--habit", habit]
                self.write(f"{habit}/bot.py", (ROOT / "tests/bots/course_bot.py").read_text())
                self.write(f"{habit}/bot.toml", f"command = {command}")
                player = self.play(habit, "house:random", "--steps", 60)
                self.assertEqual((player["actions"], sum(player["faults"].values())), (60, 0))
                self.assertGreater(player["score"], 0)

    def test_a_bot_that_holds_its_metadata_open_plays(self):
        self.write("bot/bot.py", HOLDS_METADATA_OPEN)
        self.write("bot/bot.toml", 'transport = "files"')
        self.assertEqual(self.play("bot", "--steps", 50)["actions"], 50)

    def test_each_name_for_python_means_the_same_one(self):
        self.mazearena("new", "bot")
        for command in [["py", "-3"], ["python"], ["python.exe"]]:
            self.write("bot/bot.toml", stdio_manifest(*command, "bot.py"))
            self.assertEqual(self.play("bot", "--steps", 3)["actions"], 3)

    def test_a_bot_runs_in_the_venv_that_the_rule_names(self):
        venv.create(self.folder / "class env", symlinks=os.name != "nt")
        self.mazearena("new", "bot")
        strategy = self.folder / "bot/bot.py"
        strategy.write_text(f"import sys\nassert sys.prefix.endswith('class env')\n{strategy.read_text()}")
        self.assertEqual(self.play("bot", "--steps", 3, "--set", "python=class env")["actions"], 3)

    def listen_for_a_child(self, hang_seconds):
        server = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(server.close)
        server.settimeout(TIMEOUT)
        self.write("bot/bot.py", STARTS_A_CHILD % (server.getsockname()[1], hang_seconds))
        self.write("bot/bot.toml", stdio_manifest("python3", "bot.py"))
        return server

    def assert_closes(self, connection):
        with connection:
            connection.settimeout(TIMEOUT)
            try:
                self.assertEqual(connection.recv(1), b"")
            except ConnectionResetError:
                # This is how Windows closes the socket of a process that it has killed.
                pass

    def test_no_child_outlives_its_match(self):
        server = self.listen_for_a_child(hang_seconds=0)
        self.play("bot", "--steps", 3, "--set", "sandbox=off")
        self.assert_closes(server.accept()[0])

    def test_no_child_outlives_a_referee_that_is_stopped(self):
        server = self.listen_for_a_child(hang_seconds=600)
        referee = self.start(PROGRAM, "match", "bot", *PATIENT, "--set", "sandbox=off", "--log", "log.jsonl")
        connection = server.accept()[0]
        # Without Linux's supervisor or a job object, the referee itself must end its bots.
        if HAS_SANDBOX or sys.platform == "win32":
            referee.kill()
        else:
            referee.terminate()
        self.assert_closes(connection)
