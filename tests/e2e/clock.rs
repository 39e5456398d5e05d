//! The clock's judgements. Margins are wide, and the benchmark measures the narrow ones.

use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::support::{
    BINARY, Output, Running, Scratch, assert_has, assert_has_all, eventually, first_allowed_core,
    processes_marked, signal,
};

#[test]
fn a_late_answer_is_dropped_and_the_next_request_says_so() {
    let scratch = Scratch::new();
    scratch.scripted_bot(
        "bot",
        "if step == 1: burn(600)
was_late = message.get('last', {}).get('late')
print(step, message['time_ms'] < 400, was_late, file=sys.stderr)
reply = 'right' if step == 1 else 'down'",
    );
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
    scratch.scripted_bot("bot", "burn(1000)");
    let summary = scratch
        .run("match bot --steps 1 --move-time 50ms --log log.jsonl")
        .ok()
        .stdout;
    assert_has_all(
        summary,
        &[
            "bot missed step 1: charged",
            "wall",
            "CPU",
            "waiting for a core",
        ],
    );
    let evidence = &scratch.faults()[0]["evidence"];
    assert!(evidence["cpu_ms"].as_f64() > Some(50.0), "{evidence}");
    assert!(evidence["wall_ms"].as_f64() > Some(50.0), "{evidence}");
    assert!(evidence["wait_ms"].is_f64(), "{evidence}");
}

#[test]
fn the_bank_is_drawn_on_until_it_is_empty() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "burn(300)");
    // Each step draws 200 ms or more. The bank is just short of three such steps, which leaves the
    // first two the most room for time that a hypervisor takes.
    scratch.play("bot --steps 3 --move-time 100ms --set bank=580ms");
    assert_eq!(
        scratch.actions(),
        [json!(["wait"]), json!(["wait"]), json!([null])]
    );
}

#[test]
fn start_up_has_its_own_allowance() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "");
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

/// Runs the binary on one core, which it shares with five busy loops.
fn run_crowded(scratch: &Scratch, line: &str) -> Output {
    let core = first_allowed_core();
    let busy_loop = ["-c", &core, "sh", "-c", "while :; do :; done"];
    let _busy_loops: Vec<Running> = (0..5)
        .map(|_| scratch.start_program("taskset", &busy_loop))
        .collect();
    let mut arguments = vec!["-c", &core, BINARY];
    arguments.extend(line.split_whitespace());
    scratch.run_program("taskset", &arguments)
}

/// Waits until the process that a bot has marked as its child is stopped, and returns its id.
fn wait_for_stopped_child(scratch: &Scratch) -> u32 {
    let marker = format!("{}-child", scratch.marker());
    eventually("the bot's child to be stopped", || {
        processes_marked(&marker)
            .into_iter()
            .find(|&child| is_stopped(child))
    })
}

fn has_sentinel(referee: &Running) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", referee.id())).unwrap();
    let mut names = threads.flat_map(|it| fs::read_to_string(it.unwrap().path().join("comm")));
    names.any(|name| name == "sentinel\n")
}

fn is_stopped(process: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    status.contains("State:\tT")
}

#[test]
fn the_hosts_delay_is_not_charged_wherever_the_bot_works() {
    let scratch = Scratch::new();
    scratch.compile_worker("bot");
    let timeouts = |script: &str, rule: &str| {
        scratch.manifest("bot", "stdio", &["sh", "-c", script], "");
        let line = format!("match bot --steps 2 --move-time 100ms --json --set {rule}");
        let player = run_crowded(&scratch, &line).first_player();
        player["faults"]["timeout"].as_u64().unwrap()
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
    scratch.compile_worker("bot");
    let script = "python3 -Sc 'import time\nwhile time.process_time() < 0.2: pass'; exec ./worker";
    scratch.manifest("bot", "stdio", &["sh", "-c", script], "");
    run_crowded(
        &scratch,
        "match bot --steps 1 --json --set start_time=700ms",
    )
    .finisher();
}

#[test]
fn work_and_sleep_are_charged_wherever_they_happen() {
    let scratch = Scratch::new();
    scratch.compile_worker("bot");
    // The sleeps are long, since a bot gets the benefit of any time for which the referee stalls.
    for work in [
        "500 0 thread",
        "500 0 child",
        "0 2000 child",
        "40 2000 plain",
    ] {
        let script = format!("setsid -w ./worker {work}");
        scratch.manifest("bot", "stdio", &["sh", "-c", &script], "");
        let player = scratch
            .play("bot --steps 1 --move-time 50ms")
            .first_player();
        assert_eq!(player["faults"]["timeout"], 1, "{work}");
    }
}

#[test]
fn a_lone_threads_sleep_is_charged_though_it_is_awake_at_the_limit() {
    let scratch = Scratch::new();
    scratch.scripted_bot("bot", "time.sleep(0.4); burn(400)");
    let player = scratch
        .play("bot --steps 1 --move-time 500ms")
        .first_player();
    assert_eq!(player["faults"]["timeout"], 1);
}

#[test]
fn an_idle_bot_is_paused_while_its_rival_thinks() {
    let scratch = Scratch::new();
    let spin = "if step == 1:
    command = ['sh', '-c', 'while :; do :; done', sys.argv[2] + '-child']
    subprocess.Popen(command, start_new_session=True)";
    scratch.scripted_bot("spinner", spin);
    scratch.scripted_bot("thinker", "if step == 2: time.sleep(1000)");
    let _match = scratch.start("match spinner thinker --move-time 100s");
    wait_for_stopped_child(&scratch);
}

#[test]
fn a_frozen_host_costs_no_bot_a_step() {
    let scratch = Scratch::new();
    // The child lives on, or the freeze could be taken for its last wait for a core.
    scratch.scripted_bot(
        "bot",
        "script = 'read line < /dev/null; kill -STOP $$; echo; read line'
command = ['sh', '-c', script, sys.argv[2] + '-child']
child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
child.stdout.readline()",
    );
    let running = scratch.start("match bot --steps 1 --move-time 2s --json --log log.jsonl");
    let child = wait_for_stopped_child(&scratch);
    // A freeze while the request is being delivered only makes the bot's clock start later.
    eventually("a sentinel to start", || {
        has_sentinel(&running).then_some(())
    });
    running.signal("STOP");
    // This is the fault itself: the referee and the bot both stand still past the limit.
    thread::sleep(Duration::from_millis(2500));
    signal("CONT", &[running.id(), child]);
    assert_eq!(running.finish().finisher()["faults"]["timeout"], 0);
    let excuse = &scratch.log("log.jsonl")[2]["excused"][0];
    assert_eq!(excuse["kind"], "stall", "{excuse}");
    assert!(
        excuse["evidence"]["stall_ms"].as_f64() > Some(2000.0),
        "{excuse}"
    );
    scratch.run("replay log.jsonl --verify").ok();
}

#[test]
fn a_bot_cannot_make_a_stall_for_itself() {
    let scratch = Scratch::new();
    let stops_itself = "subprocess.Popen(['sh', '-c', 'sleep 2; kill -CONT $PPID'])
os.kill(os.getpid(), 19)";
    let crowds_its_cores =
        "for _ in range(16): subprocess.Popen(['sh', '-c', 'while :; do :; done'])
time.sleep(20)";
    let keeps_the_kernel_busy = "import mmap
while time.process_time() < 2: mmap.mmap(-1, 64 << 20, mmap.MAP_PRIVATE | 0x8000).close()";
    for code in [stops_itself, crowds_its_cores, keeps_the_kernel_busy] {
        scratch.scripted_bot("bot", code);
        let output = scratch.play("bot --steps 1 --move-time 200ms");
        assert_eq!(output.first_player()["faults"]["timeout"], 1, "{code}");
        let evidence = &scratch.faults()[0]["evidence"];
        assert!(evidence["stall_ms"].is_f64(), "{evidence}");
    }
}

#[test]
fn a_storm_of_timers_is_no_stall() {
    let scratch = Scratch::new();
    scratch.compile("timers.c", "bot/timers", &[]);
    scratch.manifest("bot", "stdio", &["./timers"], "");
    scratch.play("bot --steps 10 --move-time 100ms");
    let late_steps: Vec<_> = scratch
        .faults()
        .iter()
        .map(|fault| fault["step"].clone())
        .collect();
    for step in [1, 3, 5, 7, 9] {
        assert!(late_steps.contains(&step.into()), "{late_steps:?}");
    }
}

#[test]
fn sentinels_run_only_while_a_bot_thinks_for_long() {
    let scratch = Scratch::new();
    // Step 1 ends when the bot is told to go on. All later steps take next to none of their time.
    let waits = "if step == 1:
    script = 'read line < /dev/null; kill -STOP $$'
    subprocess.run(['sh', '-c', script, sys.argv[2] + '-child'])";
    scratch.scripted_bot("bot", waits);
    let running =
        scratch.start("match bot --steps 1000000000 --move-time 10s --set max_missed=1000");
    let child = wait_for_stopped_child(&scratch);
    eventually("a sentinel to start", || {
        has_sentinel(&running).then_some(())
    });
    signal("CONT", &[child]);
    eventually("the sentinels to end", || {
        (!has_sentinel(&running)).then_some(())
    });
}

#[test]
fn starvation_voids_the_match_and_blames_no_bot() {
    let scratch = Scratch::new();
    scratch.compile_worker("bot");
    scratch.manifest("bot", "stdio", &["./worker", "1000"], "");
    let output = run_crowded(
        &scratch,
        "match bot --move-time 100ms --set host_wait=1ms --json",
    );
    assert_eq!(output.code, Some(3));
    assert_eq!(output.stdout, "");
    let replays = output
        .stderr
        .matches("the match is void, and is played again");
    assert_eq!(replays.count(), 2);
    assert_has(output.stderr, "error: the host starved bot in step 1");
}
