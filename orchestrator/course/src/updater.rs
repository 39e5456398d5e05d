//! The course's updater: it applies action files to the metadata.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mazearena_games::maze::{self, MazePlay};
use mazearena_games::{Effect, Play};
use mazearena_referee::step::{Moves, play_step};
use mazearena_referee::{FileLine, is_step_due};
use mazearena_text::{BadInput, count, printable};

use crate::action_feed::ActionFeed;
use crate::bookmarks::Bookmarks;
use crate::folder::{self, SharedFolder};
use crate::metadata::Metadata;

/// What the updater is to do.
pub struct UpdaterOptions<'a> {
    pub action_files: &'a [PathBuf],
    pub metadata_file: &'a Path,
    /// How many steps this run plays at most.
    pub steps: Option<u64>,
    /// The source of new coins.
    pub seed: u64,
    pub rules: maze::Rules,
    /// In a battle, how long the other bots have once one has answered.
    pub move_time: Duration,
    /// A pause after each step.
    pub delay: Duration,
    /// Whether each step waits for the displayer to set `screen` to true.
    pub waits_for_screen: bool,
}

/// Plays steps as the bots' actions come, until the battle is over or the steps are used up.
pub fn run_updater(options: &UpdaterOptions<'_>) -> Result<(), BadInput> {
    let mut updater = Updater::start(options)?;
    for _ in 0..options.steps.unwrap_or(u64::MAX) {
        if updater.race.ending().is_some() {
            tracing::info!("one bot is left, so the battle is over");
            break;
        }
        updater.wait_for_bots()?;
        updater.play_step()?;
        if options.waits_for_screen {
            updater.folder.wait_for_screen(options.metadata_file);
        }
        std::thread::sleep(options.delay);
    }
    Ok(())
}

struct Updater<'a> {
    options: &'a UpdaterOptions<'a>,
    folder: SharedFolder,
    feeds: Vec<ActionFeed<'a>>,
    race: MazePlay,
    /// The metadata as last published.
    metadata: Metadata,
    bookmarks: Bookmarks,
}

/// A file that is named after a bot is that bot's. The others take the free seats in order.
fn open_feeds<'a>(
    options: &UpdaterOptions<'a>,
    metadata: &Metadata,
    bookmarks: &Bookmarks,
) -> Result<Vec<ActionFeed<'a>>, BadInput> {
    let files = options.action_files;
    if files.len() > metadata.seats() {
        let cause = format!(
            "it has {}, but there is {} for them",
            count(metadata.seats(), "bot"),
            count(files.len(), "action file")
        );
        return Err(BadInput::at(options.metadata_file, cause));
    }
    let named: Vec<usize> = files
        .iter()
        .filter_map(|file| metadata.seat_of(file))
        .collect();
    let mut free_seats = (0..metadata.seats()).filter(|seat| !named.contains(seat));
    let mut feeds = Vec::new();
    for file in files {
        let seat = metadata.seat_of(file).or_else(|| free_seats.next());
        feeds.push(ActionFeed::open(file, seat.unwrap_or(0), bookmarks)?);
    }
    Ok(feeds)
}

/// The race as the metadata has it, with the coins that earlier runs have used skipped.
fn resume_race(
    options: &UpdaterOptions<'_>,
    metadata: &Metadata,
    bookmarks: &Bookmarks,
) -> Result<MazePlay, BadInput> {
    let names = vec![String::new(); metadata.seats()];
    let mut race = MazePlay::new(metadata.map.clone(), options.rules, options.seed, &names)
        .map_err(|error| BadInput::at(options.metadata_file, error))?;
    race.skip_coins(bookmarks.coins);
    for seat in 0..metadata.seats() {
        if metadata.is_eliminated(seat) {
            race.remove(seat);
        }
    }
    Ok(race)
}

impl<'a> Updater<'a> {
    fn start(options: &'a UpdaterOptions<'a>) -> Result<Updater<'a>, BadInput> {
        let mut files: Vec<&Path> = options.action_files.iter().map(PathBuf::as_path).collect();
        files.push(options.metadata_file);
        let folder = SharedFolder::watch(&files);
        let bookmarks = Bookmarks::load(options.metadata_file)?;
        let found = folder.read(options.metadata_file)?;
        let mut updater = Updater {
            options,
            folder,
            feeds: open_feeds(options, &found, &bookmarks)?,
            race: resume_race(options, &found, &bookmarks)?,
            metadata: found.clone(),
            bookmarks,
        };
        updater.copy_race_to_metadata(true);
        // A bot that has already answered keeps its `stop`, or it would answer again.
        for feed in &mut updater.feeds {
            feed.read()?;
            if feed.bot.has_acted() && found.has_stopped(feed.seat) {
                updater.metadata.update_bot(feed.seat, "status", "stop");
            }
        }
        if updater.metadata != found {
            updater.metadata.write(options.metadata_file)?;
        }
        Ok(updater)
    }

    fn copy_race_to_metadata(&mut self, screen: bool) {
        let metadata = &mut self.metadata;
        let race = &self.race;
        metadata.update("bot", race.position(self.feeds[0].seat));
        metadata.insert("coin", race.coin());
        metadata.update("screen", screen);
        for seat in 0..metadata.seats() {
            let position = race.position(seat);
            let status = if race.is_live(seat) {
                "move"
            } else {
                "eliminated"
            };
            metadata.map.starts[seat].cell = race.grid().cell(position);
            metadata.update_bot(seat, "pos", position);
            metadata.update_bot(seat, "status", status);
        }
        metadata.map.coin = Some(race.grid().cell(race.coin()));
    }

    /// Waits until the step can be played.
    fn wait_for_bots(&mut self) -> Result<(), BadInput> {
        let has_statuses = self.metadata.get("bots").is_some();
        loop {
            let mut on_disk = None;
            if has_statuses {
                on_disk = self.folder.read(self.options.metadata_file).ok();
            }
            let is_a_stop_undone = match on_disk {
                Some(on_disk) => self.read_battle(&on_disk)?,
                None => {
                    for feed in &mut self.feeds {
                        feed.read()?;
                    }
                    false
                }
            };
            let now = Instant::now();
            let live = self
                .feeds
                .iter()
                .filter(|feed| self.race.is_live(feed.seat))
                .map(|feed| &feed.bot);
            let have_all_finished =
                !is_a_stop_undone && live.clone().all(|bot| bot.has_finished(has_statuses, now));
            if is_step_due(live, have_all_finished, self.options.move_time, now) {
                return Ok(());
            }
            self.folder.wait();
        }
    }

    /// Reads the statuses and the action files, and mends the metadata if a late write has spoilt
    /// it. Says whether a rival's write has undone a bot's `stop`. That bot then answers once more,
    /// which must be waited out.
    fn read_battle(&mut self, on_disk: &Metadata) -> Result<bool, BadInput> {
        let is_stale = on_disk.map != self.metadata.map;
        for feed in &mut self.feeds {
            if !is_stale && on_disk.has_stopped(feed.seat) {
                feed.bot.on_stop(Instant::now());
            }
            feed.read()?;
            if is_stale {
                feed.bot.on_stale_view();
            }
        }
        let is_a_stop_undone = self
            .feeds
            .iter()
            .any(|feed| feed.bot.has_stopped() && !on_disk.has_stopped(feed.seat));
        if is_stale || !on_disk.screen() {
            self.restore_metadata()?;
        }
        Ok(is_a_stop_undone)
    }

    /// Publishes this step again. The bots that have answered must not be asked again.
    fn restore_metadata(&mut self) -> Result<(), BadInput> {
        let mut restored = self.metadata.clone();
        restored.update("screen", true);
        for feed in self.feeds.iter_mut().filter(|feed| feed.bot.has_acted()) {
            restored.update_bot(feed.seat, "status", "stop");
            feed.bot.on_stop(Instant::now());
        }
        restored.write(self.options.metadata_file)
    }

    fn play_step(&mut self) -> Result<(), BadInput> {
        let seats = self.metadata.seats();
        let mut actions = vec![None; seats];
        let mut claimed_ms = vec![0; seats];
        for feed in &mut self.feeds {
            if let Some(text) = feed.bot.end_turn() {
                let line = FileLine::read(&text, &self.race);
                if line.action.is_none() {
                    tracing::warn!(
                        "{}: `{}` is not up, down, left or right, so it passes",
                        feed.path.display(),
                        printable(&text, 40)
                    );
                }
                actions[feed.seat] = line.action;
                claimed_ms[feed.seat] = line.claimed_ms.unwrap_or(0.0) as u64;
            }
            feed.note_in(&mut self.bookmarks);
        }
        self.bookmarks.steps += 1;
        let scores_before = self.scores();
        // With nobody to time them, the bots' own claims set the order, as in the course.
        let moves = Moves {
            step: self.bookmarks.steps,
            actions: &actions,
            whole_ms: |seat| claimed_ms[seat],
        };
        play_step(
            &mut self.race,
            moves,
            &mut Vec::new(),
            &mut vec![Effect::Done; seats],
        );
        self.publish_step(&scores_before)
    }

    /// Each seat's coins in this run.
    fn scores(&self) -> Vec<i64> {
        (0..self.metadata.seats())
            .map(|seat| self.race.result(seat).score.rounded())
            .collect()
    }

    fn publish_step(&mut self, scores_before: &[i64]) -> Result<(), BadInput> {
        for (seat, score) in self.scores().into_iter().enumerate() {
            if score > scores_before[seat] {
                self.bookmarks.coins += 1;
                let total = self.metadata.score(seat).saturating_add(1);
                self.metadata.update_bot(seat, "score", total);
            }
        }
        let step = self.metadata.step().unwrap_or(0).saturating_add(1);
        self.metadata.update("step", step);
        self.copy_race_to_metadata(!self.options.waits_for_screen);
        let file = self.options.metadata_file;
        let _lock = folder::lock(file);
        self.bookmarks
            .save(file, &self.metadata.text())
            .map_err(|error| BadInput::at(file, error))
    }
}
