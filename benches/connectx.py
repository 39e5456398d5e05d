"""Prints the microseconds that a step of kaggle-environments' connectx takes, between two random agents."""

import time

from kaggle_environments import make  # type: ignore[import-not-found]

MATCHES = 30

environment = make("connectx")
environment.run(["random", "random"])
steps = 0
began = time.perf_counter()
for _ in range(MATCHES):
    environment.reset()
    steps += len(environment.run(["random", "random"])) - 1
print(1e6 * (time.perf_counter() - began) / steps)
