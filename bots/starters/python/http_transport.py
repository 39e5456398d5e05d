"""Talks to the referee as a web server: each step is a POST, and the action is the body of the reply."""

import json
import os
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any


def run(choose: Callable[[Any, Any, int], str]) -> None:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"  # Keeps the connection open between steps.

        def do_POST(self) -> None:
            length = int(self.headers["Content-Length"])
            message = json.loads(self.rfile.read(length))
            # Brains sends the view alone.
            view = message.get("view", message)
            action = choose(message.get("setup"), view, message.get("you", 0))
            reply = action.encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    port = int(os.environ["PORT"])
    HTTPServer(("127.0.0.1", port), Handler).serve_forever()
