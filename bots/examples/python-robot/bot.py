"""A Brains robot that runs in circles, since it is faster than the zombies: python3 bot.py PORT"""

import json
import math
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

CENTRE_X = 320
CENTRE_Y = 240
RADIUS = 220
MOVE_COST = 20


def decide(robot: dict[str, Any]) -> dict[str, Any]:
    if robot["energy"] < MOVE_COST:
        return {"action": "idle"}
    # It makes for a point a little farther round the circle.
    ahead = math.atan2(robot["y"] - CENTRE_Y, robot["x"] - CENTRE_X) + 0.1
    x = CENTRE_X + RADIUS * math.cos(ahead) - robot["x"]
    y = CENTRE_Y + RADIUS * math.sin(ahead) - robot["y"]
    longer = max(abs(x), abs(y))
    return {"action": "move", "x": x / longer, "y": y / longer}


class Robot(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Keeps the connection open between steps.

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        robot = json.loads(self.rfile.read(length))
        reply = json.dumps(decide(robot)).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Robot).serve_forever()
