//! `update`

mod memory;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use cap_std::fs::Dir;
use mazearena_games::course::split_claim;
use mazearena_games::maze::Race;
use mazearena_games::{Effect, Play, maze, priority};
use mazearena_referee::{ActionFile, Bookmark};
use mazearena_text::{BadInput, count, printable};

use self::memory::Memory;
use super::folder;
use super::folder::Folder;
use super::metadata::Metadata;
use crate::commands::Ending;
use crate::commands::rule_flags::{seed_parser, time_parser};
use crate::runtime::fresh_seed;

/// How long a bot's `stop` is waited for after its line, or its line after its `stop`.
const HANDSHAKE: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena update -i action.txt -o maze_metadata.json
  mazearena update -i conan.txt -i goku.txt -o maze_metadata.json --wait-screen")]
pub struct Args {
    /// An action file; give one for each bot of a battle
    #[arg(short = 'i', long, value_name = "ACTIONS", required = true, num_args = 1..)]
    input: Vec<PathBuf>,
    /// The metadata to keep up to date
    #[arg(short = 'o', long, value_name = "METADATA")]
    output: PathBuf,
    /// Exit after this many steps of this run
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The source of new coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
    /// What a move onto a rival does
    #[arg(long, default_value = "share", value_parser = ["share", "block", "eliminate"])]
    collision: String,
    /// In a battle, how long the other bots have once one has answered
    #[arg(long, value_name = "T", default_value = "1s", value_parser = time_parser)]
    move_time: Duration,
    /// A pause after each step
    #[arg(long, value_name = "T", default_value = "0s", value_parser = time_parser)]
    delay: Duration,
    /// After each step, set `screen` to false and wait for the displayer to set it true
    #[arg(long)]
    wait_screen: bool,
}

/// One bot's action file.
struct Feed<'a> {
    path: &'a Path,
    name: String,
    seat: usize,
    folder: Dir,
    file: ActionFile,
    bookmark: Bookmark,
    lines: VecDeque<String>,
    /// Whether its bot sets its status to `stop`, once that is known.
    stops: Option<bool>,
    /// When its line and its `stop` were first seen in this step.
    acted: Option<Instant>,
    stopped: Option<Instant>,
}

impl<'a> Feed<'a> {
    fn open(path: &'a Path, seat: usize, memory: &Memory) -> Result<Feed<'a>, BadInput> {
        if path.is_dir() {
            return Err(BadInput::at(path, "this is a folder, not an action file"));
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = Dir::open_ambient_dir(folder::parent(&real), cap_std::ambient_authority())
            .map_err(|error| BadInput::at(path, error))?;
        let mut file = ActionFile::new(real.file_name().unwrap_or_default().into());
        let name = format!(
            "{seat}:{}",
            real.file_name().unwrap_or_default().to_string_lossy()
        );
        let (bookmark, unplayed) = memory.files.get(&name).cloned().unwrap_or_default();
        let mut lines = VecDeque::from(file.resume(&folder, &bookmark));
        let played = lines.drain(..lines.len().saturating_sub(unplayed)).count();
        if played > 0 {
            tracing::info!(
                "{}: going on after {} already played",
                path.display(),
                count(played, "line")
            );
        } else if !path.exists() {
            tracing::info!("waiting for {}", path.display());
        }
        Ok(Feed {
            path,
            name,
            seat,
            folder,
            bookmark: file.bookmark(),
            file,
            lines,
            stops: None,
            acted: None,
            stopped: None,
        })
    }

    fn read(&mut self) -> Result<(), BadInput> {
        let lines = self
            .file
            .new_lines(&self.folder, false)
            .map_err(|error| BadInput::at(self.path, error))?;
        if !lines.is_empty() {
            self.bookmark = self.file.bookmark();
            self.lines.extend(lines);
        }
        self.acted = self.acted.or((!self.lines.is_empty()).then(Instant::now));
        Ok(())
    }

    /// Whether the bot has finished its turn in a battle.
    fn is_ready(&self) -> bool {
        match (self.acted, self.stopped) {
            (Some(_), Some(_)) => true,
            (Some(_), None) if self.stops == Some(false) => true,
            (Some(since), None) | (None, Some(since)) => since.elapsed() > HANDSHAKE,
            (None, None) => false,
        }
    }
}

struct Updater<'a> {
    args: &'a Args,
    folder: Folder,
    feeds: Vec<Feed<'a>>,
    race: Race,
    /// The metadata as last published.
    metadata: Metadata,
    memory: Memory,
}

pub fn run(args: &Args) -> Result<Ending> {
    let mut updater = Updater::start(args)?;
    for _ in 0..args.steps.unwrap_or(u64::MAX) {
        if updater.race.ending().is_some() {
            tracing::info!("one bot is left, so the battle is over");
            break;
        }
        updater.gather()?;
        updater.step()?;
        if args.wait_screen {
            updater.folder.wait_for_screen(&args.output);
        }
        std::thread::sleep(args.delay);
    }
    Ok(Ending::Done)
}

impl<'a> Updater<'a> {
    fn start(args: &'a Args) -> Result<Updater<'a>> {
        let files: Vec<&Path> = args
            .input
            .iter()
            .chain([&args.output])
            .map(PathBuf::as_path)
            .collect();
        let folder = Folder::watch(&files);
        let memory = Memory::load(&args.output)?;
        let metadata = folder.read(&args.output)?;
        let seats = metadata.map.starts.len();
        if args.input.len() > seats {
            let cause = format!(
                "it has {}, but there is {} for them",
                count(seats, "bot"),
                count(args.input.len(), "action file")
            );
            return Err(BadInput::at(&args.output, cause).into());
        }
        let named: Vec<Option<usize>> = args
            .input
            .iter()
            .map(|path| metadata.seat_of(path))
            .collect();
        let mut unclaimed = (0..seats).filter(|&seat| !named.contains(&Some(seat)));
        let feeds = args.input.iter().zip(&named).map(|(path, seat)| {
            Feed::open(
                path,
                seat.or_else(|| unclaimed.next()).unwrap_or(0),
                &memory,
            )
        });
        let feeds = feeds.collect::<Result<Vec<_>, _>>()?;

        let rules = maze::Rules {
            collision: serde_json::from_value(args.collision.as_str().into())?,
            coins: 0,
        };
        let race = Race::new(
            metadata.map.clone(),
            rules,
            args.seed.unwrap_or_else(fresh_seed),
            &vec![String::new(); seats],
        );
        let mut race = race.map_err(|error| BadInput::at(&args.output, error))?;
        race.skip_coins(memory.coins);
        for seat in (0..seats).filter(|&seat| metadata.has_status(seat, "eliminated")) {
            race.remove(seat);
        }
        let mut updater = Updater {
            args,
            folder,
            feeds,
            race,
            metadata: metadata.clone(),
            memory,
        };
        updater.refresh(true);
        // A bot that has already answered keeps its `stop`, or it would answer again.
        for feed in &mut updater.feeds {
            feed.read()?;
            if feed.acted.is_some() && metadata.has_status(feed.seat, "stop") {
                updater.metadata.update_bot(feed.seat, "status", "stop");
            }
        }
        if updater.metadata != metadata {
            updater.metadata.write(&args.output)?;
        }
        Ok(updater)
    }

    /// Brings the metadata into line with the race.
    fn refresh(&mut self, screen: bool) {
        let metadata = &mut self.metadata;
        let race = &self.race;
        metadata.update("bot", race.position(self.feeds[0].seat));
        metadata.insert("coin", race.coin());
        metadata.update("screen", screen);
        for seat in 0..metadata.map.starts.len() {
            metadata.map.starts[seat].cell = race.grid().cell(race.position(seat));
            metadata.update_bot(seat, "pos", race.position(seat));
            metadata.update_bot(
                seat,
                "status",
                if race.is_live(seat) {
                    "move"
                } else {
                    "eliminated"
                },
            );
        }
        metadata.map.coin = Some(race.grid().cell(race.coin()));
    }

    /// Waits until the step can be played.
    fn gather(&mut self) -> Result<()> {
        let has_statuses = self.metadata.get("bots").is_some();
        loop {
            let on_disk = if has_statuses {
                self.folder.read(&self.args.output).ok()
            } else {
                None
            };
            let is_stale = on_disk
                .as_ref()
                .is_some_and(|on_disk| on_disk.map != self.metadata.map);
            let is_screen_stuck = on_disk.as_ref().is_some_and(|on_disk| !on_disk.screen());
            for feed in &mut self.feeds {
                if !is_stale
                    && on_disk
                        .as_ref()
                        .is_some_and(|on_disk| on_disk.has_status(feed.seat, "stop"))
                {
                    feed.stopped.get_or_insert_with(Instant::now);
                }
                feed.read()?;
                if is_stale && feed.stops == Some(true) {
                    // Its line may answer the old view, so it is asked again.
                    feed.lines.clear();
                    feed.acted = None;
                    feed.stopped = None;
                }
            }
            // A rival's write can undo a bot's `stop`. The bot then answers once more, and that must be waited out.
            let is_undone = |feed: &Feed<'_>| {
                feed.stopped.is_some()
                    && on_disk
                        .as_ref()
                        .is_some_and(|on_disk| !on_disk.has_status(feed.seat, "stop"))
            };
            let is_anyone_undone = self.feeds.iter().any(is_undone);
            if is_stale || is_screen_stuck {
                // A bot's late write has put an old view back. Those that have answered must not be asked again.
                let mut repaired = self.metadata.clone();
                repaired.update("screen", true);
                for feed in self.feeds.iter_mut().filter(|feed| feed.acted.is_some()) {
                    repaired.update_bot(feed.seat, "status", "stop");
                    feed.stopped.get_or_insert_with(Instant::now);
                }
                repaired.write(&self.args.output)?;
            }
            let live = || {
                self.feeds
                    .iter()
                    .filter(|feed| self.race.is_live(feed.seat))
            };
            let first = live().filter_map(|feed| feed.acted.or(feed.stopped)).min();
            let are_ready = live().all(|feed| {
                if has_statuses {
                    feed.is_ready()
                } else {
                    feed.acted.is_some()
                }
            });
            if first.is_some_and(|first| {
                (are_ready && !is_anyone_undone)
                    || first.elapsed() > self.args.move_time + HANDSHAKE
            }) {
                return Ok(());
            }
            self.folder.wait();
        }
    }

    fn step(&mut self) -> Result<()> {
        let seats = self.metadata.map.starts.len();
        self.memory.steps += 1;
        let mut actions = vec![None; seats];
        let mut claims = vec![0.0; seats];
        for feed in &mut self.feeds {
            if let Some(line) = feed.lines.pop_front() {
                let (word, claim) = split_claim(&line);
                actions[feed.seat] = self.race.action(word);
                claims[feed.seat] = claim.unwrap_or(0.0);
                if actions[feed.seat].is_none() {
                    tracing::warn!(
                        "{}: `{}` is not up, down, left or right, so it passes",
                        feed.path.display(),
                        printable(&line, 40)
                    );
                }
                // A bot that was told to move twice for one position, by a rival's stale write, has one action only.
                let are_repeats = feed.lines.iter().all(|other| split_claim(other).0 == word);
                if feed.stopped.is_some() && (feed.stops == Some(true) || are_repeats) {
                    feed.lines.clear();
                }
                feed.stops = Some(
                    feed.stopped.is_some() || (feed.stops == Some(true) && feed.lines.is_empty()),
                );
            }
            feed.acted = None;
            feed.stopped = None;
            self.memory
                .files
                .insert(feed.name.clone(), (feed.bookmark.clone(), feed.lines.len()));
        }
        // With no referee to time them, the bots' own claims set the order, as in the course.
        let mut order: Vec<usize> = (0..seats).collect();
        order.sort_by_key(|&seat| {
            (
                claims[seat] as u64,
                priority(self.memory.steps, seat, seats),
            )
        });
        let before: Vec<i64> = (0..seats)
            .map(|seat| self.race.result(seat).score)
            .collect();
        self.race
            .step(&order, &actions, &mut vec![Effect::Done; seats]);
        if let Some(scorer) = (0..seats).find(|&seat| self.race.result(seat).score > before[seat]) {
            self.memory.coins += 1;
            self.metadata.update_bot(
                scorer,
                "score",
                self.metadata
                    .of_bot(scorer, "score")
                    .as_i64()
                    .unwrap_or(0)
                    .saturating_add(1),
            );
        }
        self.metadata
            .update("step", self.metadata.step().unwrap_or(0).saturating_add(1));
        self.refresh(!self.args.wait_screen);
        let _lock = folder::lock(&self.args.output);
        Ok(self
            .memory
            .save(&self.args.output, &self.metadata.text())
            .map_err(|error| BadInput::at(&self.args.output, error))?)
    }
}
