"""Setting the guest up, and running programs in it."""

import ctypes
import json
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TextIO

HOST = Path("/run/host")
LOGS = Path("/run/logs")
SHARE = Path("/mnt/share")
REQUEST = json.loads((HOST / "request.json").read_text())
PROJECT = Path(REQUEST["project"])
E2E = "/usr/local/bin/e2e"

USER = "teacher"
USER_ID = 1000
HOME = Path("/home") / USER
SERVICE_USER = "mazearena"

# It only keeps a failure from hanging.
TIMEOUT_SECONDS = 600
LANDLOCK_CREATE_RULESET = 444
LANDLOCK_CREATE_RULESET_VERSION = 1


class Failure(Exception):
    """A check did not hold."""


def expect(is_so: bool, otherwise: str) -> None:
    if not is_so:
        raise Failure(otherwise)


def wait_until(what: str, is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not is_so():
        expect(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.5)


class Shell:
    """Runs programs, and writes each with its output to a log."""

    def __init__(self, log: TextIO) -> None:
        self.log = log

    def attempt(
        self, *command: str | Path, user: str = "root", folder: Path = HOME
    ) -> subprocess.CompletedProcess[str]:
        print(f"{user}$ {shlex.join(map(str, command))}", file=self.log, flush=True)
        environment = {"PATH": "/usr/local/bin:/usr/bin:/usr/sbin", "LANG": "C.UTF-8"}
        if user == USER:
            environment |= {"HOME": str(HOME), "XDG_RUNTIME_DIR": f"/run/user/{USER_ID}"}
        result = subprocess.run(
            command,
            user=user,
            group=user,
            extra_groups=[],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
        print(result.stdout, result.stderr, sep="", file=self.log, flush=True)
        return result

    def run(self, *command: str | Path, user: str = "root", folder: Path = HOME) -> str:
        """The stdout of a program, which must succeed."""
        result = self.attempt(*command, user=user, folder=folder)
        last_words = result.stderr.strip().rpartition("\n")[2]
        expect(result.returncode == 0, f"{command[0]} ended with status {result.returncode}: {last_words}")
        return result.stdout


def landlock_abi() -> int:
    return int(ctypes.CDLL(None).syscall(LANDLOCK_CREATE_RULESET, None, 0, LANDLOCK_CREATE_RULESET_VERSION))


def mount_logs() -> None:
    LOGS.mkdir()
    subprocess.run(["mount", "-t", "9p", "-o", "trans=virtio", "logs", LOGS], check=True)


def set_up(shell: Shell) -> None:
    expect(Path("/sys/fs/cgroup/cgroup.controllers").exists(), "the cgroups are not of version 2")
    shell.run("useradd", "--create-home", "--uid", str(USER_ID), USER, folder=Path("/"))
    shell.run("loginctl", "enable-linger", USER)
    install_project(shell)
    install_service(shell)
    mount_share(shell)
    shell.run("systemctl", "start", f"user@{USER_ID}.service")


def install_project(shell: Shell) -> None:
    """Puts the sources and the binary at the paths that are compiled into the tests."""
    binary = Path(REQUEST["binary"])
    for folder in (PROJECT, binary.parent):
        folder.mkdir(parents=True, exist_ok=True)
        # The checkout may be in /root.
        shell.run("chmod", "a+rx", folder, *folder.parents)
    shell.run("tar", "-xf", HOST / "project.tar", "-C", PROJECT)
    shell.run("chmod", "-R", "a+rX", PROJECT)
    shell.run("install", HOST / "mazearena", binary)
    shell.run("install", HOST / "e2e", E2E)


def install_service(shell: Shell) -> None:
    """Follows the unit's comments, short of starting it."""
    shell.run("install", REQUEST["binary"], "/usr/local/bin/mazearena")
    shutil.copy(PROJECT / "configs/mazearena.service", "/etc/systemd/system")
    shell.run("useradd", "--system", SERVICE_USER)


def mount_share(shell: Shell) -> None:
    SHARE.mkdir()
    # As WSL mounts /mnt/c. Without `cache=mmap`, SQLite could not map its shared memory.
    options = "trans=virtio,cache=mmap,access=client,msize=65536,noatime,dirsync"
    shell.run("mount", "-t", "9p", "-o", options, "share", SHARE)
    shell.run("chmod", "a+rx", SHARE)


def set_namespaces(shell: Shell, are_allowed: bool) -> None:
    shell.run("sysctl", f"kernel.unprivileged_userns_clone={int(are_allowed)}")
    was_made = shell.attempt("unshare", "--user", "true", user=USER).returncode == 0
    expect(was_made == are_allowed, "the kernel did not follow the setting")
