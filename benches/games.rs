//! The solvers, through the binary, and the cost of an HTTP action.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use mazearena_games::grid::{Cell, Grid};
use mazearena_games::maze::generate::Plan;
use mazearena_games::random::Random;
use mazearena_games::{castle, dragon};

use crate::rig::Target::AtMost;
use crate::rig::{BINARY, Rig, median, medians, report, seconds};
use crate::speed::step_cost;

/// Solves `text`, and returns the seconds and the peak MB that it took, and its outcome.
fn solve(rig: &Rig, game: &str, text: &str) -> (f64, f64, String) {
    fs::write(rig.path("puzzle.txt"), text).unwrap();
    let script = format!("exec \"$0\" solve {game} puzzle.txt --json > answer.json");
    let mut peak = 0.0;
    let time =
        seconds(|| peak = rig.floor(&["peak", "/bin/sh", "-c", &script, BINARY]) * 1024.0 / 1e6);
    let answer: serde_json::Value =
        serde_json::from_slice(&fs::read(rig.path("answer.json")).unwrap()).unwrap();
    (time, peak, answer["outcome"].as_str().unwrap().into())
}

fn most(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

pub fn solvers(rig: &Rig) {
    // The hero and the exit are in opposite corners, and the dragon is in the middle or beside the exit.
    let dragons = (0..10).map(|seed| {
        let grid = (*Plan {
            width: 201,
            height: 201,
            bots: 1,
            seed,
            ..Plan::default()
        }
        .generate()
        .unwrap()
        .grid)
            .clone();
        let things = [
            [0, 0],
            if seed % 2 == 0 {
                [100, 100]
            } else {
                [200, 198]
            },
            [200, 200],
        ]
        .map(|at| grid.cell(at));
        solve(rig, "dragon", &dragon::Map::new(grid, things).text())
    });
    let dragons: Vec<_> = dragons.collect();
    assert!(dragons.iter().all(|(_, _, outcome)| outcome != "unknown"));
    let typical = format!(
        "median {:.2}",
        median(dragons.iter().map(|run| run.0).collect())
    );
    report(
        "Dragon, 201 x 201 braided: seconds, worst of 10",
        most(dragons.iter().map(|run| run.0)),
        AtMost(2.0),
        &typical,
    );
    report(
        "Dragon, 201 x 201 braided: MB, worst of 10",
        most(dragons.iter().map(|run| run.1)),
        AtMost(500.0),
        "",
    );

    let text = castle::Map::generate(1, [4096, 4096]).unwrap().text();
    let [time] = medians(3, [&|| solve(rig, "castle", &text).0]);
    report("Castle, 4,096 x 4,096: seconds", time, AtMost(1.0), "");

    let turrets = (0..15).map(|seed| {
        let mut grid = Grid::filled(20, 20, true).unwrap();
        let mut cells: Vec<Cell> = grid.cells().collect();
        Random::new(seed, "walls").shuffle(&mut cells);
        for &cell in cells[2..82].iter() {
            grid.set_free(cell, false);
        }
        solve(
            rig,
            "turrets",
            &castle::Map::new(grid, cells[0], cells[1]).text(),
        )
    });
    let turrets: Vec<_> = turrets.collect();
    let proved = turrets
        .iter()
        .filter(|(_, _, outcome)| outcome == "solved")
        .count();
    let detail = format!(
        "{proved} of 15 proved, worst {:.2}",
        most(turrets.iter().map(|run| run.0))
    );
    report(
        "Turrets, 20 x 20 with 20% walls: median seconds",
        median(turrets.iter().map(|run| run.0).collect()),
        AtMost(2.0),
        &detail,
    );
}

pub fn http(rig: &Rig) {
    let mut server = Command::new(rig.path("floors"))
        .args(["http-bot", "0"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let port = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    rig.folder("http", "http", "floors", "http-bot {port}");
    let [at_url, started] = [format!("http://127.0.0.1:{port}"), "http".into()]
        .map(|bot| rig.spec(&[rig.entrant(&bot)], 10, "steps=10000"));
    let [bare, at_url, started] = medians(
        9,
        [
            &|| rig.floor(&["http", "10000", &port]),
            &|| step_cost(rig, &at_url),
            &|| step_cost(rig, &started),
        ],
    );
    server.kill().and_then(|()| server.wait()).unwrap();
    for (place, cost) in [("at a URL", at_url), ("started in the sandbox", started)] {
        report(
            &format!("HTTP action, {place} / bare request"),
            cost / bare,
            AtMost(2.0),
            &format!("{cost:.2} us / {bare:.2} us"),
        );
    }
}
