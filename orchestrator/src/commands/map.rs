//! `map generate`, `map check` and `map convert`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use mazearena_games::maze::generate::Plan;
use mazearena_games::maze::map::Map;
use mazearena_games::maze::{Maze, generate, map};
use mazearena_games::{DEFAULT_GAME, Game, Opening};
use mazearena_referee::read_map;
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};

use super::Ending;
use super::rule_flags::seed_parser;
use crate::{output, runtime};

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Json,
    Text,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Style {
    /// One way between any two cells
    Perfect,
    /// Corridors without dead ends
    Braided,
    /// Open rooms joined by corridors
    Rooms,
    /// An open field with scattered walls
    Scatter,
}

#[derive(clap::Args)]
pub struct Destination {
    /// The file to write [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form to write [default: by the file's suffix, else json]
    #[arg(long, visible_alias = "to")]
    format: Option<Format>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a map from a seed
    #[command(
        after_help = "Example:\n  mazearena map generate --style rooms --size 31 --seed 7 -o final.json"
    )]
    Generate {
        /// The game
        #[arg(long, default_value = DEFAULT_GAME)]
        game: String,
        /// The kind of maze
        #[arg(long, default_value = "braided")]
        style: Style,
        /// Rows and columns
        #[arg(long, value_name = "N", default_value_t = 21)]
        size: u32,
        /// Columns, if not --size. Some bots swap width and height, and only work on square maps
        #[arg(long, value_name = "N")]
        width: Option<u32>,
        /// Rows, if not --size
        #[arg(long, value_name = "N")]
        height: Option<u32>,
        /// How many starts to place. For more than one, the maze is symmetric
        #[arg(long, value_name = "N", default_value_t = 2)]
        bots: usize,
        /// The same seed gives the same map [default: a fresh one]
        #[arg(long, value_name = "N", value_parser = seed_parser())]
        seed: Option<u64>,
        #[command(flatten)]
        destination: Destination,
    },
    /// Check that a map can be played, and describe it
    Check {
        file: PathBuf,
        /// The game
        #[arg(long, default_value = DEFAULT_GAME)]
        game: String,
        /// Print the description as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a maze map in another form
    #[command(after_help = "Example:\n  mazearena map convert drawn.csv maze.json")]
    Convert {
        file: PathBuf,
        /// The same as --output
        #[arg(conflicts_with = "output", value_name = "OUTPUT")]
        target: Option<PathBuf>,
        #[command(flatten)]
        destination: Destination,
    },
}

pub fn read_maze(path: &Path) -> Result<Map, BadInput> {
    Map::read(&read_text(path, MAX_MAP_BYTES)?).map_err(|error| BadInput::at(path, error))
}

fn write(map: &Map, path: Option<&Path>, format: Option<Format>) -> Result<()> {
    let suffix = path
        .and_then(Path::extension)
        .map(|suffix| suffix.to_string_lossy().to_lowercase());
    let text = map.write(match (format, suffix.as_deref()) {
        (Some(Format::Text), _) | (None, Some("txt" | "text")) => map::Format::Text,
        (Some(Format::Csv), _) | (None, Some("csv")) => map::Format::Csv,
        _ => map::Format::Json,
    });
    save(&text, path)
}

fn save(text: &str, path: Option<&Path>) -> Result<()> {
    match path {
        Some(path) => mazearena_text::save::replace(path, text.as_bytes())
            .map_err(|error| BadInput::at(path, error))?,
        None => output::print(text)?,
    }
    Ok(())
}

pub fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::Generate {
            game,
            style,
            size,
            width,
            height,
            bots,
            seed,
            destination,
        } => {
            let style = match style {
                Style::Perfect => generate::Style::Perfect,
                Style::Braided => generate::Style::Braided,
                Style::Rooms => generate::Style::Rooms,
                Style::Scatter => generate::Style::Scatter,
            };
            let width = width.unwrap_or(*size);
            let height = height.unwrap_or(*size);
            let plan = Plan {
                style,
                width,
                height,
                bots: *bots,
                seed: seed.unwrap_or_else(runtime::fresh_seed),
            };
            let game = mazearena_games::find(game).map_err(BadInput)?;
            let path = destination.output.as_deref();
            if game.description().name == Maze.description().name {
                write(
                    &plan.generate().map_err(|error| BadInput(error.0))?,
                    path,
                    destination.format,
                )?;
            } else {
                let no_maps = || {
                    BadInput(format!(
                        "{} has no maps of this kind",
                        game.description().name
                    ))
                };
                let maker = game.map_maker().ok_or_else(no_maps)?;
                save(
                    &maker
                        .generate_file(plan.seed, [width, height])
                        .map_err(|error| BadInput(error.0))?,
                    path,
                )?;
            }
            if seed.is_none() {
                output::note(format_args!("Seed {}.", plan.seed));
            }
        }
        Command::Check { file, game, json } => {
            match mazearena_games::find(game).map_err(BadInput)? {
                game if game.description().name == Maze.description().name => check(file, *json)?,
                game => check_any(game, file, *json)?,
            }
        }
        Command::Convert {
            file,
            target,
            destination,
        } => {
            write(
                &read_maze(file)?,
                target.as_deref().or(destination.output.as_deref()),
                destination.format,
            )?;
        }
    }
    Ok(Ending::Done)
}

fn check(file: &Path, as_json: bool) -> Result<()> {
    let map = read_maze(file)?;
    let sealed = map.check().map_err(|error| BadInput::at(file, error))?;
    let grid = &map.grid;
    let width = grid.width();
    let height = grid.height();
    let walls = grid.walls().count();
    let distances: Vec<_> = map
        .starts
        .iter()
        .map(|start| grid.distance(start.cell, map.coin?))
        .collect();
    let starts = map.starts.iter().map(|start| grid.position(start.cell));
    let coin = map.coin.map(|coin| grid.position(coin));
    if as_json {
        let bots: Vec<_> = starts.collect();
        return Ok(output::print_json(&serde_json::json!({
            "width": width, "height": height, "walls": walls, "sealed": sealed, "bots": bots, "coin": coin, "distances": distances,
        }))?);
    }
    let mut text = format!(
        "{width} wide, {height} high, {}, {}.\n",
        count(walls, "wall"),
        count(map.starts.len(), "bot")
    );
    text += &coin.map_or("The first coin will come from the seed.\n".into(), |coin| {
        format!("The coin is at {coin:?}.\n")
    });
    for (start, distance) in starts.zip(distances) {
        let way = distance.map(|distance| format!(", {} from the coin", count(distance, "step")));
        text += &format!("A bot starts at {start:?}{}.\n", way.unwrap_or_default());
    }
    if sealed > 0 {
        text += &format!(
            "Sealed off, and never given a coin: {}.\n",
            count(sealed, "free cell")
        );
    }
    Ok(output::print(text)?)
}

/// Checks a map of any game by setting up a play on it.
fn check_any(game: &dyn Game, file: &Path, as_json: bool) -> Result<()> {
    let map = read_map(game, file)?;
    let rules = game.rules(&Default::default())?;
    let play = game.start(Opening {
        map: &map,
        rules: &rules,
        seed: 0,
        names: &[String::new()],
    });
    let board = play
        .map_err(|error| BadInput::at(file, error))?
        .scene()
        .board;
    let (width, height) = board.text_size();
    let walls = (0..height)
        .flat_map(|row| (0..width).map(move |column| [row, column]))
        .filter(|&at| board.is_wall(at))
        .count();
    match as_json {
        true => Ok(output::print_json(
            &serde_json::json!({"width": width, "height": height, "walls": walls}),
        )?),
        false => Ok(output::print(format_args!(
            "{width} wide, {height} high, {}.\n",
            count(walls, "wall")
        ))?),
    }
}
