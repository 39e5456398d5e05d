//! `solve`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use mazearena_games::dragon::{EscapeResult, Ties};
use mazearena_games::grid::{Move, letters};
use mazearena_games::turrets::{Conclusion, Effort};
use mazearena_games::{MapError, castle, dragon, turrets};
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};
use serde_json::{Value, json};

use super::map::read_maze;
use super::rule_flags::time_parser;
use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
pub struct PuzzleFlags {
    /// The map
    file: PathBuf,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// A shortest way from the first bot to the coin
    Maze(PuzzleFlags),
    /// The hero's shortest escape, lures included
    Dragon {
        #[command(flatten)]
        puzzle: PuzzleFlags,
        /// The order in which the dragon prefers equally good steps
        #[arg(long, value_name = "ORDER", default_value = "up,left,down,right")]
        ties: Ties,
        /// When to give up
        #[arg(long, value_name = "T", default_value = "60s", value_parser = time_parser)]
        time_limit: Duration,
    },
    /// A shortest route from the start to the goal
    Castle(PuzzleFlags),
    /// Turrets of which no two see each other: exactly K, or else the most
    Turrets {
        #[command(flatten)]
        puzzle: PuzzleFlags,
        /// How many, the map's own included
        #[arg(value_name = "K")]
        wanted: Option<usize>,
        /// When to settle for the best placement so far
        #[arg(long, value_name = "T", default_value = "10s", value_parser = time_parser)]
        time_limit: Duration,
    },
}

impl PuzzleFlags {
    fn read<T>(&self, parse: impl Fn(&str) -> Result<T, MapError>) -> Result<T, BadInput> {
        let text = read_text(&self.file, MAX_MAP_BYTES)?;
        parse(&text).map_err(|error| BadInput::at(&self.file, error))
    }

    fn print(&self, answer: &Answer) -> Result<Ending> {
        if self.json {
            output::print_json(&answer.json)?;
        } else {
            output::print(format!("{}\n", answer.words))?;
        }
        Ok(Ending::Done)
    }
}

/// What a solver found, in both of the forms that can be printed.
struct Answer {
    json: Value,
    words: String,
}

impl Answer {
    fn solved(route: &[Move], words: String) -> Answer {
        let json = json!({"outcome": "solved", "steps": route.len(), "path": letters(route)});
        Answer { json, words }
    }

    fn unsolved(outcome: &str, words: &str) -> Answer {
        Answer {
            json: json!({"outcome": outcome}),
            words: words.into(),
        }
    }

    fn stopped_at(limit: String) -> Answer {
        Answer {
            json: json!({"outcome": "unknown", "limit": limit}),
            words: format!("The search stopped at its {limit}."),
        }
    }
}

pub fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::Maze(puzzle) => puzzle.print(&solve_maze(puzzle)?),
        Command::Castle(puzzle) => puzzle.print(&solve_castle(puzzle)?),
        Command::Dragon {
            puzzle,
            ties,
            time_limit,
        } => puzzle.print(&solve_dragon(puzzle, *ties, *time_limit)?),
        Command::Turrets {
            puzzle,
            wanted,
            time_limit,
        } => puzzle.print(&solve_turrets(puzzle, *wanted, *time_limit)?),
    }
}

fn solve_maze(puzzle: &PuzzleFlags) -> Result<Answer> {
    let map = read_maze(&puzzle.file)?;
    let (Some(start), Some(coin)) = (map.starts.first(), map.coin) else {
        let cause = "to be solved, a maze needs a bot and a coin";
        return Err(BadInput::at(&puzzle.file, cause).into());
    };
    let Some(route) = map.grid.route(start.cell, coin, &[]) else {
        return Ok(Answer::unsolved("no-path", "There is no path to the coin."));
    };
    let words = format!("{}\n{}", length_sentence(&route), letters(&route));
    Ok(Answer::solved(&route, words))
}

fn solve_castle(puzzle: &PuzzleFlags) -> Result<Answer> {
    let map = puzzle.read(castle::Map::read)?;
    let Some(route) = map.solve() else {
        return Ok(Answer::unsolved("no-path", "-1"));
    };
    let words = format!("{} {}", route.len(), letters(&route));
    Ok(Answer::solved(&route, words))
}

fn solve_dragon(puzzle: &PuzzleFlags, ties: Ties, time_limit: Duration) -> Result<Answer> {
    let began = Instant::now();
    let map = puzzle.read(dragon::Map::read)?;
    let is_out_of_time = || began.elapsed() > time_limit;
    let answer = match dragon::solve(&map, ties, &is_out_of_time) {
        EscapeResult::Solved(route) => {
            let steps: Vec<String> = route.iter().copied().map(capitalised).collect();
            let words = format!("{}\nSteps: {}", length_sentence(&route), steps.join(", "));
            Answer::solved(&route, words)
        }
        EscapeResult::NoPath => Answer::unsolved("no-path", "There is no path to the exit."),
        EscapeResult::NoSafePath => Answer::unsolved(
            "dragon",
            "There is no safe path: the dragon cuts off every way to the exit.",
        ),
        EscapeResult::OutOfMemory => {
            let mebibytes = dragon::MAX_MEMORY >> 20;
            Answer::stopped_at(format!("memory limit of {mebibytes} MiB"))
        }
        EscapeResult::OutOfTime => {
            let time = humantime::format_duration(time_limit);
            Answer::stopped_at(format!("time limit of {time}"))
        }
    };
    Ok(answer)
}

fn solve_turrets(
    puzzle: &PuzzleFlags,
    wanted: Option<usize>,
    time_limit: Duration,
) -> Result<Answer> {
    let began = Instant::now();
    let map = puzzle.read(|text| castle::Map::read(text).and_then(turrets::check_size))?;
    let time_left = || time_limit.saturating_sub(began.elapsed());
    let found = turrets::solve(&map, wanted, Effort::Timed(&time_left));
    let placed = found.turrets.len();
    let bound = found.bound;
    let rows = turrets::draw(&map, &found.turrets);
    let picture = rows.join("\n");
    let answer = |outcome: &str, words: String| Answer {
        json: json!({"outcome": outcome, "count": placed, "bound": bound, "map": rows}),
        words,
    };
    match found.conclusion(wanted) {
        Conclusion::Impossible => Ok(answer("impossible", "False".into())),
        Conclusion::Solved => {
            if wanted.is_none() && !puzzle.json {
                let turrets = count(placed, "turret");
                output::note(format_args!(
                    "{turrets}, and it is proved that no more fit."
                ));
            }
            Ok(answer("solved", picture))
        }
        Conclusion::Unknown => {
            let words = format!(
                "{picture}\nOut of time: this has {placed} turrets, and at most {bound} fit."
            );
            Ok(answer("unknown", words))
        }
    }
}

fn length_sentence(route: &[Move]) -> String {
    format!("The shortest path is {}.", count(route.len(), "step"))
}

fn capitalised(way: Move) -> String {
    let mut word = way.word().to_owned();
    word[..1].make_ascii_uppercase();
    word
}
