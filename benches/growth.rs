//! Each reader at one size and at ten times that. Neither time nor memory may grow faster than the job.

use std::fs;

use crate::rig::Target::AtMost;
use crate::rig::{BINARY, Rig, median, report, seconds};

/// What is measured, the command, and how to make its input for a size of 1 or 10.
type Job = (&'static str, &'static str, fn(&Rig, usize));

fn run(rig: &Rig, line: &str) {
    assert!(
        rig.command(line).output().unwrap().status.success(),
        "{line}"
    );
}

fn map(rig: &Rig, size: usize, file: &str) {
    run(
        rig,
        &format!(
            "map generate --width 301 --height {} --seed 1 -o {file}",
            300 * size + 1
        ),
    );
}

fn log(rig: &Rig, size: usize) {
    run(
        rig,
        &format!(
            "match house:sloppy house:sloppy --seed 1 --steps {} --log grown.jsonl",
            20_000 * size
        ),
    );
}

fn rows(rig: &Rig, file: &str, count: usize, row: fn(usize) -> String) {
    _ = fs::remove_dir_all(rig.path("grown-data"));
    fs::write(rig.path(file), (0..count).map(row).collect::<String>()).unwrap();
}

const JOBS: [Job; 11] = [
    ("a JSON map", "solve maze grown.json", |rig, size| {
        map(rig, size, "grown.json")
    }),
    ("a drawn map", "solve maze grown.txt", |rig, size| {
        map(rig, size, "grown.txt")
    }),
    ("a CSV map", "solve maze grown.csv", |rig, size| {
        map(rig, size, "grown.csv")
    }),
    ("a castle", "solve castle grown.castle", |rig, size| {
        map(rig, size, "grown.castle --game castle")
    }),
    ("a log, verified", "replay grown.jsonl --verify", log),
    (
        "a log, as a page",
        "replay grown.jsonl --html grown.html",
        log,
    ),
    ("a log, as a GIF", "replay grown.jsonl --gif grown.gif", log),
    (
        "an action file",
        "update -i grown-actions.txt -o grown-maze.json --steps 1",
        |rig, size| {
            _ = fs::remove_file(rig.path(".grown-maze.json.progress"));
            run(rig, "map generate --bots 1 --seed 1 -o grown-maze.json");
            rows(rig, "grown-actions.txt", 100_000 * size, |_| "up\n".into());
        },
    ),
    (
        "a roster",
        "teams import grown-roster.csv --data grown-data",
        |rig, size| {
            rows(rig, "grown-roster.csv", 100 * size, |team| {
                format!("team-{team},Team {team}\n")
            });
        },
    ),
    (
        "a knockout's teams",
        "run grown.toml --data grown-data",
        |rig, size| {
            rows(rig, "grown.toml", 100 * size, |team| match team {
                0 => "format = 'knockout'\npairs = 1\nextra_pairs = 0\nrules.steps = 10\n".into(),
                _ => format!("teams.t{team}.bot = 'house:shortest'\n"),
            });
        },
    ),
    (
        "a bot's files",
        "match grown-bot --steps 1 --log grown.jsonl",
        |rig, size| {
            rig.folder("grown-bot", "stdio", "worker", "");
            for file in 0..500 * size {
                fs::write(rig.path(&format!("grown-bot/{file}")), [0; 1000]).unwrap()
            }
        },
    ),
];

pub fn growth(rig: &Rig) {
    for (job, line, prepare) in JOBS {
        let [(small, small_peak), (large, large_peak)] = [1, 10].map(|size| {
            let (mut peak, words) = (
                0.0,
                ["peak", BINARY]
                    .into_iter()
                    .chain(line.split(' '))
                    .collect::<Vec<_>>(),
            );
            let times = [(); 3].map(|()| {
                (
                    prepare(rig, size),
                    seconds(|| peak = rig.floor(&words) * 1024.0 / 1e6),
                )
                    .1
            });
            (median(times.into()), peak)
        });
        let detail = format!("{small:.3} to {large:.3} s; {small_peak:.0} to {large_peak:.0} MB");
        // The margin is for caches, and for the noise of short runs.
        report(
            &format!("ten times {job}: time or memory"),
            (large / small).max(large_peak / small_peak),
            AtMost(12.0),
            &detail,
        );
    }
}
