//! The solvers, through the binary, and the cost of an HTTP action.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Instant;

use mazearena_games::grid::{Cell, Grid};
use mazearena_games::maze::generate::MazeSettings;
use mazearena_games::random::Random;
use mazearena_games::{castle, dragon};

use crate::fixture::{BINARY, Fixture};
use crate::measure::Target::AtMost;
use crate::measure::{median, medians, report, report_ratio};
use crate::speed::step_cost;

/// One run of `solve`.
struct SolverRun {
    seconds: f64,
    peak_megabytes: f64,
    outcome: String,
}

fn solve(fixture: &Fixture, game: &str, map: &str) -> SolverRun {
    fixture.write("puzzle.txt", map);
    let script = format!("exec \"$0\" solve {game} puzzle.txt --json > answer.json");
    let began = Instant::now();
    let peak_megabytes = fixture.peak_megabytes(&["/bin/sh", "-c", &script, BINARY]);
    let seconds = began.elapsed().as_secs_f64();
    let answer = fs::read(fixture.path("answer.json")).unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&answer).unwrap();
    SolverRun {
        seconds,
        peak_megabytes,
        outcome: answer["outcome"].as_str().unwrap().into(),
    }
}

fn worst_seconds(runs: &[SolverRun]) -> f64 {
    runs.iter().map(|run| run.seconds).fold(0.0, f64::max)
}

fn median_seconds(runs: &[SolverRun]) -> f64 {
    median(runs.iter().map(|run| run.seconds).collect())
}

/// The hero and the exit are in opposite corners, and the dragon is in the middle or beside the
/// exit.
fn dragon_map(seed: u64) -> String {
    let plan = MazeSettings {
        width: 201,
        height: 201,
        bots: 1,
        seed,
        ..MazeSettings::default()
    };
    let grid = Grid::clone(&plan.generate().unwrap().grid);
    let lair = if seed.is_multiple_of(2) {
        [100, 100]
    } else {
        [200, 198]
    };
    let things = [[0, 0], lair, [200, 200]].map(|at| grid.cell(at));
    dragon::Map::new(grid, things).text()
}

fn turrets_map(seed: u64) -> String {
    let mut grid = Grid::filled(20, 20, true).unwrap();
    let mut cells: Vec<Cell> = grid.cells().collect();
    Random::new(seed, "walls").shuffle(&mut cells);
    for &cell in &cells[2..82] {
        grid.set_free(cell, false);
    }
    castle::Map::new(grid, cells[0], cells[1]).text()
}

fn dragon_solver(fixture: &Fixture) {
    let runs: Vec<SolverRun> = (0..10)
        .map(|seed| solve(fixture, "dragon", &dragon_map(seed)))
        .collect();
    assert!(runs.iter().all(|run| run.outcome != "unknown"));
    report(
        "Dragon, 201 x 201 braided: seconds, worst of 10",
        worst_seconds(&runs),
        AtMost(2.0),
        &format!("median {:.2}", median_seconds(&runs)),
    );
    let peaks = runs.iter().map(|run| run.peak_megabytes);
    report(
        "Dragon, 201 x 201 braided: MB, worst of 10",
        peaks.fold(0.0, f64::max),
        AtMost(500.0),
        "",
    );
}

fn castle_solver(fixture: &Fixture) {
    let map = castle::Map::generate(1, [4096, 4096]).unwrap().text();
    let [time] = medians(3, [&|| solve(fixture, "castle", &map).seconds]);
    report("Castle, 4,096 x 4,096: seconds", time, AtMost(1.0), "");
}

fn turrets_solver(fixture: &Fixture) {
    let runs: Vec<SolverRun> = (0..15)
        .map(|seed| solve(fixture, "turrets", &turrets_map(seed)))
        .collect();
    let proved = runs.iter().filter(|run| run.outcome == "solved").count();
    report(
        "Turrets, 20 x 20 with 20% walls: median seconds",
        median_seconds(&runs),
        AtMost(2.0),
        &format!("{proved} of 15 proved, worst {:.2}", worst_seconds(&runs)),
    );
}

pub fn solvers(fixture: &Fixture) {
    dragon_solver(fixture);
    castle_solver(fixture);
    turrets_solver(fixture);
}

pub fn http(fixture: &Fixture) {
    let mut server = Command::new(fixture.path("floors"))
        .args(["http-bot", "0"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let port = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    fixture.write_bot("http", "http", "floors", "http-bot {port}");
    let spec_for = |bot: &str| fixture.spec(&[fixture.entrant(bot)], 10, "steps=10000");
    let at_url = spec_for(&format!("http://127.0.0.1:{port}"));
    let started = spec_for("http");
    let [bare, at_url, started] = medians(
        9,
        [
            &|| fixture.floor(&["http", "10000", &port]),
            &|| step_cost(fixture, &at_url),
            &|| step_cost(fixture, &started),
        ],
    );
    server.kill().unwrap();
    server.wait().unwrap();
    for (place, cost) in [("at a URL", at_url), ("started in the sandbox", started)] {
        let measure = format!("HTTP action, {place} / bare request");
        report_ratio(&measure, cost, bare, AtMost(2.0));
    }
}
