//! The course's bot: it reads the metadata, and writes one action for each position.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use mazearena_bots::Navigator;
use mazearena_games::grid::{Cell, Move};
use mazearena_games::json::tree;
use mazearena_text::BadInput;

use crate::folder::SharedFolder;
use crate::metadata::Metadata;

/// In a battle, `move` with nothing else changed may be a rival's stale write. After this long it
/// is a new turn.
const SAME_TURN: Duration = Duration::from_millis(300);

/// A turn in which the bot has written an action.
struct AnsweredTurn {
    position: Cell,
    step: Option<u64>,
    at: Instant,
}

struct CourseBot<'a> {
    metadata_file: &'a Path,
    action_file: &'a Path,
    folder: SharedFolder,
    navigator: Navigator,
    answered: Option<AnsweredTurn>,
}

/// Plays until the bot is eliminated. In a battle it is the bot called `name`, or else the one that
/// the action file is named after, or else the first.
pub fn run_bot(
    metadata_file: &Path,
    action_file: &Path,
    name: Option<&str>,
) -> Result<(), BadInput> {
    let mut bot = CourseBot {
        metadata_file,
        action_file,
        folder: SharedFolder::watch(&[metadata_file]),
        navigator: Navigator::default(),
        answered: None,
    };
    loop {
        let metadata = bot.folder.read(metadata_file)?;
        let seat = own_seat(&metadata, action_file, name)
            .map_err(|cause| BadInput::at(metadata_file, cause))?;
        if metadata.is_eliminated(seat) {
            return Ok(());
        }
        if let Some(coin) = metadata.map.coin
            && bot.is_to_move(&metadata, seat)
        {
            bot.take_turn(&metadata, seat, coin)?;
        }
        bot.folder.wait();
    }
}

fn own_seat(metadata: &Metadata, action_file: &Path, name: Option<&str>) -> Result<usize, String> {
    if let Some(name) = name {
        return metadata
            .seat_named(name)
            .ok_or_else(|| format!("it has no bot named `{name}`"));
    }
    if metadata.seats() == 0 {
        return Err("it has no bot".into());
    }
    let map = &metadata.map;
    let at_own_position = map
        .starts
        .iter()
        .position(|start| metadata.get("bot") == Some(&tree(map.grid.position(start.cell))));
    Ok(metadata
        .seat_of(action_file)
        .or(at_own_position)
        .unwrap_or(0))
}

fn is_battle(metadata: &Metadata) -> bool {
    metadata.get("bot").is_none()
}

impl CourseBot<'_> {
    fn is_to_move(&self, metadata: &Metadata, seat: usize) -> bool {
        if metadata.has_stopped(seat) || !metadata.screen() {
            return false;
        }
        let Some(answered) = &self.answered else {
            return true;
        };
        answered.position != metadata.map.starts[seat].cell
            || answered.step != metadata.step()
            || (is_battle(metadata) && answered.at.elapsed() > SAME_TURN)
    }

    fn take_turn(&mut self, metadata: &Metadata, seat: usize, coin: Cell) -> Result<(), BadInput> {
        let began = Instant::now();
        let map = &metadata.map;
        let position = map.starts[seat].cell;
        let rivals: Vec<Cell> = (0..metadata.seats())
            .filter(|&other| other != seat && !metadata.is_eliminated(other))
            .map(|other| map.starts[other].cell)
            .collect();
        let way = self.navigator.next(&map.grid, position, coin, &rivals);
        // The course's own updaters know no `wait`. In a battle a bare `stop` passes, and alone
        // there is no hurry.
        if way != Move::Wait || metadata.step().is_some() {
            let mut line = way.to_string();
            if is_battle(metadata) {
                line += &format!(" {:.2}", began.elapsed().as_secs_f64() * 1000.0);
            }
            self.append(&line)
                .map_err(|error| BadInput::at(self.action_file, error))?;
            self.answered = Some(AnsweredTurn {
                position,
                step: metadata.step(),
                at: began,
            });
        }
        if is_battle(metadata) {
            self.folder
                .edit_if_current(self.metadata_file, metadata, |latest| {
                    latest.update_bot(seat, "status", "stop")
                })?;
        }
        Ok(())
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let mut text = format!("{line}\n");
        // Another bot may have left the file without its last newline.
        if self.answered.is_none() {
            let old = fs::read(self.action_file).unwrap_or_default();
            if !old.is_empty() && !old.ends_with(b"\n") {
                text.insert(0, '\n');
            }
        }
        let mut file = File::options()
            .append(true)
            .create(true)
            .open(self.action_file)?;
        file.write_all(text.as_bytes())
    }
}
