"""Runs in the guest, as root: makes the checks that tests/guest asked for, and prints a line for each."""

import os
import re
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import machine
import scenarios
from machine import E2E, LOGS, REQUEST, USER, Shell, expect

# A test whose name has this word needs a toolchain that the guest lacks.
MISSING_TOOLCHAIN = re.compile(r"(?<![a-z])java_")


class Report:
    """The checks so far. Each has a log of its own."""

    def __init__(self) -> None:
        self.heading = "guest"
        self.outcomes: list[bool] = []
        self.lock = threading.Lock()

    def say(self, outcome: str, text: str) -> None:
        with self.lock:
            print(f"{outcome:8} {self.heading}: {text}")

    def check(self, name: str, action: Callable[..., None], *arguments: object) -> bool:
        """Calls `action` with a shell and `arguments`. It passes unless it raises an exception."""
        began = time.monotonic()
        log_name = re.sub(r"\W+", "-", f"{self.heading} {name}")
        cause = None
        with (LOGS / f"{log_name}.log").open("w") as log:
            try:
                action(Shell(log), *arguments)
            except Exception as error:
                traceback.print_exc(file=log)
                cause = str(error)
        text = f"{name} ({time.monotonic() - began:.0f} s)"
        if cause is None:
            self.say("ok", text)
        else:
            self.say("FAILED", f"{text}: {cause}")
        self.outcomes.append(cause is None)
        return cause is None


def list_tests(shell: Shell, part_of_name: str, found: set[str]) -> None:
    listing = shell.run(E2E, "--list", part_of_name, user=USER)
    tests = re.findall(r"(?m)^(\S+): test$", listing)
    found.update(tests)
    expect(any(not MISSING_TOOLCHAIN.search(test) for test in tests), "there is none that the guest can run")


def run_test(shell: Shell, test: str) -> None:
    output = shell.attempt(E2E, "--exact", test, user=USER, folder=machine.PROJECT).stdout
    panic = re.search(r"panicked at (.*)\n(.*)", output)
    # The exit status would not tell a test that passed from one that is ignored.
    expect("test result: ok. 1 passed" in output, " ".join(panic.groups())[:200] if panic else "it did not pass")


def check_tests(report: Report, _has_namespaces: bool) -> None:
    tests: set[str] = set()
    for name in REQUEST["names"]:
        report.check(f"find tests named {name}", list_tests, name, tests)
    # A process for each test, as under nextest.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = []
        for test in sorted(tests):
            if MISSING_TOOLCHAIN.search(test):
                report.say("left out", f"{test}: the guest lacks its toolchain")
            else:
                runs.append(pool.submit(report.check, test, run_test, test))
        for run in runs:
            run.result()


def check_scope(report: Report, has_namespaces: bool) -> None:
    for name, code, forfeit_code in [
        ("a good bot finishes", scenarios.GOOD, None),
        ("a bot that passes its memory limit forfeits", scenarios.HOARDER, "memory_limit"),
        ("a bot that forks too much forfeits", scenarios.FORKER, "process_limit"),
    ]:
        report.check(f"in a delegated scope, {name}", scenarios.play_in_scope, has_namespaces, code, forfeit_code)
    report.check("the host's want of memory is no forfeit, with cgroups", scenarios.play_on_small_host, True)
    report.check("the host's want of memory is no forfeit, without cgroups", scenarios.play_on_small_host, False)
    report.check("the command that rehearse gives turns cgroups on", scenarios.follow_cgroup_remedy)


def check_service(report: Report, has_namespaces: bool) -> None:
    report.check("the service starts and answers /healthz", scenarios.start_service)
    report.check("the service plays an event with cgroups", scenarios.finish_service_event, has_namespaces)
    report.check("the service stops cleanly", scenarios.stop_service)


def check_share(report: Report, _has_namespaces: bool) -> None:
    report.check("no bot forfeits on a 9p share", scenarios.play_on_share)


PARTS = {"tests": check_tests, "scope": check_scope, "service": check_service, "share": check_share}
NAMESPACES = {"allowed": True, "refused": False}


def chosen(key: str, choices: list[str]) -> list[str]:
    words: list[str] = REQUEST[key].split(",")
    if not set(words) <= set(choices):
        sys.exit(f"GUEST_{key.upper()} must be some of {','.join(choices)}")
    return words


def main() -> None:
    parts = chosen("parts", list(PARTS))
    modes = chosen("namespaces", list(NAMESPACES))
    print(f"Linux {os.uname().release}, Landlock ABI {machine.landlock_abi()}")
    machine.mount_logs()

    report = Report()
    if report.check("set up, on cgroups version 2", machine.set_up):
        for mode in modes:
            report.heading = f"namespaces {mode}"
            if report.check("set the kernel so", machine.set_namespaces, NAMESPACES[mode]):
                for part in parts:
                    PARTS[part](report, NAMESPACES[mode])

    print(f"{report.outcomes.count(True)} passed, {report.outcomes.count(False)} failed")
    (LOGS / "verdict").write_text("passed" if all(report.outcomes) else "failed")


if __name__ == "__main__":
    main()
