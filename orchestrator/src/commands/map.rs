//! `map generate`, `map check` and `map convert`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use mazearena_games::grid::Position;
use mazearena_games::maze::generate::MazeSettings;
use mazearena_games::maze::map::Map;
use mazearena_games::maze::{Maze, generate, map};
use mazearena_games::{DEFAULT_GAME, Game, Opening};
use mazearena_referee::read_map;
use mazearena_text::{BadInput, MAX_MAP_BYTES, count, read_text};
use serde::Serialize;
use serde_json::json;

use super::rule_flags::seed_parser;
use crate::exit::Ending;
use crate::{output, runtime};

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatFlag {
    Json,
    Text,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum StyleFlag {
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
    format: Option<FormatFlag>,
}

#[derive(clap::Args)]
pub struct GenerateArgs {
    /// The game
    #[arg(long, default_value = DEFAULT_GAME)]
    game: String,
    /// The kind of maze [default: braided]
    #[arg(long)]
    style: Option<StyleFlag>,
    /// Rows and columns
    #[arg(long, value_name = "N", default_value_t = 21)]
    size: u32,
    /// Columns, if not --size. Some bots swap width and height, and only work on square maps
    #[arg(long, value_name = "N")]
    width: Option<u32>,
    /// Rows, if not --size
    #[arg(long, value_name = "N")]
    height: Option<u32>,
    /// How many starts to place in a maze. For more than one, it is symmetric [default: 2]
    #[arg(long, value_name = "N")]
    bots: Option<usize>,
    /// The same seed gives the same map [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
    #[command(flatten)]
    destination: Destination,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a map from a seed
    #[command(
        after_help = "Example:\n  mazearena map generate --style rooms --size 31 --seed 7 -o final.json"
    )]
    Generate(GenerateArgs),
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

impl StyleFlag {
    fn style(self) -> generate::Style {
        match self {
            StyleFlag::Perfect => generate::Style::Perfect,
            StyleFlag::Braided => generate::Style::Braided,
            StyleFlag::Rooms => generate::Style::Rooms,
            StyleFlag::Scatter => generate::Style::Scatter,
        }
    }
}

pub fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::Generate(args) => generate(args)?,
        Command::Check { file, game, json } => {
            let game = mazearena_games::find(game).map_err(BadInput)?;
            if is_maze(game) {
                check_maze(file, *json)?;
            } else {
                check_other(game, file, *json)?;
            }
        }
        Command::Convert {
            file,
            target,
            destination,
        } => {
            let path = target.as_deref().or(destination.output.as_deref());
            save_maze(&read_maze(file)?, path, destination.format)?;
        }
    }
    Ok(Ending::Done)
}

/// The maze's maps have styles and several forms, so it has more to offer here than other games.
fn is_maze(game: &dyn Game) -> bool {
    game.description().name == Maze.description().name
}

pub fn read_maze(path: &Path) -> Result<Map, BadInput> {
    Map::read(&read_text(path, MAX_MAP_BYTES)?).map_err(|error| BadInput::at(path, error))
}

fn save_maze(map: &Map, path: Option<&Path>, format: Option<FormatFlag>) -> Result<()> {
    let suffix = path
        .and_then(Path::extension)
        .map(|suffix| suffix.to_string_lossy().to_lowercase());
    let format = match (format, suffix.as_deref()) {
        (Some(FormatFlag::Text), _) | (None, Some("txt" | "text")) => map::MapFormat::Text,
        (Some(FormatFlag::Csv), _) | (None, Some("csv")) => map::MapFormat::Csv,
        _ => map::MapFormat::Json,
    };
    save(&map.write(format), path)
}

fn save(text: &str, path: Option<&Path>) -> Result<()> {
    match path {
        Some(path) => mazearena_text::save::replace(path, text.as_bytes())
            .map_err(|error| BadInput::at(path, error))?,
        None => output::print(text)?,
    }
    Ok(())
}

fn generate(args: &GenerateArgs) -> Result<()> {
    let game = mazearena_games::find(&args.game).map_err(BadInput)?;
    let width = args.width.unwrap_or(args.size);
    let height = args.height.unwrap_or(args.size);
    let seed = args.seed.unwrap_or_else(runtime::fresh_seed);
    let path = args.destination.output.as_deref();
    if is_maze(game) {
        let settings = MazeSettings {
            style: args.style.unwrap_or(StyleFlag::Braided).style(),
            width,
            height,
            bots: args.bots.unwrap_or(2),
            seed,
        };
        let map = settings.generate().map_err(|error| BadInput(error.0))?;
        save_maze(&map, path, args.destination.format)?;
    } else if let Some(maker) = game.map_maker() {
        refuse_maze_flags(args, game)?;
        let text = maker
            .generate_file(seed, [width, height])
            .map_err(|error| BadInput(error.0))?;
        save(&text, path)?;
    } else {
        let name = game.description().name;
        return Err(BadInput(format!("{name} has no maps of this kind")).into());
    }
    if args.seed.is_none() {
        output::note(format_args!("Seed {seed}."));
    }
    Ok(())
}

/// The other games' maps have one style and one form, and one start.
fn refuse_maze_flags(args: &GenerateArgs, game: &dyn Game) -> Result<(), BadInput> {
    let flag = if args.style.is_some() {
        "--style"
    } else if args.bots.is_some_and(|bots| bots != 1) {
        "--bots"
    } else if matches!(
        args.destination.format,
        Some(FormatFlag::Json | FormatFlag::Csv)
    ) {
        "--format"
    } else {
        return Ok(());
    };
    let name = game.description().name;
    Err(BadInput(format!(
        "{flag} is for the maze. A map of {name} is text, of one style, for one bot"
    )))
}

/// What `map check` says of a maze.
#[derive(Serialize)]
struct MazeFacts {
    width: u32,
    height: u32,
    walls: usize,
    /// Free cells that no bot can reach.
    sealed: usize,
    bots: Vec<Position>,
    coin: Option<Position>,
    /// From each bot to the coin.
    distances: Vec<Option<u32>>,
}

fn check_maze(file: &Path, as_json: bool) -> Result<()> {
    let map = read_maze(file)?;
    let grid = &map.grid;
    let facts = MazeFacts {
        sealed: map.check().map_err(|error| BadInput::at(file, error))?,
        width: grid.width(),
        height: grid.height(),
        walls: grid.walls().count(),
        bots: map
            .starts
            .iter()
            .map(|start| grid.position(start.cell))
            .collect(),
        coin: map.coin.map(|coin| grid.position(coin)),
        distances: map
            .starts
            .iter()
            .map(|start| grid.distance(start.cell, map.coin?))
            .collect(),
    };
    if as_json {
        output::print_json(&facts)?;
    } else {
        output::print(describe(&facts))?;
    }
    Ok(())
}

fn describe(maze: &MazeFacts) -> String {
    let mut text = format!(
        "{} wide, {} high, {}, {}.\n",
        maze.width,
        maze.height,
        count(maze.walls, "wall"),
        count(maze.bots.len(), "bot")
    );
    match maze.coin {
        Some(coin) => text += &format!("The coin is at {coin:?}.\n"),
        None => text += "The first coin will come from the seed.\n",
    }
    for (start, distance) in maze.bots.iter().zip(&maze.distances) {
        text += &format!("A bot starts at {start:?}");
        if let Some(distance) = distance {
            text += &format!(", {} from the coin", count(distance, "step"));
        }
        text += ".\n";
    }
    if maze.sealed > 0 {
        text += &format!(
            "Sealed off, and never given a coin: {}.\n",
            count(maze.sealed, "free cell")
        );
    }
    text
}

/// Checks a map of any game by setting up a play on it.
fn check_other(game: &dyn Game, file: &Path, as_json: bool) -> Result<()> {
    let opening = Opening {
        map: &read_map(game, file)?,
        rules: &game.rules(&Default::default())?,
        seed: 0,
        names: &[String::new()],
    };
    let play = game
        .start(opening)
        .map_err(|error| BadInput::at(file, error))?;
    let board = play.scene().board;
    let (width, height) = board.text_size();
    let walls = (0..height)
        .flat_map(|row| (0..width).map(move |column| [row, column]))
        .filter(|&position| board.is_wall(position))
        .count();
    if as_json {
        output::print_json(&json!({"width": width, "height": height, "walls": walls}))?;
    } else {
        output::print(format_args!(
            "{width} wide, {height} high, {}.\n",
            count(walls, "wall")
        ))?;
    }
    Ok(())
}
