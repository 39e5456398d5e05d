//! The log of a game of the organiser's own: its pictures, and what it proves.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_has, assert_has_all, run};

fn write_log(scratch: &Scratch, lines: &[Value]) {
    let lines: Vec<String> = lines.iter().map(|line| format!("{line}\n")).collect();
    scratch.write("edited.jsonl", lines.concat());
}

#[test]
fn a_log_is_watched_without_its_game_and_verified_only_with_it() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.play_count("house:random house:random");
    let source = scratch.read("count.py");
    let as_notepad_saves = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    scratch.write("copy (1).py", &as_notepad_saves);
    let mut renamed = scratch.command("replay log.jsonl --verify --game");
    run(renamed.arg("copy (1).py")).ok();

    // If this were run, it would leave a file.
    let ran = scratch.path("ran");
    scratch.write("count.py", format!("open({ran:?}, 'w')\n{source}"));
    let mut lines = scratch.log("log.jsonl");
    lines[0]["game"] = json!(scratch.path("count.py"));
    lines[0]["rules"]["sandbox"] = "off".into();
    lines.last_mut().unwrap()["result"]["game"] = lines[0]["game"].clone();
    write_log(&scratch, &lines);
    let text = scratch.run("replay edited.jsonl --text").ok().stdout;
    assert_has_all(text, &["Step 8  B: ", "card-"]);
    scratch.run("replay edited.jsonl --html match.html").ok();
    scratch.run("replay edited.jsonl --gif match.gif").ok();
    scratch
        .run("replay edited.jsonl --verify")
        .refuses(&["--game"]);
    let other = scratch.run("replay edited.jsonl --verify --game count.py --set sandbox=off");
    other.refuses(&["not the version of the game that was played"]);
    assert!(!ran.exists());
}

#[test]
fn a_log_that_was_edited_or_was_made_by_another_game_does_not_verify() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.play_count("house:random house:random");
    let honest = scratch.log("log.jsonl");
    let departure = |lines: &[Value]| {
        write_log(&scratch, lines);
        let output = scratch.run("replay edited.jsonl --verify --game count.py");
        assert_eq!(output.code, Some(1), "{}", output.stderr);
        output.stdout
    };
    for (pointer, value) in [
        ("/frame/scores/0", json!(99)),
        ("/frame/to_move/0", json!(5)),
        ("/frame/picture/text/0", json!([7, 7])),
        ("/actions/0", json!("9")),
        ("/frame", Value::Null),
    ] {
        let mut lines = honest.clone();
        *lines[4].pointer_mut(pointer).unwrap() = value;
        assert_has(departure(&lines), "step 3");
    }

    // These logs agree with themselves, and claim the honest game's hash.
    for (old, new, expected) in [
        ("int(action)", "3 * int(action)", "the log's scores"),
        (
            "[\"1\", \"2\"]",
            "['1', '2', '9']",
            "the log's views and actions",
        ),
        ("{self.totals}", "{self.turn}", "the log's picture"),
    ] {
        scratch.count_game(&[(old, new)]);
        scratch.play_count("house:random house:random");
        let mut lines = scratch.log("log.jsonl");
        lines[0]["game_hash"] = honest[0]["game_hash"].clone();
        scratch.count_game(&[]);
        assert_has(departure(&lines), expected);
    }
}

/// If this fails, a change has broken stored logs. It needs a new `OUTSIDE_RULES_VERSION`.
#[test]
fn a_log_of_the_first_version_still_verifies() {
    let scratch = Scratch::new();
    scratch.copy("tests/logs/1/liars_dice.py", "liars_dice.py");
    scratch.copy("tests/logs/1/liars_dice.jsonl", "log.jsonl");
    let verification = scratch.run("replay log.jsonl --verify --game liars_dice.py");
    assert_has(verification.ok().stdout, "Verified");
}

#[test]
fn a_recorded_match_is_fed_to_a_bot() {
    let scratch = Scratch::new();
    scratch.count_game(&[]);
    scratch.scripted_bot("two", "reply = '2'");
    scratch.scripted_bot("tiring", "reply = '2' if step < 6 else '1'");
    scratch.play_count("house:random two");
    let line = "replay log.jsonl --game count.py --seat 1 --bot";
    assert_has(
        scratch.run(&format!("{line} two")).ok().stdout,
        "all 4 steps",
    );
    assert_has(
        scratch.run(&format!("{line} tiring")).stdout,
        "up to step 6",
    );
}

#[test]
fn a_scene_that_the_game_changes_in_place_is_drawn_anew() {
    let scratch = Scratch::new();
    let shapes = "[{'rect': (0, 0, 9, 2)}, {'circle': [0, 1, 1]}]";
    let scene = format!("SCENE = {{'size': [9, 2], 'shapes': {shapes}}}\nclass Game:");
    let drawing = "SCENE['shapes'][1]['circle'][0] = self.turn // 2; return SCENE or f";
    scratch.count_game(&[("class Game:", &scene), ("return f", drawing)]);
    scratch.play_count("house:random --set turns=2");
    let steps = scratch.played_steps();
    assert_eq!(steps[0]["frame"]["picture"], Value::Null);
    assert_eq!(
        steps[1]["frame"]["picture"]["canvas"]["shapes"],
        json!([[0, 1], {"circle": [1.0, 1.0, 1.0], "fill": "#ffffff"}])
    );
}

#[test]
fn a_gif_shows_a_shape_on_its_way() {
    let scratch = Scratch::new();
    let disc = "{'circle': [1 + 8 * self.turn, 1, 0.9], 'fill': 'lime', 'id': 'disc'}";
    let scene = format!("return {{'size': [10, 2], 'shapes': [{disc}]}} or f");
    scratch.count_game(&[("return f", &scene)]);
    scratch.play_count("house:random --set turns=1");
    scratch.run("replay log.jsonl --gif match.gif").ok();
    let file = std::fs::File::open(scratch.path("match.gif")).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut rightmost = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let pixels = frame.buffer.chunks(4).enumerate();
        let lime = pixels.filter(|(_, pixel)| *pixel == [0, 255, 0, 255]);
        rightmost.extend(
            lime.map(|(index, _)| index % usize::from(frame.width))
                .max(),
        );
    }
    assert!(rightmost.len() > 5, "{rightmost:?}");
    assert!(
        rightmost.is_sorted_by(|left, right| left < right),
        "{rightmost:?}"
    );
}
