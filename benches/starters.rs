//! How much of the CPU time is the bots' own, in what a class really runs.

use crate::fixture::Fixture;
use crate::measure::Target::AtLeast;
use crate::measure::{children_cpu, report};

const TEAMS: usize = 6;
/// Added to a starter. Once the match is over, it prints the CPU time that the bot has used. It then
/// leaves at once, or Python's clearing up would pass for the referee's work.
const LAST_LINES: &str = "    import os, time; print('cpu', time.process_time()); os._exit(0)\n";
const EVENT: &str = "bots = ['starters/*']\npairs = 2\nrules.sandbox = 'require'";

fn write_starter(fixture: &Fixture, folder: &str) {
    fixture.run(&format!("new {folder}"));
    let file = format!("{folder}/bot.py");
    let source = std::fs::read_to_string(fixture.path(&file)).unwrap();
    // The comment makes each bot differ from the others.
    fixture.write(&file, format!("{source}{LAST_LINES}# {folder}\n"));
}

/// The CPU seconds that the bots of all the stored matches said that they had used.
fn bots_cpu(fixture: &Fixture) -> f64 {
    let mut total = 0.0;
    for played in fixture
        .json("matches --data data --json")
        .as_array()
        .unwrap()
    {
        let line = format!(
            "replay {} --data data --stderr",
            played["id"].as_str().unwrap()
        );
        let printed = fixture.command(&line).output().unwrap().stdout;
        let printed = String::from_utf8_lossy(&printed);
        let reports = printed.lines().filter_map(|line| line.split_once("cpu "));
        let times: Vec<f64> = reports.map(|(_, time)| time.parse().unwrap()).collect();
        assert_eq!(times.len(), 2, "{printed}");
        total += times.iter().sum::<f64>();
    }
    total
}

pub fn cpu_share(fixture: &Fixture) {
    for team in 0..TEAMS {
        write_starter(fixture, &format!("starters/{team}"));
    }
    fixture.write("starters.toml", EVENT);
    fixture.remove_folder("data");
    let before = children_cpu();
    fixture.run("run starters.toml --data data");
    let all = children_cpu() - before;
    let bots = bots_cpu(fixture);
    let measure = "Percent of a round-robin's CPU time that is the bots' own";
    let detail = format!("{bots:.2} s / {all:.2} s");
    report(measure, 100.0 * bots / all, AtLeast(90.0), &detail);
}
