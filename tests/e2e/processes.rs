//! Nothing outlives a match, however it ends.

use crate::support::{Running, Scratch, assert_has, eventually, processes_marked};

/// Leaves a grandchild in a session of its own, deaf to polite signals.
const DAEMON: &str = "if step == 1: subprocess.run(['sh', '-c', 'setsid sh -c \"trap : TERM HUP INT; while :; do sleep 1; done\" $0-$1 &', sys.argv[2], 'daemon'])";

/// Starts a match, and returns once its bot has a daemon and hangs in step 3.
fn hanging_match(scratch: &Scratch, rule: &str) -> Running {
    scratch.scripted(
        "bot",
        &format!("{DAEMON}\nif step == 3: subprocess.run(['sh', '-c', 'sleep 1000; :', sys.argv[2] + '-hang'])"),
    );
    let running = scratch.start(&format!(
        "match bot house:random --move-time 100s --log log.jsonl.zst --set {rule}"
    ));
    for part in ["daemon", "hang"] {
        eventually(part, || {
            processes_marked(&format!("{}-{part}", scratch.marker())).pop()
        });
    }
    running
}

#[test]
fn nothing_outlives_the_match() {
    for without in ["", "namespaces,cgroups"] {
        let scratch = Scratch::without(without);
        scratch.scripted("bot", DAEMON);
        scratch.play("bot --steps 3 --move-time 20s").finisher();
        assert_eq!(processes_marked(&scratch.marker()), [0; 0]);
    }
}

#[test]
fn nothing_outlives_a_sigkill_of_the_referee() {
    for (without, rule) in [
        ("", "sandbox=require"),
        ("namespaces,cgroups", "sandbox=require"),
        ("", "sandbox=off"),
    ] {
        let scratch = Scratch::without(without);
        hanging_match(&scratch, rule).signal("KILL");
        eventually("every process to go", || {
            processes_marked(&scratch.marker()).is_empty().then_some(())
        });
        assert_has(
            scratch.run("replay log.jsonl.zst --text").ok().stderr,
            "cut short",
        );
    }
}

#[test]
fn ctrl_c_leaves_a_readable_log_and_no_processes() {
    let scratch = Scratch::new();
    let running = hanging_match(&scratch, "sandbox=auto");
    running.signal("INT");
    let output = running.finish();
    assert_eq!(output.code, Some(130));
    assert_has(output.stdout, "cut short after 2 steps");
    assert_eq!(processes_marked(&scratch.marker()), [0; 0]);
    assert_has(
        scratch.run("replay log.jsonl.zst --text").ok().stdout,
        "Step 2",
    );
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let scratch = Scratch::new();
    scratch
        .run("match house:random --steps 5000 --log log.jsonl")
        .ok();
    let script = "set -o pipefail; \"$0\" replay log.jsonl --text | head -n 1";
    let output = crate::support::Output::of(scratch.command_for("bash").args([
        "-c",
        script,
        crate::support::BINARY,
    ]))
    .ok();
    assert_eq!(
        (output.stdout.as_str(), output.stderr.as_str()),
        ("Step 0\n", "")
    );
}

#[test]
fn a_bot_that_is_dead_before_the_end_message_holds_nothing_up() {
    let scratch = Scratch::new();
    // Its child keeps its pipes open, and ignores a polite request to leave.
    let child = format!(
        "subprocess.Popen(['sh', '-c', 'trap \"\" TERM; sleep 999; :', {:?}], start_new_session=True)",
        scratch.marker()
    );
    scratch.scripted(
        "bot",
        &format!("step == 3 and ({child}, print('wait', flush=True), os._exit(1))"),
    );
    for _ in 0..3 {
        assert_eq!(scratch.play("bot bot --steps 3").finisher()["actions"], 3);
        eventually("its processes to go", || {
            processes_marked(&scratch.marker()).is_empty().then_some(())
        });
    }
}
