"""What the end-to-end tests can't try: delegated cgroups, the kernel's OOM killer, the service unit and a 9p share."""

import json
import shutil
import urllib.request
from pathlib import Path
from typing import Any

from machine import HOME, PROJECT, SERVICE_USER, SHARE, USER, Shell, expect, wait_until

SERVICE_CLASS = Path("/srv/mazearena")
SERVICE_DATA = Path("/var/lib/mazearena")
SERVICE_CGROUP = Path("/sys/fs/cgroup/system.slice/mazearena.service")
SITE = "http://127.0.0.1:8080"
# The exit status.
HOSTS_FAULT = 3

# The times are long because an emulated processor is slow.
RULES = {
    "steps": 3,
    "move_time": "60s",
    "start_time": "60s",
    "sandbox": "require",
    "memory": "48MiB",
    "processes": 8,
}
GOOD = "pass"
HOARDER = "hoard = b'x' * (100 << 20); time.sleep(1000)"
FORKER = "for _ in range(20): os.fork() or time.sleep(1000)"


def write_scripted_bot(folder: Path, code: str) -> None:
    folder.mkdir(parents=True)
    shutil.copy(PROJECT / "tests/bots/scripted.py", folder / "bot.py")
    command = json.dumps(["python3", "bot.py", code])
    (folder / "bot.toml").write_text(f'transport = "stdio"\ncommand = {command}\n')


def copy_example_bot(name: str, folder: Path) -> None:
    shutil.copytree(PROJECT / "bots/examples" / name, folder)


def write_cup(file: Path) -> None:
    lines = ['format = "round-robin"', 'bots = ["teams/*"]', "pairs = 1", "seed = 1"]
    lines += [f"rules.{rule} = {json.dumps(value)}" for rule, value in RULES.items()]
    file.write_text("\n".join(lines) + "\n")


def expect_protections(log: str, has_namespaces: bool) -> None:
    wanted = {"cgroup", "landlock", "seccomp"}
    header = json.loads(log.splitlines()[0])
    for bot in header["bots"]:
        protections = set(bot["protections"])
        is_right = wanted <= protections and ("namespaces" in protections) == has_namespaces
        expect(is_right, f"{bot['id']} had the protections {bot['protections']}")


def expect_forfeits(result: dict[str, Any], codes: dict[str, str | None]) -> None:
    """`codes` has the forfeit code of each bot that must forfeit. All the others must finish."""
    for player in result["players"]:
        code = codes.get(player["id"])
        is_right = player.get("forfeit_code") == code and player["status"] == ("forfeited" if code else "finished")
        expect(is_right, f"{player['id']} {player['status']}: {player['reason']}")


def folder_with_bot(shell: Shell, code: str) -> Path:
    folder = Path(shell.run("mktemp", "-d", "-p", HOME, user=USER).strip())
    write_scripted_bot(folder / "teams/bot", code)
    return folder


def play_in_scope(shell: Shell, has_namespaces: bool, code: str, forfeit_code: str | None) -> None:
    """Plays one bot, with mazearena alone in a cgroup that the user's systemd delegates to it."""
    folder = folder_with_bot(shell, code)
    scope = ["systemd-run", "--user", "--scope", "-p", "Delegate=yes"]
    match = ["mazearena", "match", "teams/bot", "--json", "--stderr", "--log", "log.jsonl"]
    rules = [f"--set={rule}={value}" for rule, value in RULES.items()]
    result = shell.run(*scope, *match, *rules, user=USER, folder=folder)
    expect_protections((folder / "log.jsonl").read_text(), has_namespaces)
    expect_forfeits(json.loads(result), {"bot": forfeit_code})


def play_on_small_host(shell: Shell, is_delegated: bool) -> None:
    """Plays a bot that keeps within its own limit, in a scope that has less memory than that."""
    folder = folder_with_bot(shell, HOARDER)
    properties = ["MemoryMax=80M", "MemorySwapMax=0", "OOMPolicy=continue", f"Delegate={is_delegated}"]
    scope = ["systemd-run", "--user", "--scope", *(f"--property={setting}" for setting in properties)]
    rules = [f"--set={rule}={value}" for rule, value in (RULES | {"memory": "512MiB"}).items()]
    ended = shell.attempt(*scope, "mazearena", "match", "teams/bot", *rules, user=USER, folder=folder)
    expect(ended.returncode == HOSTS_FAULT, f"the status is {ended.returncode}: {ended.stdout}")
    expect("memory" in ended.stderr, f"the message is: {ended.stderr}")


def follow_cgroup_remedy(shell: Shell) -> None:
    """Runs `rehearse` as from a shell, and again with the command that it gives for cgroups."""
    folder = folder_with_bot(shell, GOOD)
    copy_example_bot("python-stdio", folder / "teams/other")
    write_cup(folder / "cup.toml")

    def remedies(*prefix: str) -> dict[str, str]:
        report = shell.run(*prefix, "mazearena", "rehearse", "cup.toml", "--json", user=USER, folder=folder)
        return {missing["name"]: missing["remedy"] for missing in json.loads(report)["missing_protections"]}

    prefix, _ = remedies()["cgroup"].split(" mazearena ")
    expect("cgroup" not in remedies(*prefix.split()), f"`{prefix}` did not turn cgroups on")


def get(path: str) -> str:
    with urllib.request.urlopen(SITE + path, timeout=60) as response:
        return str(response.read().decode())


def service_state(shell: Shell) -> dict[str, str]:
    properties = "ActiveState,Result,ExecMainStatus,MainPID,NRestarts"
    lines = shell.run("systemctl", "show", "mazearena", "-p", properties).splitlines()
    return dict(line.split("=", 1) for line in lines)


def expect_service_up(shell: Shell) -> None:
    state = service_state(shell)
    expect(state["ActiveState"] == "active" and state["NRestarts"] == "0", f"the service ended: {state}")


def start_service(shell: Shell) -> None:
    for folder in (SERVICE_CLASS, SERVICE_DATA):
        shutil.rmtree(folder, ignore_errors=True)
    copy_example_bot("python-stdio", SERVICE_CLASS / "teams/stdio")
    copy_example_bot("python-files", SERVICE_CLASS / "teams/files")
    # The service must outlive a bot that the kernel kills for its memory.
    write_scripted_bot(SERVICE_CLASS / "teams/hoarder", HOARDER)
    write_cup(SERVICE_CLASS / "class-league.toml")
    shell.run("systemctl", "enable", "--now", "mazearena")

    def is_healthy() -> bool:
        expect_service_up(shell)
        try:
            return get("/healthz").strip() == "ok"
        except OSError:
            return False

    wait_until("/healthz", is_healthy)
    owner = Path("/proc", service_state(shell)["MainPID"]).owner()
    expect(owner == SERVICE_USER, f"the service runs as {owner}")


def finish_service_event(shell: Shell, has_namespaces: bool) -> None:
    def is_finished() -> bool:
        is_known = bool(json.loads(get("/api/events")))
        return is_known and json.loads(get("/api/events/class-league/standings"))["finished"]

    wait_until("the event to end", is_finished)
    expect_service_up(shell)
    data = ["--data", str(SERVICE_DATA)]
    results = json.loads(shell.run("mazearena", "matches", "--json", *data, user=SERVICE_USER, folder=SERVICE_DATA))
    expect(len(results) == 6, f"{len(results)} matches were played, and not 6")
    for result in results:
        expect_forfeits(result, {"hoarder": "memory_limit"})
        log = SERVICE_DATA / f"{result['id']}.jsonl"
        shell.run("mazearena", "replay", result["id"], "--save", log, *data, user=SERVICE_USER, folder=SERVICE_DATA)
        expect_protections(log.read_text(), has_namespaces)


def stop_service(shell: Shell) -> None:
    was_active = service_state(shell)["ActiveState"] == "active"
    shell.run("systemctl", "stop", "mazearena")
    shell.run("journalctl", "--unit", "mazearena", "--no-pager")
    expect(was_active, "the service was not running")
    state = service_state(shell)
    expect(state["ActiveState"] == "inactive" and state["Result"] == "success", f"the service ended badly: {state}")
    expect(not SERVICE_CGROUP.exists(), "the service's cgroup is left")
    left = shell.attempt("pgrep", "--list-full", "--uid", SERVICE_USER).stdout
    expect(not left, f"processes are left: {left}")


def play_on_share(shell: Shell) -> None:
    """Plays a cup whose class folder and data folder are on 9p, as they are under WSL's /mnt/c."""
    folder = Path(shell.run("mktemp", "-d", "-p", SHARE).strip())
    copy_example_bot("python-stdio", folder / "teams/stdio")
    copy_example_bot("python-files", folder / "teams/files")
    write_cup(folder / "cup.toml")
    shell.run("chown", "-R", f"{USER}:", folder)
    shell.run("mazearena", "run", "cup.toml", "--data", "data", user=USER, folder=folder)
    results = json.loads(shell.run("mazearena", "matches", "--json", "--data", "data", user=USER, folder=folder))
    expect(len(results) == 2, f"{len(results)} matches were played, and not 2")
    for result in results:
        # This puts the bots' stderr in the log.
        shell.run("mazearena", "replay", result["id"], "--stderr", "--data", "data", user=USER, folder=folder)
        expect_forfeits(result, {})
