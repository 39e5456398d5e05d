//! `solve`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_games::grid::{Move, letters};
use mazearena_games::text::count;
use mazearena_referee::input::BadInput;
use serde_json::json;

use super::Ending;
use super::map::read_maze;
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
}

impl Puzzle {
    /// Prints a route, or the `outcome` that there is none, as JSON or in the game's own `words`.
    fn answer(&self, route: Result<&[Move], &str>, words: &str) -> Result<Ending> {
        match route {
            _ if !self.json => output::print(format_args!("{words}\n"))?,
            Ok(route) => {
                output::print_json(&json!({"outcome": "solved", "steps": route.len(), "path": letters(route)}))?
            }
            Err(outcome) => output::print_json(&json!({"outcome": outcome}))?,
        }
        Ok(Ending::Done)
    }
}

pub fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::Maze(puzzle) => {
            let map = read_maze(&puzzle.file)?;
            let (Some(start), Some(coin)) = (map.starts.first(), map.coin) else {
                return Err(BadInput::at(&puzzle.file, "to be solved, a maze needs a bot and a coin").into());
            };
            match map.grid.route(start.cell, coin, &[]) {
                Some(route) => puzzle.answer(
                    Ok(&route),
                    &format!("The shortest path is {}.\n{}", count(route.len(), "step"), letters(&route)),
                ),
                None => puzzle.answer(Err("no-path"), "There is no path to the coin."),
            }
        }
    }
}
