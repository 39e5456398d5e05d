//! How long a class's submissions take to adopt.

use std::fs;

use crate::fixture::{Fixture, project};
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, report, seconds};

const SUBMISSIONS: usize = 100;
const HABITS: [&str; 10] = [
    "append",
    "overwrite",
    "keep-open",
    "history",
    "prepend",
    "windows",
    "handshake",
    "passes",
    "whole-path",
    "double",
];
const UPDATER: &str = "import json, time\nSTEPS = {'left': -1, 'right': 1}\nwhile True:\n    \
                       json.load(open('maze_metadata.json'))['coin']\n    time.sleep(0.01)";
const DISPLAYER: &str = "import json, time\nwhile True:\n    \
                         print(json.load(open('maze_metadata.json'))['coin'])\n    time.sleep(0.1)";

/// A bot with one of the habits and a name of its own, in a subfolder beside the course's tools.
fn write_submission(fixture: &Fixture, number: usize) {
    let habit = HABITS[number % HABITS.len()];
    let own_entry = format!("[bot for bot in view['bots'] if bot['name'] == 'team{number}'][0]");
    let bot = fs::read_to_string(project().join("tests/bots/course_bot.py"))
        .unwrap()
        .replace("default=\"append\"", &format!("default=\"{habit}\""))
        .replace(
            "me, _rival = view[\"bots\"][:2]",
            &format!("me = {own_entry}"),
        )
        .replace("view[\"bot\"]", &format!("{own_entry}['pos']"));
    let folder = format!("class/team-{number}/src");
    fs::create_dir_all(fixture.path(&folder)).unwrap();
    fixture.write(&format!("{folder}/seeker.py"), bot);
    fixture.write(&format!("{folder}/maze_updater.py"), UPDATER);
    fixture.write(&format!("{folder}/maze_displayer.py"), DISPLAYER);
}

pub fn adopt(fixture: &Fixture) {
    for number in 0..SUBMISSIONS {
        write_submission(fixture, number);
    }
    let line = "adopt class --into adopted --json";
    let first = seconds(|| fixture.run(line));
    let again = seconds(|| fixture.run(line));
    let adoption = fixture.json(line);
    let teams = adoption["teams"].as_array().unwrap();
    let playing = teams
        .iter()
        .filter(|team| team["status"] == "plays")
        .count();
    let comparing = seconds(|| fixture.run("similar adopted"));

    report(
        "Python submissions that play",
        playing as f64,
        AtLeast(SUBMISSIONS as f64),
        "",
    );
    report("adopting them, s", first, AtMost(300.0), "");
    report("adopting them again, unchanged, s", again, AtMost(5.0), "");
    report("comparing their source, s", comparing, Target::None, "");
}
