//! `solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use mazearena_games::dragon::{Outcome, Ties};
use mazearena_games::grid::{Move, letters};
use mazearena_games::turrets::Effort;
use mazearena_games::{MapError, castle, dragon, turrets};
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};
use serde_json::{Value, json};

use super::map::read_maze;
use super::rule_flags::time_parser;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
pub struct Puzzle {
    /// The map
    file: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// A shortest way from the first bot to the coin
    Maze(Puzzle),
    /// The hero's shortest escape, lures included
    Dragon {
        #[command(flatten)]
        puzzle: Puzzle,
        /// The order in which the dragon prefers equally good steps
        #[arg(long, value_name = "ORDER", default_value = "up,left,down,right")]
        ties: Ties,
        /// When to give up
        #[arg(long, value_name = "T", default_value = "60s", value_parser = time_parser)]
        time_limit: Duration,
    },
    /// A shortest route from the start to the goal
    Castle(Puzzle),
    /// Turrets of which no two see each other: exactly K, or else the most
    Turrets {
        #[command(flatten)]
        puzzle: Puzzle,
        /// How many, the map's own included
        #[arg(value_name = "K")]
        wanted: Option<usize>,
        /// When to settle for the best placement so far
        #[arg(long, value_name = "T", default_value = "10s", value_parser = time_parser)]
        time_limit: Duration,
    },
}

fn solved(route: &[Move]) -> Value {
    json!({"outcome": "solved", "steps": route.len(), "path": letters(route)})
}

fn unsolved(outcome: &str) -> Value {
    json!({"outcome": outcome})
}

fn shortest(route: &[Move]) -> String {
    format!("The shortest path is {}.", count(route.len(), "step"))
}

impl Puzzle {
    fn read<T>(&self, parse: impl Fn(&str) -> Result<T, MapError>) -> Result<T, BadInput> {
        parse(&read_text(&self.file, MAX_MAP_BYTES)?)
            .map_err(|error| BadInput::at(&self.file, error))
    }

    fn answer(&self, (json, words): (Value, String)) -> Result<Ending> {
        if self.json {
            output::print_json(&json)?
        } else {
            output::print(words + "\n")?
        }
        Ok(Ending::Done)
    }
}

pub fn run(command: &Command) -> Result<Ending> {
    let began = Instant::now();
    match command {
        Command::Maze(puzzle) => {
            let map = read_maze(&puzzle.file)?;
            let (Some(start), Some(coin)) = (map.starts.first(), map.coin) else {
                return Err(BadInput::at(
                    &puzzle.file,
                    "to be solved, a maze needs a bot and a coin",
                )
                .into());
            };
            puzzle.answer(match map.grid.route(start.cell, coin, &[]) {
                Some(route) => (
                    solved(&route),
                    format!("{}\n{}", shortest(&route), letters(&route)),
                ),
                None => (unsolved("no-path"), "There is no path to the coin.".into()),
            })
        }
        Command::Castle(puzzle) => puzzle.answer(match puzzle.read(castle::Map::read)?.solve() {
            Some(route) => (
                solved(&route),
                format!("{} {}", route.len(), letters(&route)),
            ),
            None => (unsolved("no-path"), "-1".into()),
        }),
        Command::Dragon {
            puzzle,
            ties,
            time_limit,
        } => {
            let outcome = dragon::solve(&puzzle.read(dragon::Map::read)?, *ties, &|| {
                began.elapsed() > *time_limit
            });
            puzzle.answer(describe_escape(&outcome, *time_limit))
        }
        Command::Turrets {
            puzzle,
            wanted,
            time_limit,
        } => {
            let map = puzzle.read(|text| castle::Map::read(text).and_then(turrets::check_size))?;
            let found = turrets::solve(
                &map,
                *wanted,
                Effort::Timed(&|| time_limit.saturating_sub(began.elapsed())),
            );
            let placed = found.turrets.len();
            let bound = found.bound;
            let rows = turrets::draw(&map, &found.turrets);
            let (outcome, words) = match *wanted {
                // The map's own turret stays, so there can't be none.
                Some(wanted) if wanted > bound || wanted == 0 => ("impossible", "False".into()),
                _ if placed == wanted.unwrap_or(bound) => ("solved", rows.join("\n")),
                _ => (
                    "unknown",
                    format!(
                        "{}\nOut of time: this has {placed} turrets, and at most {bound} fit.",
                        rows.join("\n")
                    ),
                ),
            };
            if outcome == "solved" && wanted.is_none() && !puzzle.json {
                output::note(format_args!(
                    "{}, and it is proved that no more fit.",
                    count(placed, "turret")
                ));
            }
            puzzle.answer((
                json!({"outcome": outcome, "count": placed, "bound": bound, "map": rows}),
                words,
            ))
        }
    }
}

fn describe_escape(outcome: &Outcome, time_limit: Duration) -> (Value, String) {
    let stopped = |limit: String| {
        (
            json!({"outcome": "unknown", "limit": limit}),
            format!("The search stopped at its {limit}."),
        )
    };
    match outcome {
        Outcome::Solved(route) => {
            let words: Vec<String> = route
                .iter()
                .map(|&way| letters(&[way]) + &way.word()[1..])
                .collect();
            (
                solved(route),
                format!("{}\nSteps: {}", shortest(route), words.join(", ")),
            )
        }
        Outcome::NoPath => (unsolved("no-path"), "There is no path to the exit.".into()),
        Outcome::Dragon => (
            unsolved("dragon"),
            "There is no safe path: the dragon cuts off every way to the exit.".into(),
        ),
        Outcome::OutOfMemory => {
            stopped(format!("memory limit of {} MiB", dragon::MAX_MEMORY >> 20))
        }
        Outcome::OutOfTime => stopped(format!(
            "time limit of {}",
            humantime::format_duration(time_limit)
        )),
    }
}
