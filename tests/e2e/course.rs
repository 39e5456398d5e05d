//! The course's three programs, in one shared folder.

use serde_json::{Value, json};

use crate::support::{BINARY, Scratch, assert_has, eventually, wait_until};

const SOLO: &str =
    r#"{"team":"ours","width":4,"height":2,"obstacles":[[0,1]],"bot":[1,3],"coin":[0,0]}"#;

fn metadata(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("maze.json")).unwrap()
}

#[test]
fn display_draws_the_courses_picture() {
    let scratch = Scratch::new();
    scratch.write("maze.json", SOLO);
    assert_eq!(
        scratch.run("display -i maze.json --once").ok().stdout,
        "Step 0\n******\n*o*  *\n*   X*\n******\n"
    );
    scratch.write("maze.json", &SOLO[..30]);
    scratch
        .run("display -i maze.json --once")
        .refuses(&["maze.json: line 1"]);
}

#[test]
fn update_plays_a_line_a_step_and_a_restart_repeats_none() {
    let scratch = Scratch::new();
    scratch.write("maze.json", SOLO);
    scratch.write("action.txt", "\u{feff}LEFT\r\n\r\ndown\r\nleft\r\nleft");
    scratch
        .run("update -i action.txt -o maze.json --steps 1")
        .ok();
    assert_eq!(scratch.read("maze.json"), SOLO.replace("[1,3]", "[1,2]"));
    scratch
        .run("update -i action.txt -o maze.json --steps 3")
        .ok();
    assert_eq!(metadata(&scratch)["bot"], json!([1, 0]));

    let following = scratch.start("update -i action.txt -o maze.json --steps 1");
    scratch.append("action.txt", "\r\nup\r\n");
    following.finish().ok();
    assert_eq!(metadata(&scratch)["bot"], json!([0, 0]));
    assert_ne!(metadata(&scratch)["coin"], json!([0, 0]));

    scratch.write("action.txt", "down\n");
    scratch
        .run("update -i action.txt -o maze.json --steps 1")
        .ok();
    assert_eq!(metadata(&scratch)["bot"], json!([1, 0]));
}

#[test]
fn bot_sends_one_action_for_each_position() {
    let scratch = Scratch::new();
    scratch.write("maze.json", SOLO);
    let _bot = scratch.start("bot -i maze.json -o action.txt");
    scratch
        .run("update -i action.txt -o maze.json --steps 4 --seed 1")
        .ok();
    assert_eq!(metadata(&scratch)["bot"], json!([0, 0]));
    wait_until("a fifth line", || {
        scratch.read("action.txt").lines().count() >= 5
    });
    assert_eq!(scratch.read("action.txt"), "left\nleft\nleft\nup\ndown\n");
}

#[test]
fn a_students_bot_can_take_the_place_of_ours() {
    for habit in ["overwrite", "prepend", "history"] {
        let scratch = Scratch::new();
        scratch.write("maze.json", SOLO);
        scratch.copy("tests/bots/course_bot.py", "bot.py");
        let arguments = [
            "bot.py",
            "-i",
            "maze.json",
            "-o",
            "action.txt",
            "--habit",
            habit,
        ];
        let _bot = scratch.start_program("python3", &arguments);
        scratch
            .run("update -i action.txt -o maze.json --steps 4")
            .ok();
        assert_eq!(metadata(&scratch)["bot"], json!([0, 0]), "{habit}");
    }
}

#[test]
fn a_battle_runs_the_handshake_with_a_displayer() {
    let scratch = Scratch::new();
    scratch.run("map convert battle.txt maze.json").ok();
    let _a = scratch.start("bot -i maze.json -o A.txt");
    let _b = scratch.start("bot -i maze.json -o B.txt");
    let display = scratch.start("display -i maze.json");
    scratch
        .run("update -i B.txt A.txt -o maze.json --steps 30 --seed 1 --wait-screen --move-time 60s")
        .ok();
    let bots = &metadata(&scratch)["bots"];
    assert!(
        bots[0]["score"].as_i64().unwrap() + bots[1]["score"].as_i64().unwrap() >= 5,
        "{bots}"
    );
    display.signal("TERM");
    assert_has(display.finish().stdout, "Step 2");
}

/// A bot that steps right from an even column and left from an odd one, and writes back the view
/// that it read. Its arguments are its seat and how many seconds it thinks.
const WRITES_BACK_ITS_VIEW: &str = "
import json, sys, time
seat = int(sys.argv[1])
delay = float(sys.argv[2])
while True:
    time.sleep(0.001)
    try:
        view = json.load(open('maze.json'))
    except ValueError:
        continue
    me = view['bots'][seat]
    if me['status'] != 'move':
        continue
    time.sleep(delay)
    with open(me['name'] + '.txt', 'a') as file:
        print(['right', 'left'][me['pos'][1] % 2], file=file)
    me['status'] = 'stop'
    with open('maze.json', 'w') as file:
        json.dump(view, file)
";

#[test]
fn bots_that_undo_each_others_stop_still_play_one_line_for_each_view() {
    let scratch = Scratch::new();
    scratch.write("battle.txt", "*********\n*A      *\n*B     o*\n*********");
    scratch.run("map convert battle.txt maze.json").ok();
    let _quick = scratch.start_program("python3", &["-c", WRITES_BACK_ITS_VIEW, "0", "0.01"]);
    let _slow = scratch.start_program("python3", &["-c", WRITES_BACK_ITS_VIEW, "1", "0.05"]);
    for column in [1, 0, 1] {
        scratch
            .run("update -i A.txt B.txt -o maze.json --steps 3 --move-time 60s")
            .ok();
        let view: Value = eventually("whole metadata", || {
            serde_json::from_str(&scratch.read("maze.json")).ok()
        });
        assert_eq!(view["bots"][0]["pos"][1], column);
        assert_eq!(view["bots"][1]["pos"][1], column);
    }
}

#[test]
fn our_bot_also_plays_under_the_referee() {
    let scratch = Scratch::new();
    for view in ["full", "solo", "battle"] {
        let command = [BINARY, "bot", "-i", "{metadata}", "-o", "{actions}"];
        scratch.manifest(
            "bot",
            "files",
            &command,
            &format!("[files]\nview = '{view}'"),
        );
        let player = scratch.play("bot --set coins=3").finisher();
        assert_eq!(player["actions"], player["fewest_actions"], "{view}");
    }
}
