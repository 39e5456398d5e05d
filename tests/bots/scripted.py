"""A stdio bot for tests. Its argument is code that runs at each step, and may set `reply`: None is silence."""

import json
import os
import subprocess
import sys
import threading
import time


def burn(ms):
    end = time.thread_time() + ms / 1000
    while time.thread_time() < end:
        pass


def attempt(action):
    """Report on stderr whether `action` was allowed."""
    try:
        action()
        print("ALLOWED", file=sys.stderr, flush=True)
    except OSError as error:
        print("DENIED", error.errno, file=sys.stderr, flush=True)


scope = {"burn": burn, "attempt": attempt, "os": os, "subprocess": subprocess, "sys": sys}
scope |= {"threading": threading, "time": time, "start": json.loads(sys.stdin.readline())}
code = compile(sys.argv[1], "script", "exec")
print("ready", flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "end":
        print("END", line, file=sys.stderr)
        break
    scope |= {"message": message, "step": message["step"], "reply": "wait"}
    exec(code, scope)
    if scope["reply"] is not None:
        print(scope["reply"], flush=True)
