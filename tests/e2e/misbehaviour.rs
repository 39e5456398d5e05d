//! Bots that crash, hang, flood or talk nonsense lose by the rules, and the match still ends.

use serde_json::json;

use crate::support::{Scratch, assert_has};

#[test]
fn a_crash_forfeits_and_shows_its_stderr() {
    for without in ["", "linux"] {
        let scratch = Scratch::without(without);
        scratch.scripted_bot("bot", "if step == 3: raise ValueError('\\x1b[2Jboom')");
        let output = scratch.run("match bot house:random --json").ok();
        output.forfeits("crashed: exit status 1");
        let players = &output.json()["players"];
        assert_eq!(players[0]["name"], "bot");
        assert_eq!(players[0]["actions"], 2);
        assert_eq!(players[1]["rank"], 1);
        assert_has(&output.stderr, "ValueError: \u{fffd}[2Jboom");
    }
}

#[test]
fn a_hang_is_cut_off_from_outside() {
    for (without, hang) in [
        ("", "while True: pass"),
        ("", "time.sleep(1000)"),
        ("", "os.kill(0, 19)"),
        ("linux", "time.sleep(1000)"),
    ] {
        let scratch = Scratch::without(without);
        scratch.scripted_bot("bot", hang);
        let output = scratch.play("bot house:random --move-time 30ms --set max_missed=3");
        output.forfeits("missed 3 steps in a row");
        assert_eq!(
            output.first_player()["faults"],
            json!({"timeout": 3, "extra_action": 0, "invalid_action": 0, "blocked": 0})
        );
    }
}

#[test]
fn bots_that_never_start_do_not_draw() {
    let scratch = Scratch::new();
    scratch.manifest("missing", "stdio", &["no-such-interpreter"], "");
    scratch.manifest("mute", "stdio", &["sh", "-c", "echo hello; sleep 1000"], "");
    scratch
        .play("missing house:random")
        .forfeits("`no-such-interpreter` is not installed");
    scratch
        .play("mute --set start_time=300ms")
        .forfeits("start-up time of 300ms; it said `hello`");
    assert_has(
        scratch.run("match missing missing").ok().stdout,
        "No winner",
    );
}

#[test]
fn nonsense_passes_and_is_logged_capped() {
    let scratch = Scratch::new();
    scratch.scripted_bot(
        "bot",
        "reply = None
os.write(1, [b'sideways', b'{\"action\": 5}', b'\\xff\\x00', b'x' * 9000][step - 1] + b'\\n')",
    );
    let player = scratch.play("bot --steps 4").finisher();
    assert_eq!(player["faults"]["invalid_action"], 4);
    assert_eq!(player["actions"], 4);
    assert_eq!(scratch.faults()[0]["text"], "sideways");
    assert!(scratch.faults()[3]["text"].as_str().unwrap().len() < 100);
}

#[test]
fn a_flood_on_stdout_forfeits() {
    let scratch = Scratch::new();
    scratch.scripted_bot("endless", "while True: os.write(1, b'x' * 65536)");
    scratch
        .play("endless house:random")
        .forfeits("flooded its stdout");
    scratch.scripted_bot("chatty", "while True: os.write(1, b'left\\n' * 10000)");
    scratch
        .play("chatty house:random")
        .forfeits("flooded its stdout");
    assert!(scratch.read("log.jsonl").len() < 100_000);
}

#[test]
fn stderr_is_always_drained_and_only_its_end_is_kept() {
    let scratch = Scratch::new();
    scratch.scripted_bot(
        "bot",
        "sys.stderr.write('noise\\n' * 200000 + f'last of {step}\\n')",
    );
    let output = scratch.play("bot --steps 3 --move-time 20s");
    assert_eq!(output.finisher()["faults"]["timeout"], 0);
    assert_has(&output.stderr, "last of 3");
    assert!(output.stderr.len() < 2000);
}

#[test]
fn a_state_larger_than_a_pipe_arrives_and_a_bot_that_never_reads_it_holds_nobody_up() {
    let scratch = Scratch::new();
    scratch
        .run("map generate --size 301 --seed 1 -o large.json")
        .ok();
    scratch.scripted_bot("reader", "");
    scratch.manifest("deaf", "stdio", &["sleep", "1000"], "");
    let output = scratch
        .run("match deaf reader reader --map large.json --steps 3 --set start_time=2s --json");
    output.forfeits("start-up time");
    assert_eq!(output.json()["players"][1]["actions"], 3);
}

#[test]
fn a_library_that_goes_wrong_only_forfeits() {
    let scratch = Scratch::new();
    for (define, reason) in [
        ("AT_LOAD=*(volatile int*)0=0", "segmentation fault"),
        ("AT_LOAD=abort()", "aborted"),
        ("AT_LOAD=for(;;)pause()", "start-up time"),
        ("IN_MOVE=*(volatile int*)0=0", "segmentation fault"),
        ("IN_MOVE=abort()", "aborted"),
        ("IN_MOVE=for(;;){}", "missed 5 steps"),
        ("IN_MOVE=return 1<<30", "exit status"),
    ] {
        scratch.compile_library("bot.so", define);
        scratch
            .play("bot.so house:random --move-time 50ms --set start_time=1s")
            .forfeits(reason);
    }
    scratch.compile_library("bot.so", "VERSION=99");
    assert_has(scratch.play("bot.so").stderr, "version 99 of the ABI");
    scratch
        .play("bot.so --trust")
        .forfeits("version 99 of the ABI");
}

#[test]
fn what_a_library_prints_is_its_log_and_not_its_answer() {
    let scratch = Scratch::new();
    scratch.compile_library("bot.so", "IN_MOVE=puts(\"thinking\");fflush(stdout)");
    let output = scratch.play("bot.so --steps 2");
    assert_eq!(output.finisher()["faults"]["invalid_action"], 0);
    assert_has(output.stderr, "| thinking");
}
