//! Nothing outlives a match, however it ends.

use std::fs;

use crate::support::{BINARY, Running, Scratch, assert_has, eventually, processes_marked, signal};

/// Leaves a grandchild in a session of its own, deaf to polite signals.
const DAEMON: &str = r#"if step == 1:
    script = 'setsid sh -c "trap : TERM HUP INT; while :; do sleep 1; done" $0-$1 &'
    subprocess.run(['sh', '-c', script, sys.argv[2], 'daemon'])"#;

/// Starts a match, and returns once its bot has a daemon and hangs in step 3.
fn hanging_match(scratch: &Scratch, rule: &str) -> Running {
    scratch.scripted_bot(
        "bot",
        &format!(
            "{DAEMON}
if step == 3: subprocess.run(['sh', '-c', 'sleep 1000; :', sys.argv[2] + '-hang'])"
        ),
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
        scratch.scripted_bot("bot", DAEMON);
        scratch.play("bot --steps 3 --move-time 20s").finisher();
        scratch.assert_no_processes();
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
        scratch.wait_for_no_processes();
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
    scratch.assert_no_processes();
    assert_has(
        scratch.run("replay log.jsonl.zst --text").ok().stdout,
        "Step 2",
    );
}

/// The children of `parent` that have the process name `name`.
fn children_named(parent: u32, name: &str) -> Vec<u32> {
    let mut children = Vec::new();
    for thread in fs::read_dir(format!("/proc/{parent}/task")).unwrap() {
        let list = fs::read_to_string(thread.unwrap().path().join("children")).unwrap_or_default();
        for child in list.split_whitespace() {
            let its_name = fs::read_to_string(format!("/proc/{child}/comm")).unwrap_or_default();
            if its_name.trim() == name {
                children.push(child.parse().unwrap());
            }
        }
    }
    children
}

#[test]
fn killing_the_sandboxs_own_processes_voids_the_match() {
    for names in [&["bot-supervisor"][..], &["bot-launcher", "bot-supervisor"]] {
        let scratch = Scratch::new();
        let running = hanging_match(&scratch, "sandbox=require");
        let hang_marker = format!("{}-hang", scratch.marker());
        let first_hang = processes_marked(&hang_marker);
        let victims: Vec<u32> = names
            .iter()
            .flat_map(|name| children_named(running.id(), name))
            .collect();
        assert_eq!(victims.len(), names.len());

        signal("KILL", &victims);
        eventually("the match to be played again", || {
            let mut hanging = processes_marked(&hang_marker).into_iter();
            hanging.find(|process| !first_hang.contains(process))
        });
        running.signal("INT");
        assert_has(running.finish().stderr, "the match is void");
        scratch.assert_no_processes();
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let scratch = Scratch::new();
    scratch
        .run("match house:random --steps 5000 --log log.jsonl")
        .ok();
    let script = "set -o pipefail; \"$0\" replay log.jsonl --text | head -n 1";
    let output = scratch.run_program("bash", &["-c", script, BINARY]).ok();
    assert_eq!(output.stdout, "Step 0\n");
    assert_eq!(output.stderr, "");
}

#[test]
fn a_bot_that_is_dead_before_the_end_message_holds_nothing_up() {
    let scratch = Scratch::new();
    // Its child keeps its pipes open, and ignores a polite request to leave.
    let code = r#"if step == 3:
    script = 'trap "" TERM; sleep 999; :'
    subprocess.Popen(['sh', '-c', script, sys.argv[2]], start_new_session=True)
    print('wait', flush=True)
    os._exit(1)"#;
    scratch.scripted_bot("bot", code);
    for _ in 0..3 {
        assert_eq!(scratch.play("bot bot --steps 3").finisher()["actions"], 3);
        scratch.wait_for_no_processes();
    }
}
