//! How fast `grade` plays, beside `run` with the same bots.

use std::fs;

use crate::fixture::Fixture;
use crate::measure::Target::AtLeast;
use crate::measure::{medians, report, seconds};

const TEAMS: usize = 12;
/// Every bot has the same strength, so some of these lines are near it and some are far.
const SHARES: [f64; 3] = [0.2, 0.5, 0.9];

/// Matches a second, by the whole time of `command` on a new data folder.
fn match_rate(fixture: &Fixture, command: &str) -> f64 {
    fixture.remove_folder("data");
    let time = seconds(|| fixture.run(&format!("{command} class.toml --data data")));
    let matches = fixture.json("verify --data data --json")["logs"].as_f64();
    matches.unwrap() / time
}

fn compare(fixture: &Fixture, label: &str, pairs: u32, max_pairs: u32) {
    let mut event = format!(
        "bots = ['class/*']\npairs = {pairs}\nrules.order = 'rotate'\nrules.sandbox = 'require'\n\
         [grading]\nmax_pairs = {max_pairs}\n"
    );
    for share in SHARES {
        event += &format!("[[grading.tier]]\nagainst = 'staff'\nshare = {share}\nmarks = 10\n");
    }
    fixture.write("class.toml", event);
    let [run, grade] = medians(
        3,
        [&|| match_rate(fixture, "run"), &|| {
            match_rate(fixture, "grade")
        }],
    );
    let detail = format!("{grade:.1} / {run:.1} matches a second");
    report(
        &format!("grade over run, {label}"),
        grade / run,
        AtLeast(0.9),
        &detail,
    );
}

/// Gives each team a copy of the staff bot, with a file that makes it differ from the others.
fn write_class(fixture: &Fixture, write_bot: impl Fn(&str)) {
    fixture.remove_folder("class");
    fixture.remove_folder("staff");
    write_bot("staff");
    for team in 0..TEAMS {
        let folder = format!("class/{team}");
        fs::create_dir_all(fixture.path(&folder)).unwrap();
        write_bot(&folder);
        fixture.write(&format!("{folder}/notes.txt"), team.to_string());
    }
}

pub fn rate(fixture: &Fixture) {
    write_class(fixture, |folder| {
        fixture.write_bot(folder, "stdio", "worker", "")
    });
    compare(fixture, "C bots", 10, 60);
    write_class(fixture, |folder| fixture.run(&format!("new {folder}")));
    compare(fixture, "Python starters", 2, 12);
}
