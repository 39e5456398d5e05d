//! Each reader at one size and at ten times that. Neither time nor memory may grow faster than the
//! job.

use std::fs;
use std::time::Instant;

use crate::fixture::{BINARY, Fixture};
use crate::measure::Target::AtMost;
use crate::measure::{median, report};

/// A command whose input can be made larger.
struct Job {
    name: &'static str,
    command: &'static str,
    /// Makes its input, for a size of 1 or 10.
    prepare: fn(&Fixture, usize),
}

const JOBS: [Job; 11] = [
    Job {
        name: "a JSON map",
        command: "solve maze grown.json",
        prepare: |fixture, size| write_map(fixture, size, "grown.json"),
    },
    Job {
        name: "a drawn map",
        command: "solve maze grown.txt",
        prepare: |fixture, size| write_map(fixture, size, "grown.txt"),
    },
    Job {
        name: "a CSV map",
        command: "solve maze grown.csv",
        prepare: |fixture, size| write_map(fixture, size, "grown.csv"),
    },
    Job {
        name: "a castle",
        command: "solve castle grown.castle",
        prepare: |fixture, size| write_map(fixture, size, "grown.castle --game castle"),
    },
    Job {
        name: "a log, verified",
        command: "replay grown.jsonl --verify",
        prepare: write_log,
    },
    Job {
        name: "a log, as a page",
        command: "replay grown.jsonl --html grown.html",
        prepare: write_log,
    },
    Job {
        name: "a log, as a GIF",
        command: "replay grown.jsonl --gif grown.gif",
        prepare: write_log,
    },
    Job {
        name: "an action file",
        command: "update -i grown-actions.txt -o grown-maze.json --steps 1",
        prepare: write_actions,
    },
    Job {
        name: "a roster",
        command: "teams import grown-roster.csv --data grown-data",
        prepare: write_roster,
    },
    Job {
        name: "a knockout's teams",
        command: "run grown.toml --data grown-data",
        prepare: write_knockout,
    },
    Job {
        name: "a bot's files",
        command: "match grown-bot --steps 1 --log grown.jsonl",
        prepare: write_bot_files,
    },
];

/// `output` is the file's name, and any further flags.
fn write_map(fixture: &Fixture, size: usize, output: &str) {
    let height = 300 * size + 1;
    fixture.run(&format!(
        "map generate --width 301 --height {height} --seed 1 -o {output}"
    ));
}

fn write_log(fixture: &Fixture, size: usize) {
    let steps = 20_000 * size;
    fixture.run(&format!(
        "match house:sloppy house:sloppy --seed 1 --steps {steps} --log grown.jsonl"
    ));
}

fn write_actions(fixture: &Fixture, size: usize) {
    _ = fs::remove_file(fixture.path(".grown-maze.json.progress"));
    fixture.run("map generate --bots 1 --seed 1 -o grown-maze.json");
    fixture.write("grown-actions.txt", "up\n".repeat(100_000 * size));
}

fn write_roster(fixture: &Fixture, size: usize) {
    fixture.remove_folder("grown-data");
    let roster: String = (0..100 * size)
        .map(|team| format!("team-{team},Team {team}\n"))
        .collect();
    fixture.write("grown-roster.csv", roster);
}

fn write_knockout(fixture: &Fixture, size: usize) {
    fixture.remove_folder("grown-data");
    let mut event =
        String::from("format = 'knockout'\npairs = 1\nextra_pairs = 0\nrules.steps = 10\n");
    for team in 1..100 * size {
        event += &format!("teams.t{team}.bot = 'house:shortest'\n");
    }
    fixture.write("grown.toml", event);
}

fn write_bot_files(fixture: &Fixture, size: usize) {
    fixture.write_bot("grown-bot", "stdio", "worker", "");
    for file in 0..500 * size {
        fixture.write(&format!("grown-bot/{file}"), [0; 1000]);
    }
}

/// What a job takes at one size.
struct Cost {
    /// The median of three runs.
    seconds: f64,
    /// The peak of the last run.
    megabytes: f64,
}

fn cost(fixture: &Fixture, job: &Job, size: usize) -> Cost {
    let mut command = vec![BINARY];
    command.extend(job.command.split(' '));
    let mut times = Vec::new();
    let mut megabytes = 0.0;
    for _ in 0..3 {
        (job.prepare)(fixture, size);
        let began = Instant::now();
        megabytes = fixture.peak_megabytes(&command);
        times.push(began.elapsed().as_secs_f64());
    }
    Cost {
        seconds: median(times),
        megabytes,
    }
}

pub fn growth(fixture: &Fixture) {
    for job in &JOBS {
        let small = cost(fixture, job, 1);
        let large = cost(fixture, job, 10);
        let time_ratio = large.seconds / small.seconds;
        let memory_ratio = large.megabytes / small.megabytes;
        let detail = format!(
            "{:.3} to {:.3} s; {:.0} to {:.0} MB",
            small.seconds, large.seconds, small.megabytes, large.megabytes
        );
        // The margin is for caches, and for the noise of short runs.
        report(
            &format!("ten times {}: time or memory", job.name),
            time_ratio.max(memory_ratio),
            AtMost(12.0),
            &detail,
        );
    }
}
