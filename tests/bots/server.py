"""An HTTP bot for tests: server.py PORT CODE. CODE runs for each request, and may set `reply` or write to `out`."""

import json
import os
import socket
import sys
import time


def serve(connection, number):
    with connection, connection.makefile("rb") as reader:
        while (line := reader.readline()) != b"":
            headers = dict(header.decode().lower().split(": ", 1) for header in iter(reader.readline, b"\r\n"))
            scope = {"os": os, "socket": socket, "sys": sys, "time": time, "out": connection, "reply": "wait"}
            scope |= {"body": json.loads(reader.read(int(headers["content-length"]))), "line": line, "number": number}
            exec(sys.argv[2], scope)
            if scope["reply"] is not None:
                reply = scope["reply"].encode()
                connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))
            if scope.get("close"):
                return


with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as listener:
    if len(sys.argv) > 3:
        with open(sys.argv[3], "w") as file:
            print(listener.getsockname()[1], file=file)
    for number in range(1, 1 << 30):
        try:
            serve(listener.accept()[0], number)
        except ConnectionError:
            continue
