//! Programs that do ordinary things run on ordinary hosts, old and new.

use crate::support::{Scratch, assert_has, assert_has_all, column, run};

/// What each kind of host lacks, as `MAZEARENA_WITHOUT` names it.
const HOSTS: [&str; 6] = [
    // The newest.
    "",
    // Ubuntu 22.04.
    "cgroups,landlock-2",
    // Debian 12.
    "cgroups,landlock-3",
    // Ubuntu 24.04, which refuses namespaces.
    "cgroups,namespaces,landlock-5",
    // Containers on the newest and the oldest.
    "cgroups,namespaces",
    "cgroups,namespaces,landlock-2",
];
const MATCH: &str = "match bot --steps 2 --json --stderr --move-time 100s \
                     --set start_time=100s --set sandbox=require";

/// Asserts that the bot that `write_bot` makes plays on each of `hosts`.
fn assert_plays_on(hosts: &[&'static str], write_bot: impl Fn(&Scratch)) {
    for host in hosts {
        let scratch = Scratch::without(host);
        write_bot(&scratch);
        let output = scratch.run(MATCH);
        let player = output.first_player();
        assert_eq!(
            player["actions"], 2,
            "without {host}: {player}\n{}",
            output.stderr
        );
    }
}

/// Asserts that a bot that runs the Python `code` in its first step plays on every host.
fn assert_runs(code: &str) {
    let indented = code.replace('\n', "\n    ");
    assert_plays_on(&HOSTS, |scratch| {
        scratch.scripted_bot("bot", &format!("if step == 1:\n    {indented}"));
    });
}

fn write_pool_bot(scratch: &Scratch, start_method: &str) {
    let source = format!(
        "import multiprocessing, sys
if __name__ == '__main__':
    with multiprocessing.get_context('{start_method}').Pool(2) as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]
    input()
    print('ready', flush=True)
    for line in sys.stdin:
        print('wait', flush=True)"
    );
    scratch.write("bot/bot.py", source);
    scratch.write("bot/bot.toml", "transport = 'stdio'");
}

#[test]
fn a_pool_by_fork_or_spawn() {
    for method in ["fork", "spawn"] {
        assert_plays_on(&HOSTS, |scratch| write_pool_bot(scratch, method));
    }
}

/// The version of Landlock that the kernel has.
fn landlock_version(scratch: &Scratch) -> u32 {
    let script = "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))";
    let output = scratch.run_program("python3", &["-c", script]).ok();
    output.stdout.trim().parse().unwrap()
}

#[test]
fn a_pool_by_forkserver_plays_where_unix_sockets_are_contained_and_is_explained_elsewhere() {
    for host in ["", "cgroups,namespaces", "landlock-9"] {
        let scratch = Scratch::without(host);
        write_pool_bot(&scratch, "forkserver");
        if host != "landlock-9" && landlock_version(&scratch) >= 9 {
            scratch.run(MATCH).finisher();
        } else {
            let output = scratch.run("check bot --set start_time=60s");
            assert_eq!(output.code, Some(1));
            assert_has_all(output.stdout, &["`forkserver`", "`fork` or `spawn`"]);
        }
    }
}

#[test]
fn a_manager_is_explained_where_it_cannot_have_its_socket() {
    let scratch = Scratch::without("landlock-9");
    let code = "import multiprocessing; multiprocessing.get_context('fork').Manager()";
    scratch.scripted_bot("bot", code);
    let output = scratch.run("check bot --move-time 60s");
    assert_has_all(output.stdout, &["`multiprocessing.Manager`", "Queue"]);
}

#[test]
fn copying_moving_and_linking_its_own_files() {
    assert_runs(
        "import shutil
os.makedirs('a/b')
shutil.copy('bot.py', 'a/copy')
os.chmod('a/copy', 0o640)
os.utime('a/copy', (1, 2))
shutil.copy2('a/copy', 'a/again')
os.rename('a/again', 'a/b/moved')
os.link('a/b/moved', os.environ['TMPDIR'] + '/linked')
found = os.stat(os.environ['TMPDIR'] + '/linked')
assert (found.st_mode & 0o777, found.st_mtime) == (0o640, 2), found
shutil.copytree('a', 'c')
shutil.rmtree('a')",
    );
}

#[test]
fn ending_its_own_children() {
    assert_runs(
        "import signal
try:
    subprocess.run(['sleep', '1000'], timeout=0.05)
    reply = None
except subprocess.TimeoutExpired:
    pass
child = subprocess.Popen(['sleep', '1000'], start_new_session=True)
os.killpg(child.pid, signal.SIGTERM)
assert child.wait() == -signal.SIGTERM",
    );
}

#[test]
fn writing_a_log_beside_itself_changes_no_snapshot() {
    assert_runs(
        "open('debug.log', 'w').write('x')
open(os.path.dirname(os.path.realpath(sys.argv[0])) + '/other.log', 'w')",
    );

    let scratch = Scratch::new();
    let code = "assert step > 1 or not os.path.exists('debug.log')
for log in ['debug.log', 'data/debug.log', 'old.log']: open(log, 'a').write('x')
assert len(open('data/weights', 'rb').read()) == 5 << 20";
    scratch.scripted_bot("teams/large", code);
    scratch.write("teams/large/old.log", vec![0; 5 << 20]);
    scratch.write("teams/large/data/weights", vec![0; 5 << 20]);
    let event = "bots = ['teams/*', 'house:random']\nrules.steps = 2\nrules.move_time = '100s'";
    scratch.write("cup.toml", event);
    let standings = scratch.data("run cup.toml");
    assert_eq!(column(&standings["standings"], "forfeits"), [0, 0]);
}

#[test]
fn setting_its_cores_seems_to_work_and_changes_nothing() {
    // .NET sets each thread's cores, and gives up if that fails.
    assert_runs(
        "cores = os.sched_getaffinity(0)
os.sched_setaffinity(0, {min(cores)})
assert os.sched_getaffinity(0) == cores
assert os.environ['DOTNET_EnableWriteXorExecute'] == '0'",
    );
}

#[test]
fn a_build_that_renames_between_folders_and_makes_a_program() {
    assert_plays_on(&HOSTS, |scratch| {
        scratch.copy("tests/bots/worker.c", "bot/worker.c");
        // Unlike `mv`, this does not copy when it can't rename.
        let script = "mkdir out && cc -pthread -o out/worker worker.c && chmod 700 out/worker && \
                      python3 -c \"import os; os.rename('out/worker', 'worker')\"";
        let build = format!("build = {}", serde_json::json!(["sh", "-c", script]));
        scratch.manifest("bot", "stdio", &["./worker"], &build);
    });
}

#[test]
fn go_with_its_signals() {
    // The collector can't stop the spinning goroutine except by a signal.
    let source = r#"package main
        import ("bufio"; "fmt"; "os"; "runtime")
        func main() {
            go func() { for {} }()
            word := "ready"
            for lines := bufio.NewReader(os.Stdin); ; word = "wait" {
                if _, err := lines.ReadString('\n'); err != nil { return }
                runtime.GC()
                fmt.Println(word)
            }
        }"#;
    assert_plays_on(&[HOSTS[0], HOSTS[5]], |scratch| {
        scratch.write("bot/main.go", source);
        let build = "build = ['go', 'build', '-o', 'bot', 'main.go']";
        scratch.manifest("bot", "stdio", &["./bot"], build);
    });
}

#[test]
fn java_with_a_temporary_file() {
    let source = r#"
        public class Bot {
            public static void main(String[] args) throws Exception {
                java.io.File.createTempFile("bot", ".txt").deleteOnExit();
                var in = new java.util.Scanner(System.in);
                for (var word = "ready"; in.hasNextLine(); word = "wait") {
                    in.nextLine();
                    System.out.println(word);
                }
            }
        }"#;
    assert_plays_on(&[HOSTS[0], HOSTS[5]], |scratch| {
        scratch.write("bot/Bot.java", source);
        scratch.manifest(
            "bot",
            "stdio",
            &["java", "Bot"],
            "build = ['javac', 'Bot.java']",
        );
    });
}

#[test]
fn a_host_without_time_zones_is_told_which_package_to_install() {
    let scratch = Scratch::new();
    let schedule = "schedule = { cron = '0 18 * * *', timezone = 'Asia/Ho_Chi_Minh' }";
    scratch.write_cup(schedule, 2);
    scratch.write("no-zones/README", "");
    let mut command = scratch.command("rehearse cup.toml");
    let output = run(command.env("TZDIR", scratch.path("no-zones")));
    assert_has(output.stderr, "install the package `tzdata`");
}
