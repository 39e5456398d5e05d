//! The sandbox, tried against files, sockets and processes that each test sets up for itself.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use crate::support::{BINARY, Output, Running, Scratch, assert_has, assert_lacks, column, run};

/// The ways in which a host can differ.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Host {
    AsItIs,
    OrdinaryUser,
    /// The kernel refuses new user namespaces, and there is no cgroup.
    NoNamespaces,
    /// It has neither, and only the first version of Landlock.
    Oldest,
    SandboxOff,
}

const SANDBOXED: [Host; 4] = [
    Host::AsItIs,
    Host::OrdinaryUser,
    Host::NoNamespaces,
    Host::Oldest,
];

/// Plays the bot `bot` on a kind of host.
fn play(scratch: &Scratch, host: Host, rules: &str) -> Output {
    let mut command = match host {
        Host::OrdinaryUser => scratch.as_ordinary_user(),
        Host::NoNamespaces => scratch.where_namespaces_are_refused(),
        Host::AsItIs | Host::Oldest | Host::SandboxOff => scratch.command_for(BINARY),
    };
    if host == Host::Oldest {
        command.env("MAZEARENA_WITHOUT", "namespaces,cgroups,landlock-2");
    }
    let is_sandboxed = host != Host::SandboxOff;
    let policy = if is_sandboxed { "require" } else { "off" };
    let flags = "--steps 3 --move-time 30s --json --stderr --log log.jsonl";
    let line = format!("match bot {flags} {rules} --set sandbox={policy}");
    command.args(line.split_whitespace());
    command.env("ORGANISER_SECRET", "hunter2");
    let output = run(&mut command).ok();

    let was_contained = scratch.had_protection("landlock") && scratch.had_protection("seccomp");
    assert_eq!(
        was_contained,
        is_sandboxed,
        "{}",
        scratch.first_bot_in_log()
    );
    if host == Host::NoNamespaces {
        assert!(!scratch.had_protection("namespaces"));
    }
    output
}

/// Asserts that each of the Python expressions from `set_up` fails in the sandbox, where the bot
/// plays on, and works without it. `set_up` also returns what must stay alive meanwhile.
fn assert_denied<Kept>(set_up: impl Fn(&Scratch) -> (Vec<String>, Kept)) {
    for host in SANDBOXED.into_iter().chain([Host::SandboxOff]) {
        let scratch = Scratch::new();
        let (attempts, _kept) = set_up(&scratch);
        let lines: String = attempts
            .iter()
            .map(|attempt| format!("\n    attempt(lambda: {attempt})"))
            .collect();
        scratch.scripted_bot(
            "bot",
            &format!("if step == 1:\n    import fcntl, resource, socket{lines}"),
        );
        scratch.write("shared/README", "");
        let output = play(&scratch, host, "--set readable=shared");
        output.finisher();
        let expected = if host == Host::SandboxOff {
            "| ALLOWED"
        } else {
            "| DENIED"
        };
        assert_eq!(
            output.stderr.matches(expected).count(),
            attempts.len(),
            "{host:?}: {attempts:#?}\n{}",
            output.stderr
        );
    }
}

#[test]
fn a_bot_cannot_read_a_rival_or_the_organiser() {
    assert_denied(|scratch| {
        scratch.write("rival/bot.py", "secret");
        fs::create_dir_all(scratch.path("bot")).unwrap();
        std::os::unix::fs::symlink(scratch.path("rival/bot.py"), scratch.path("bot/link")).unwrap();
        let attempts = vec![
            format!("open({:?}).read()", scratch.path("rival/bot.py")),
            format!("os.listdir({:?})", scratch.path("rival")),
            "open('link').read()".into(),
            format!("open('/proc/{}/cmdline').read()", std::process::id()),
            "open(f'/proc/{os.getppid()}/environ').read()".into(),
            "os.stat('/' if 'ORGANISER_SECRET' in os.environ else '/missing')".into(),
        ];
        (attempts, ())
    });
}

#[test]
fn an_interpreter_that_a_bot_names_opens_no_way_to_a_rival() {
    let scratch = Scratch::new();
    scratch.write("rival/lib/secret", "");
    scratch.write(
        "mine/pyvenv.cfg",
        format!("home = {}", scratch.path("rival/bin").display()),
    );
    fs::create_dir(scratch.path("mine/bin")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", scratch.path("mine/bin/python")).unwrap();
    std::os::unix::fs::symlink(scratch.path("rival"), scratch.path("mine/lib")).unwrap();
    let script = format!("cat {:?}", scratch.path("rival/lib/secret"));
    scratch.manifest(
        "bot",
        "stdio",
        &[
            scratch.path("mine/bin/python").to_str().unwrap(),
            "-c",
            &script,
        ],
        "",
    );
    assert_has(
        play(&scratch, Host::AsItIs, "").stderr,
        "secret: Permission denied",
    );
}

#[test]
fn a_bot_cannot_change_anything_outside_its_own_folder() {
    assert_denied(|scratch| {
        scratch.write("grades.csv", "A");
        let grades = scratch.path("grades.csv");
        let home = "os.environ['TMPDIR']";
        let attempts = vec![
            format!("open({:?}, 'w')", scratch.path("new")),
            format!("open({grades:?}, 'a')"),
            format!("(os.symlink({grades:?}, {home} + '/link'), open({home} + '/link', 'w'))"),
            format!("os.truncate({grades:?}, 0)"),
            format!("os.chmod({grades:?}, 0o777)"),
            format!("os.utime({grades:?}, (0, 0))"),
            format!("os.link({grades:?}, {:?})", scratch.path("hard")),
            format!("os.chmod({home} + '/link', 0o777)"),
            format!("os.remove({grades:?})"),
        ];
        (attempts, ())
    });
}

#[test]
fn a_bot_cannot_change_a_file_that_it_may_read() {
    assert_denied(|scratch| {
        scratch.write("shared/table", "A");
        let table = scratch.path("shared/table");
        let attempts = vec![
            format!("os.open({table:?}, os.O_RDONLY | os.O_TRUNC)"),
            format!("os.utime(os.open({table:?}, os.O_RDONLY), (0, 0))"),
            format!("os.chmod(os.open({table:?}, os.O_RDONLY), 0o777)"),
            format!("os.chmod(f'/proc/self/fd/{{os.open({table:?}, os.O_RDONLY)}}', 0o777)"),
            format!(
                "fcntl.fcntl(os.open({table:?}, os.O_RDONLY), fcntl.F_SETLEASE, fcntl.F_RDLCK)"
            ),
        ];
        (attempts, ())
    });
}

#[test]
fn a_bot_cannot_take_a_file_into_its_own_folder() {
    assert_denied(|_| {
        // Links and renames work only within one file system, and bots' folders are on this one.
        let outside = tempfile::tempdir_in("/dev/shm").unwrap();
        let grades = outside.path().join("grades.csv");
        fs::write(&grades, "A").unwrap();
        fs::set_permissions(outside.path(), fs::Permissions::from_mode(0o777)).unwrap();
        fs::set_permissions(&grades, fs::Permissions::from_mode(0o666)).unwrap();
        let home = "os.environ['TMPDIR']";
        let attempts = vec![
            format!("os.link({grades:?}, {home} + '/hard')"),
            format!("os.rename({grades:?}, {home} + '/taken')"),
        ];
        (attempts, outside)
    });
}

#[test]
fn a_bot_cannot_connect_out() {
    assert_denied(|scratch| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let unix = UnixListener::bind(scratch.path("socket")).unwrap();
        fs::set_permissions(scratch.path("socket"), fs::Permissions::from_mode(0o777)).unwrap();
        let name = scratch.marker();
        let nameless = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap());
        let attempts = vec![
            format!("socket.socket(socket.AF_UNIX).connect('\\0{name}')"),
            format!(
                "socket.create_connection(('127.0.0.1', {}))",
                tcp.local_addr().unwrap().port()
            ),
            format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
                udp.local_addr().unwrap().port()
            ),
            format!(
                "socket.socket(socket.AF_UNIX).connect({:?})",
                scratch.path("socket")
            ),
        ];
        (attempts, (tcp, udp, unix, nameless.unwrap()))
    });
}

#[test]
fn a_bot_cannot_touch_another_process_or_its_own_priority() {
    assert_denied(|_| {
        let rival = Running::start(Command::new("sleep").arg("1000"));
        let attempts = vec![
            format!("os.kill({}, 18)", rival.id()),
            format!(
                "resource.prlimit({}, resource.RLIMIT_CORE, (0, 0))",
                rival.id()
            ),
            "os.nice(1)".into(),
        ];
        (attempts, rival)
    });
}

#[test]
fn a_bot_cannot_have_signals_sent_for_it_or_join_another_group() {
    let scratch = Scratch::new();
    let rival = Running::start(Command::new("sleep").arg("1000").process_group(0));
    let code = format!(
        "import fcntl
attempt(lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {0}))
attempt(lambda: os.killpg({0}, 0))
attempt(lambda: os.kill(os.getppid(), 0))
attempt(lambda: os.kill(-1, 0))
if os.fork() == 0: attempt(lambda: os.setpgid(0, {0})); os._exit(0)
os.wait()",
        rival.id()
    );
    scratch.scripted_bot("bot", &code);
    let stderr = play(&scratch, Host::Oldest, "").stderr;
    assert_has(&stderr, "DENIED");
    assert_lacks(&stderr, "ALLOWED");
}

#[test]
fn bots_without_namespaces_share_no_memory_with_the_host_or_each_other() {
    let scratch = Scratch::new();
    let hosts = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let own = format!("/dev/shm/{}", scratch.marker());
    let code = format!(
        "attempt(lambda: os.open({:?}, os.O_RDWR | os.O_NOFOLLOW))
if step == 1: os.open({own:?}, os.O_RDWR | os.O_CREAT | os.O_EXCL)",
        hosts.path()
    );
    scratch.scripted_bot("bot", &code);
    let output = play(&scratch, Host::NoNamespaces, "");
    output.finisher();
    assert_lacks(output.stderr, "ALLOWED");
    assert!(!fs::exists(own).unwrap());
}

#[test]
fn passing_a_cap_forfeits_and_the_organiser_can_grant_more() {
    let write = "for name in range(12):
        open(os.environ['TMPDIR'] + f'/{name}', 'wb').write(b'x' * (1 << 20))";
    for (rule, tight, roomy, code) in [
        ("memory", "48MiB", "400MiB", "hoard = b'x' * (100 << 20)"),
        (
            "processes",
            "8",
            "64",
            "for _ in range(20): os.fork() or (os.setsid(), time.sleep(1000))",
        ),
        ("disk", "4MiB", "40MiB", write),
    ] {
        for host in SANDBOXED {
            let scratch = Scratch::new();
            scratch.scripted_bot(
                "bot",
                &format!("if step == 1:\n    {code}\n    time.sleep(1000)"),
            );
            play(&scratch, host, &format!("--set {rule}={tight}"))
                .forfeits(&format!("passed the {rule} limit"));
            scratch.scripted_bot(
                "bot",
                &format!("if step == 1:\n    {code}\nelse: time.sleep(0.03)"),
            );
            play(&scratch, host, &format!("--set {rule}={roomy}")).finisher();
        }
    }
}

#[test]
fn the_organiser_can_grant_a_folder() {
    let scratch = Scratch::new();
    scratch.write("data/weights.txt", "down");
    scratch.scripted_bot(
        "bot",
        &format!(
            "reply = open({:?}).read()",
            scratch.path("data/weights.txt")
        ),
    );
    assert_has(play(&scratch, Host::AsItIs, "").stderr, "PermissionError");
    play(&scratch, Host::AsItIs, "--set readable=data").finisher();
}

#[test]
fn a_build_is_contained_too() {
    for without in ["", "namespaces"] {
        let scratch = Scratch::without(without);
        let script = format!("touch built && touch {:?}", scratch.path("escaped"));
        scratch.manifest(
            "bot",
            "stdio",
            &["true"],
            &format!("build = {}", json!(["sh", "-c", script])),
        );
        let output = scratch.play("bot");
        output.forfeits("its build failed");
        assert_has(output.stderr, "escaped");
        assert!(!scratch.path("escaped").exists());
    }
}

#[test]
fn a_missing_protection_is_said_once_or_refused() {
    let scratch = Scratch::without("landlock");
    scratch.scripted_bot("bot", "");
    assert_eq!(
        scratch
            .play("bot bot --steps 1")
            .stderr
            .matches("no Landlock")
            .count(),
        1
    );
    let refused = scratch.run("match bot --set sandbox=require");
    assert_eq!(refused.code, Some(3));
    assert_has(refused.stderr, "the rules require the sandbox");
}

#[test]
fn bots_of_one_match_after_another_start_with_all_the_referees_cores() {
    let scratch = Scratch::new();
    let script = "import os; print(os.sched_getaffinity(0))";
    let cores = scratch.run_program("python3", &["-c", script]).ok().stdout;
    let code = format!("if step == 1: assert os.sched_getaffinity(0) == {cores}");
    scratch.scripted_bot("teams/a", &code);
    scratch.scripted_bot("teams/b", &code);
    let event = "bots = ['teams/*']\npairs = 2\nconcurrency = 1\n\
                 rules.steps = 200\nrules.move_time = '20s'";
    scratch.write("cup.toml", event);
    scratch.run("run cup.toml --data data").ok();
    let standings = scratch.data("standings");
    assert_eq!(standings["matches"], 4);
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
}
