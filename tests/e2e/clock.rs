//! The clock's judgements. Margins are wide, and the benchmark measures the narrow ones.

use std::process::Command;

use serde_json::json;

use crate::support::{
    BINARY, Output, Running, Scratch, assert_has, eventually, processes_marked, signal,
};

#[test]
fn a_late_answer_is_dropped_and_the_next_request_says_so() {
    let scratch = Scratch::new();
    scratch.scripted("bot", "if step == 1: burn(600)\nprint(step, message['time_ms'] < 400, message.get('last', {}).get('late'), file=sys.stderr)\nreply = 'right' if step == 1 else 'down'");
    let output = scratch.play("bot --steps 3 --move-time 400ms");
    assert_eq!(
        scratch.actions(),
        [json!([null]), json!(["down"]), json!(["down"])]
    );
    assert_has(&output.stderr, "2 True True");
    assert_has(&output.stderr, "3 False False");
}

#[test]
fn a_time_out_comes_with_its_evidence() {
    let scratch = Scratch::new();
    scratch.scripted("bot", "burn(1000)");
    let summary = scratch
        .run("match bot --steps 1 --move-time 50ms --log log.jsonl")
        .ok()
        .stdout;
    [
        "bot missed step 1: charged",
        "wall",
        "CPU",
        "waiting for a core",
    ]
    .into_iter()
    .for_each(|part| assert_has(&summary, part));
    let evidence = &scratch.faults()[0]["evidence"];
    assert!(
        evidence["cpu_ms"].as_f64() > Some(50.0)
            && evidence["wall_ms"].as_f64() > Some(50.0)
            && evidence["wait_ms"].is_f64(),
        "{evidence}"
    );
}

#[test]
fn the_bank_is_drawn_on_until_it_is_empty() {
    let scratch = Scratch::new();
    scratch.scripted("bot", "burn(300)");
    scratch.play("bot --steps 3 --move-time 100ms --set bank=500ms");
    assert_eq!(
        scratch.actions(),
        [json!(["wait"]), json!(["wait"]), json!([null])]
    );
}

#[test]
fn start_up_has_its_own_allowance() {
    let scratch = Scratch::new();
    scratch.scripted("bot", "");
    scratch.manifest(
        "bot",
        "stdio",
        &["sh", "-c", "sleep 0.5; python3 bot.py pass"],
        "",
    );
    assert_eq!(
        scratch.play("bot --steps 2 --move-time 200ms").finisher()["faults"]["timeout"],
        0
    );
}

#[test]
fn a_bot_that_is_still_busy_after_ready_is_halted_so_that_step_1_starts_from_settled_counters() {
    let scratch = Scratch::new();
    let bot = "import signal, sys
woken = []
signal.signal(signal.SIGCONT, lambda *_: woken.append('down'))
sys.stdin.readline()
print('ready', flush=True)
while not woken: pass
sys.stdin.readline()
print(woken[0], flush=True)";
    scratch.manifest("bot", "stdio", &["python3", "-c", bot], "");
    scratch.play("bot --steps 1");
    assert_eq!(scratch.actions(), [json!(["down"])]);
}

/// The binary on one core with `count` busy loops, which last as long as the returned processes.
fn crowded(scratch: &Scratch, count: usize, line: &str) -> (Command, Vec<Running>) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let core = status
        .split("Cpus_allowed_list:")
        .nth(1)
        .unwrap()
        .trim_start()
        .split(|symbol: char| !symbol.is_ascii_digit())
        .next()
        .unwrap();
    let hogs = (0..count).map(|_| {
        Running::start(Command::new("taskset").args([
            "-c",
            core,
            "sh",
            "-c",
            "while :; do :; done",
        ]))
    });
    let mut command = scratch.command_for("taskset");
    command
        .args(["-c", core, BINARY])
        .args(line.split_whitespace());
    (command, hogs.collect())
}

#[test]
fn the_hosts_delay_is_not_charged_wherever_the_bot_works() {
    let scratch = Scratch::new();
    scratch.compile("worker.c", "bot/worker", &[]);
    let timeouts = |script: &str, rule: &str| {
        scratch.manifest("bot", "stdio", &["sh", "-c", script], "");
        let (mut command, _hogs) = crowded(
            &scratch,
            5,
            &format!("match bot --steps 2 --move-time 100ms --json --set {rule}"),
        );
        Output::of(&mut command).json()["players"][0]["faults"]["timeout"]
            .as_u64()
            .unwrap()
    };
    for script in [
        "exec ./worker 40",
        "./worker 40 0 thread",
        "./worker 40 0 child",
        "cat | ./worker 40 | cat",
    ] {
        assert_eq!(timeouts(script, "clock=fair"), 0, "{script}");
    }
    assert_eq!(timeouts("exec ./worker 40", "clock=wall"), 2);
}

#[test]
fn start_up_is_on_the_fair_clock_too() {
    let scratch = Scratch::new();
    scratch.compile("worker.c", "bot/worker", &[]);
    let script = "python3 -Sc 'import time\nwhile time.process_time() < 0.2: pass'; exec ./worker";
    scratch.manifest("bot", "stdio", &["sh", "-c", script], "");
    let (mut command, _hogs) = crowded(
        &scratch,
        5,
        "match bot --steps 1 --json --set start_time=700ms",
    );
    Output::of(&mut command).finisher();
}

#[test]
fn work_and_sleep_are_charged_wherever_they_happen() {
    let scratch = Scratch::new();
    scratch.compile("worker.c", "bot/worker", &[]);
    for work in ["150 0 thread", "150 0 child", "0 200 child", "40 120 plain"] {
        scratch.manifest(
            "bot",
            "stdio",
            &["sh", "-c", &format!("setsid -w ./worker {work}")],
            "",
        );
        assert_eq!(
            scratch.play("bot --steps 1 --move-time 50ms").json()["players"][0]["faults"]["timeout"],
            1,
            "{work}"
        );
    }
}

#[test]
fn a_lone_threads_sleep_is_charged_though_it_is_awake_at_the_limit() {
    let scratch = Scratch::new();
    scratch.scripted("bot", "time.sleep(0.15); burn(150)");
    assert_eq!(
        scratch.play("bot --steps 1 --move-time 200ms").json()["players"][0]["faults"]["timeout"],
        1
    );
}

#[test]
fn an_idle_bot_is_paused_while_its_rival_thinks() {
    let scratch = Scratch::new();
    scratch.scripted("spinner", "if step == 1: subprocess.Popen(['sh', '-c', 'while :; do :; done', sys.argv[2] + '-child'], start_new_session=True)");
    scratch.scripted("thinker", "if step == 2: time.sleep(1000)");
    let _match = scratch.start("match spinner thinker --move-time 100s");
    eventually("the spinner's child to be stopped", || {
        let child = *processes_marked(&format!("{}-child", scratch.marker())).first()?;
        std::fs::read_to_string(format!("/proc/{child}/status"))
            .ok()
            .filter(|status| status.contains("State:\tT"))
    });
}

#[test]
fn a_frozen_host_costs_no_bot_a_step() {
    let scratch = Scratch::new();
    scratch.scripted(
        "bot",
        "subprocess.run(['sh', '-c', 'read line < /dev/null; kill -STOP $$', sys.argv[2] + '-child'])",
    );
    let running = scratch.start("match bot --steps 1 --move-time 2s --json");
    let child = eventually("the bot to think", || {
        let child = *processes_marked(&format!("{}-child", scratch.marker())).first()?;
        std::fs::read_to_string(format!("/proc/{child}/status"))
            .ok()?
            .contains("State:\tT")
            .then_some(child)
    });
    running.signal("STOP");
    // This is the fault itself: the referee and the bot both stand still for longer than the limit.
    std::thread::sleep(std::time::Duration::from_millis(2500));
    signal("CONT", &[running.id() as i32, child]);
    assert_eq!(running.finish().finisher()["faults"]["timeout"], 0);
}

#[test]
fn starvation_voids_the_match_and_blames_no_bot() {
    let scratch = Scratch::new();
    scratch.compile("worker.c", "bot/worker", &[]);
    scratch.manifest("bot", "stdio", &["./worker", "1000"], "");
    let (mut command, _hogs) = crowded(
        &scratch,
        5,
        "match bot --move-time 100ms --set host_wait=1ms --json",
    );
    let output = Output::of(&mut command);
    assert_eq!((output.code, output.stdout.as_str()), (Some(3), ""));
    assert_eq!(
        output
            .stderr
            .matches("the match is void, and is played again")
            .count(),
        2
    );
    assert_has(output.stderr, "error: the host starved bot in step 1");
}
