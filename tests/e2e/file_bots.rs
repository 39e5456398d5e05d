//! File bots, with the habits that real ones have.

use serde_json::json;

use crate::support::{HABITS, Scratch, assert_has, assert_lacks};

fn play_every_habit(scratch: &Scratch) {
    let expected = scratch.play("house:shortest --steps 24").finisher()["score"].clone();
    for habit in HABITS {
        scratch.course_bot(habit, habit);
        let player = scratch.play(&format!("{habit} --steps 24")).finisher();
        let faults = &player["faults"];
        assert_eq!(player["actions"], 24, "{habit}");
        assert_eq!(
            player["score"] == expected,
            habit != "passes",
            "{habit}: {player}"
        );
        assert_eq!(
            faults["extra_action"] != 0,
            ["whole-path", "double"].contains(&habit),
            "{habit}: {player}"
        );
        assert_eq!(faults["timeout"], 0, "{habit}");
        assert_eq!(faults["invalid_action"], 0, "{habit}");
        assert_eq!(faults["blocked"], 0, "{habit}");
    }
}

#[test]
fn every_habit_plays() {
    play_every_habit(&Scratch::new());
}

#[test]
fn every_habit_plays_where_there_are_no_file_events() {
    play_every_habit(&Scratch::without("events,namespaces"));
}

#[test]
fn two_bots_that_race_for_the_same_coins_both_finish() {
    let scratch = Scratch::new();
    scratch.course_bot("a", "append");
    for rule in ["share", "block"] {
        let result = scratch
            .play(&format!(
                "a a --steps 120 --set order=rotate --set collision={rule}"
            ))
            .json();
        for player in result["players"].as_array().unwrap() {
            assert_eq!(player["status"], "finished", "{rule}");
            assert_eq!(player["faults"]["timeout"], 0, "{rule}");
        }
        let log = scratch.log("log.jsonl");
        let has_retries = log.iter().any(|line| line.get("retried").is_some());
        assert_eq!(has_retries, rule == "block");
    }
}

#[test]
fn extra_actions_can_forfeit_or_queue() {
    let scratch = Scratch::new();
    scratch.course_bot("double", "double");
    scratch.course_bot("whole", "whole-path");
    scratch
        .play("double --set extra_actions=forfeit")
        .forfeits("second action in step 1");
    let queued = scratch
        .play("whole --set extra_actions=queue --set coins=3")
        .finisher();
    assert_eq!(queued["actions"], queued["fewest_actions"]);
    assert_eq!(queued["faults"]["blocked"], 0);
    assert_eq!(scratch.log("log.jsonl")[3]["us"], json!([null]));
}

/// The start of a file bot, up to where it has a new step.
const STEP_LOOP: &str = "import json, os, sys, time
def act(word, file='action.txt'):
    open(file, 'a').write(word + '\\n')
step = 0
while True:
    time.sleep(0.001)
    view = json.load(open('maze_metadata.json'))
    if view['step'] <= step: continue
    step = view['step']
";

/// Makes `bot` run `code` once for each published step, with `view`, `step` and `act(word)` at
/// hand. `files` is the `[files]` table of its manifest.
fn scripted_file_bot(scratch: &Scratch, code: &str, files: &str) {
    let mut source = STEP_LOOP.to_owned();
    for line in code.lines() {
        source += &format!("    {line}\n");
    }
    scratch.write("bot/bot.py", source);
    scratch.write("bot/bot.toml", format!("[files]\n{files}"));
}

#[test]
fn hard_coded_names_slots_and_files_are_met() {
    let scratch = Scratch::new();
    let code = "assert [bot['name'] for bot in view['bots']] == ['tadao', 'top']
assert view['bots'][1]['pos'] == view['bot']
act('down 0.03', 'actions/top.txt')";
    scripted_file_bot(
        &scratch,
        code,
        "own_name = 'top'\nrival_names = ['tadao']\nslot = 1\nactions = 'actions/top.txt'",
    );
    scratch.write("bot/actions/top.txt", "left\nleft\n");
    assert_eq!(
        scratch.play("bot house:random --steps 3").finisher()["faults"]["blocked"],
        0
    );
    assert_eq!(
        scratch.log("log.jsonl")[2]["claimed_ms"],
        json!([0.03, null])
    );
    assert_eq!(scratch.read("bot/actions/top.txt"), "left\nleft\n");
}

#[test]
fn the_named_action_file_wins_when_both_change() {
    let scratch = Scratch::new();
    scripted_file_bot(
        &scratch,
        "act('right', 'bot.txt')\ntime.sleep(0.01)\nact('down')",
        "",
    );
    assert_eq!(
        scratch.play("bot --steps 3").finisher()["faults"]["extra_action"],
        0
    );
    assert_eq!(scratch.actions(), vec![json!(["down"]); 3]);
}

#[test]
fn a_stop_before_the_action_is_no_pass() {
    let scratch = Scratch::new();
    scripted_file_bot(
        &scratch,
        "view['bots'][0]['status'] = 'stop'
json.dump(view, open('maze_metadata.json', 'w'))
time.sleep(0.01)
act('down')",
        "",
    );
    scratch.play("bot --steps 3").finisher();
    assert_eq!(scratch.actions(), vec![json!(["down"]); 3]);
}

#[test]
fn a_bot_that_stops_first_has_all_its_time_and_falls_back_into_step_when_late() {
    let scratch = Scratch::new();
    let code = "view['bots'][0]['status'] = 'stop'
json.dump(view, open('maze_metadata.json', 'w'))
time.sleep(0.4 if step == 2 else 0.01)
while step == 3 and json.load(open('maze_metadata.json'))['step'] == 3: time.sleep(0.001)
act('down' if step % 2 else 'up')
time.sleep(0.01)";
    scripted_file_bot(&scratch, code, "");
    scratch.play("bot --steps 6").finisher();
    assert_eq!(
        scratch.actions(),
        ["down", "up", "wait", "up", "down", "up"].map(|word| json!([word]))
    );
}

#[test]
fn a_bot_that_says_stop_is_never_taken_for_one_that_waits_out_a_block() {
    let scratch = Scratch::new();
    scratch.write("battle.txt", "******\n*AB o*\n******");
    scratch.scripted_bot("still", "");
    scripted_file_bot(
        &scratch,
        "if step > 1: continue
act('right')
view['bots'][0]['status'] = 'stop'
json.dump(view, open('maze_metadata.json', 'w'))",
        "",
    );
    scratch
        .play("bot still --move-time 100ms --set collision=block")
        .forfeits("missed 5 steps");
}

#[test]
fn a_view_that_a_late_write_replaced_is_repaired() {
    let scratch = Scratch::new();
    let code = "act('down')
if step == 2:
    while json.load(open('maze_metadata.json'))['step'] == 2: time.sleep(0.001)
    view['bots'][0]['status'] = 'stop'
    json.dump(view, open('maze_metadata.json', 'w'))";
    scripted_file_bot(&scratch, code, "");
    assert_eq!(
        scratch.play("bot --steps 4").finisher()["faults"]["timeout"],
        0
    );
    assert_eq!(scratch.actions(), vec![json!(["down"]); 4]);
}

#[test]
fn a_late_action_is_played_when_it_arrives() {
    let scratch = Scratch::new();
    scripted_file_bot(
        &scratch,
        "while step == 2 and json.load(open('maze_metadata.json'))['step'] == 2: time.sleep(0.001)
if step == 2: step = 3
act('down')",
        "",
    );
    assert_eq!(
        scratch.play("bot --steps 4 --move-time 200ms").finisher()["faults"]["timeout"],
        1
    );
    assert_eq!(
        scratch.actions(),
        [
            json!(["down"]),
            json!([null]),
            json!(["down"]),
            json!(["down"])
        ]
    );
}

#[test]
fn silence_after_a_wall_is_named_as_the_reason() {
    let scratch = Scratch::new();
    scripted_file_bot(&scratch, "if step == 1: act('up')", "");
    scratch
        .play("bot --move-time 20ms")
        .forfeits("walked into a wall in step 1, then stayed silent for 5 steps");
}

#[test]
fn a_lone_script_brings_its_imports_and_nothing_else() {
    let scratch = Scratch::new();
    scratch.write(
        "mine.py",
        "import os, helper
print(sorted(os.listdir()))
open('action.txt', 'w').write(helper.WORD)",
    );
    scratch.write("helper.py", "WORD = open('word.txt').read()");
    scratch.write("word.txt", "down");
    scratch.write("grades.csv", "private");
    let output = scratch.play("mine.py --steps 3");
    assert_eq!(scratch.actions(), vec![json!(["down"]); 3]);
    assert_has(&output.stderr, "helper.py");
    assert_lacks(&output.stderr, "grades.csv");
}

#[test]
fn a_crash_or_a_mute_exit_forfeits() {
    let scratch = Scratch::new();
    scratch.write("crash/bot.py", "import no_such_module");
    let output = scratch.play("crash");
    output.forfeits("exit status 1");
    assert_has(output.stderr, "ModuleNotFoundError");
    scratch.write("mute/bot.py", "");
    scratch
        .play("mute")
        .forfeits("exited without writing an action");
}

#[test]
fn the_referee_follows_no_link_and_opens_no_pipe() {
    let scratch = Scratch::new();
    scratch.write("secret.txt", "hunter2\n");
    let secret = scratch.path("secret.txt");
    for trap in [
        format!("os.symlink({secret:?}, name)"),
        "os.mkfifo(name)".into(),
    ] {
        let code = format!(
            "if step == 1: act('down')
else:
    for name in ['action.txt', '.referee/next']:
        os.path.lexists(name) and os.remove(name)
        {trap}"
        );
        scripted_file_bot(&scratch, &code, "");
        assert_eq!(
            scratch.play("bot --move-time 50ms").first_player()["status"],
            "forfeited"
        );
        assert_lacks(scratch.read("log.jsonl"), "hunter2");
        assert_eq!(scratch.read("secret.txt"), "hunter2\n");
    }
}
