"""A stdio bot that reads each message and does no other work: it plays the first legal action, or else waits."""

import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print("ready", flush=True)
    elif message["type"] == "step":
        print(message.get("actions", ["wait"])[0], flush=True)
