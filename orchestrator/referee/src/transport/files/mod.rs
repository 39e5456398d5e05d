//! File bots: the course's protocol, and the habits by which real bots bend it.
//!
//! After its line, a bot may set its status to `stop`, or exit. The next step must not be published before that, so
//! the first step waits briefly to learn which of these the bot does, and later steps wait only for what it will do.

mod action_file;
mod lines;

use std::io;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use cap_std::fs::{Dir, OpenOptions};
use mazearena_games::course::{Echo, Perspective};
use mazearena_sandbox::file_watcher::{FileWatcher, Subscription};
use mazearena_sandbox::{Exit, HostFault, QUICK, Sandbox, Waker};

pub use self::action_file::{ActionFile, Bookmark};
use self::action_file::{Version, open_regular, written_at};
use super::{Inbox, Manner, Message, Request, Signal, Transport, Trouble, ended};
use crate::bot::FileOptions;
use crate::bot::manifest::{ACTION_FILE, METADATA_FILE, inner_path};
use crate::forfeit::{Breakdown, Flood, NoAnswer, RefereeFile};

/// How long a bot is watched to learn a habit.
const LEARNING: Duration = Duration::from_millis(250);
/// How long a learnt `stop` or exit is waited for.
const EXPECTING: Duration = Duration::from_secs(2);
/// Where the next metadata is written before it is renamed into place: in a subfolder, so as to cause no events.
const DRAFTS: &str = ".referee";
const DRAFT: &str = "next";

/// The names that one file bot sees.
pub(super) struct Layout {
    perspective: Perspective,
    /// The files that it may write, best first.
    action_files: Vec<String>,
}

impl Layout {
    pub fn new(options: &FileOptions, names: &[String], seat: usize) -> Layout {
        // Bots put their name into a path, so it must be one harmless file name.
        let harmless = |symbol: char| {
            if symbol.is_control() || r#"/\:*?"<>|"#.contains(symbol) {
                '_'
            } else {
                symbol
            }
        };
        let mut own_name: String = options
            .own_name
            .as_ref()
            .unwrap_or(&names[seat])
            .chars()
            .map(harmless)
            .collect();
        own_name.truncate(own_name.floor_char_boundary(200));
        let named = options
            .actions
            .as_ref()
            .and_then(|path| inner_path("actions", path).ok());
        let mut action_files = Vec::new();
        for file in named
            .into_iter()
            .chain([ACTION_FILE.into(), format!("{own_name}.txt")])
        {
            if !action_files.contains(&file) {
                action_files.push(file);
            }
        }
        let kind = options.view.unwrap_or_default();
        let rivals = options.rival_names.as_deref().unwrap_or_default();
        let perspective = Perspective::of_bot(
            kind,
            names,
            seat,
            &own_name,
            rivals,
            options.slot.unwrap_or(0),
        );
        Layout {
            perspective,
            action_files,
        }
    }

    pub fn fill_in(&self, command: &[String]) -> Vec<String> {
        command
            .iter()
            .map(|word| {
                word.replace("{metadata}", METADATA_FILE)
                    .replace("{actions}", &self.action_files[0])
            })
            .collect()
    }
}

/// What a bot has been seen to do.
#[derive(Default)]
struct Habits {
    is_learnt: bool,
    stops: bool,
    exits: bool,
    /// Its action comes before its `stop`, so a `stop` with no action is a pass.
    acts_first: bool,
    /// Its `stop` comes first, so its action may take the rest of its time.
    acts_last: bool,
    /// It has said `stop` and let all its time go by.
    has_passed: bool,
    /// The action file that it uses.
    file: Option<usize>,
}

/// What a bot has done since the last step was published.
#[derive(Default)]
struct Turn {
    acted: Option<Option<Instant>>,
    stopped: bool,
    exited: bool,
    is_settled: bool,
    was_launched: bool,
    /// It acted in the previous step and has not said `stop` for that one.
    owes_stop: bool,
}

pub(super) struct Files<'h> {
    // The watch and the open folder go before the sandbox that they look into.
    subscription: Option<Subscription<'h>>,
    folder: Dir,
    drafts: Dir,
    sandbox: Box<dyn Sandbox + 'h>,
    perspective: Perspective,
    action_files: Vec<ActionFile>,
    metadata: Vec<u8>,
    step: u64,
    allowance: Duration,
    /// The metadata as it was last published or read.
    metadata_version: Option<Version>,
    habits: Habits,
    turn: Turn,
    is_running: bool,
    launches: u64,
    last_poll: Instant,
    /// Whether an event has ever come for this folder.
    has_events: bool,
}

impl<'h> Files<'h> {
    pub fn new(
        sandbox: Box<dyn Sandbox + 'h>,
        layout: Layout,
        watcher: Option<&'h FileWatcher>,
        waker: Waker,
    ) -> Result<Files<'h>, Trouble> {
        let home = sandbox.home();
        let folder = Dir::open_ambient_dir(&home, cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        let drafts = folder
            .create_dir_all(DRAFTS)
            .and_then(|()| folder.open_dir(DRAFTS));
        let mut files = Files {
            subscription: None,
            drafts: drafts.map_err(|error| Breakdown::InTheWay {
                file: RefereeFile::Drafts(DRAFTS),
                cause: error.to_string(),
            })?,
            folder,
            sandbox,
            perspective: layout.perspective,
            action_files: layout
                .action_files
                .into_iter()
                .map(|path| ActionFile::new(path.into()))
                .collect(),
            metadata: Vec::new(),
            step: 0,
            allowance: Duration::ZERO,
            metadata_version: None,
            habits: Habits::default(),
            turn: Turn::default(),
            is_running: false,
            launches: 0,
            last_poll: Instant::now(),
            has_events: false,
        };
        files.empty_action_files()?;
        let names = files
            .action_files
            .iter()
            .map(ActionFile::path)
            .chain([Path::new(METADATA_FILE)]);
        let paths: Vec<PathBuf> = names.map(|name| home.join(name)).collect();
        files.subscription = watcher.and_then(|watcher| watcher.subscribe(paths, waker).ok());
        Ok(files)
    }

    /// A failure in the bot's folder is the bot's doing, unless the host has run out of something.
    fn blame(&mut self, name: &Path, error: &io::Error) -> Trouble {
        use io::ErrorKind::{
            AlreadyExists, DirectoryNotEmpty, InvalidInput, IsADirectory, NotADirectory, NotFound,
            PermissionDenied,
        };
        let is_obstructed = [
            AlreadyExists,
            DirectoryNotEmpty,
            InvalidInput,
            IsADirectory,
            NotADirectory,
            NotFound,
            PermissionDenied,
        ]
        .contains(&error.kind());
        match self.sandbox.breach() {
            Some(breach) => Breakdown::PassedLimit(breach).into(),
            None if is_obstructed => Breakdown::InTheWay {
                file: RefereeFile::Protocol(name.into()),
                cause: error.to_string(),
            }
            .into(),
            None => Trouble::Host(HostFault(format!(
                "can't write {}: {error}",
                name.display()
            ))),
        }
    }

    fn empty_action_files(&mut self) -> Result<(), Trouble> {
        for index in 0..self.action_files.len() {
            if let Err(error) = self.action_files[index].empty(&self.folder) {
                return Err(self.blame(&PathBuf::from(self.action_files[index].path()), &error));
            }
        }
        Ok(())
    }

    fn draft(&mut self) -> io::Result<()> {
        let create = || {
            self.drafts
                .open_with(DRAFT, OpenOptions::new().write(true).create_new(true))
        };
        let mut file =
            create().or_else(|_| self.drafts.remove_file(DRAFT).and_then(|()| create()))?;
        file.write_all(&self.metadata)?;
        self.metadata_version = Some(Version::of(&file.metadata()?));
        Ok(())
    }

    fn publish(&mut self) -> Result<(), Trouble> {
        self.drafts
            .rename(DRAFT, &self.folder, METADATA_FILE)
            .map_err(|error| self.blame(Path::new(METADATA_FILE), &error))
    }

    fn launch(&mut self) -> Result<(), Trouble> {
        self.is_running = true;
        self.turn.was_launched = true;
        self.launches += 1;
        Ok(self.sandbox.launch()?)
    }

    fn read_actions(
        &mut self,
        changed: u32,
        closed: u32,
        inbox: &mut Inbox,
    ) -> Result<(), Trouble> {
        // Once a bot has used one file, only a better one can take its place, and only while it is being learnt.
        for index in 0..self.action_files.len() {
            let is_heeded = self
                .habits
                .file
                .is_none_or(|used| index == used || (index < used && !self.habits.is_learnt));
            let file = &mut self.action_files[index];
            if !is_heeded || (changed >> index & 1 == 0 && !file.is_pending()) {
                continue;
            }
            let lines = file
                .new_lines(&self.folder, closed >> index & 1 == 1)
                .map_err(|_| {
                    Breakdown::Flooded(Flood::ActionFile {
                        bytes: action_file::MAX_BYTES,
                    })
                })?;
            let mut lines = lines.into_iter();
            let Some(first) = lines.next() else { continue };
            let is_switch = self
                .habits
                .file
                .replace(index)
                .is_some_and(|used| used != index);
            let follows_stop = self.turn.stopped && self.turn.acted.is_none();
            let replaces = !self.turn.is_settled && (is_switch || follows_stop);
            self.habits.acts_last |= follows_stop && !self.habits.acts_first;
            inbox.signals.push(if replaces {
                Signal::Instead(first)
            } else {
                Signal::Line(first)
            });
            inbox.signals.extend(lines.map(Signal::Line));
            inbox.stamp = file.stamp;
            self.turn.acted.get_or_insert(file.stamp);
        }
        Ok(())
    }

    /// The metadata and when it was written, if the bot has rewritten it and it is whole.
    fn read_echo(&mut self) -> Option<(Echo, Option<Instant>)> {
        let (file, metadata) = open_regular(
            &self.folder,
            Path::new(METADATA_FILE),
            OpenOptions::new().read(true),
        )
        .ok()?;
        let version = Version::of(&metadata);
        // Pretty-printing makes the file several times longer, but no honest rewrite is longer than this.
        if self.metadata_version == Some(version)
            || version.length > 20 * self.metadata.len() as u64 + (1 << 16)
        {
            return None;
        }
        let mut text = Vec::new();
        file.take(version.length).read_to_end(&mut text).ok()?;
        self.metadata_version = Some(version);
        Some((
            serde_json::from_str(&mazearena_text::decode(&text)).ok()?,
            written_at(&metadata),
        ))
    }

    fn take_echo(
        &mut self,
        echo: &Echo,
        written: Option<Instant>,
        inbox: &mut Inbox,
    ) -> Result<(), Trouble> {
        let is_stale = echo
            .step
            .map_or(self.turn.owes_stop && self.turn.acted.is_none(), |step| {
                step < self.step
            });
        if is_stale && self.turn.acted.is_none() {
            // A late write has put the previous step's view back.
            self.habits.stops |= echo.says_stop();
            self.turn.owes_stop = false;
            self.draft()
                .map_err(|error| self.blame(Path::new(METADATA_FILE), &error))?;
            return self.publish();
        }
        if echo.says_stop() && !std::mem::replace(&mut self.turn.stopped, true) {
            self.habits.stops = true;
            match self.turn.acted {
                Some(acted) => {
                    let is_before = |a: Option<Instant>, b: Option<Instant>| {
                        a.zip(b).is_some_and(|(a, b)| a + QUICK / 100 < b)
                    };
                    if self.habits.acts_last && is_before(acted, written) {
                        // That line was a late one. The answer to this view is still to come, and takes its place.
                        self.turn.acted = None;
                    } else if !self.habits.acts_last {
                        self.habits.acts_first = is_before(acted, written);
                        self.habits.acts_last = is_before(written, acted);
                    }
                }
                None => {
                    inbox.signals.push(Signal::Pass);
                    inbox.stamp = written;
                }
            }
        }
        Ok(())
    }

    fn take_exit(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        self.is_running = false;
        if self.turn.acted.is_some() || self.turn.stopped {
            self.habits.exits = true;
            self.turn.exited = true;
        } else if self.turn.was_launched {
            self.turn.exited = true;
            inbox.signals.push(Signal::GaveUp(NoAnswer::Exited));
        } else {
            // It was still on its way out when this step was published.
            self.habits.exits = true;
            self.empty_action_files()?;
            self.launch()?;
        }
        Ok(())
    }
}

impl Transport for Files<'_> {
    fn manner(&self) -> Manner {
        Manner::Publish
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), Trouble> {
        let (Request::Step { step, time, .. }, Some(view)) =
            (message.request, message.play.course_view())
        else {
            return Err(Breakdown::UnsuitedTransport("file bot").into());
        };
        self.habits.is_learnt |= self.turn.acted.is_some();
        self.turn = Turn {
            owes_stop: self.turn.acted.is_some() && !self.turn.stopped,
            ..Turn::default()
        };
        if !self.is_running && self.step > 0 {
            self.turn.owes_stop = false;
            self.empty_action_files()?;
        } else if let Some(used) = self.habits.file {
            self.action_files[used].mark(&self.folder);
        }
        if let Some(subscription) = &self.subscription {
            let is_quiet = self.habits.is_learnt && !self.habits.stops;
            subscription.hints.muted.store(
                u32::from(is_quiet) << self.action_files.len(),
                Ordering::SeqCst,
            );
            let whole_liner = self
                .habits
                .file
                .filter(|&used| self.action_files[used].appends_whole_lines());
            subscription
                .hints
                .closing_muted
                .store(whole_liner.map_or(0, |used| 1 << used), Ordering::SeqCst);
        }
        self.step = step;
        self.allowance = time;
        self.metadata.clear();
        view.metadata(&self.perspective, step, &mut self.metadata);
        self.draft()
            .map_err(|error| self.blame(Path::new(METADATA_FILE), &error))
    }

    fn deliver(&mut self) -> Result<(), Trouble> {
        self.publish()?;
        if self.is_running {
            Ok(())
        } else {
            self.launch()
        }
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), Trouble> {
        self.sandbox.receive(&mut Vec::new());
        let has_exited = self.is_running && self.sandbox.exit().is_some();
        let hints = self
            .subscription
            .as_ref()
            .map(|subscription| &subscription.hints);
        let (mut changed, closed) = hints.map_or((0, 0), |hints| {
            (
                hints.changed.swap(0, Ordering::SeqCst),
                hints.closed.load(Ordering::SeqCst),
            )
        });
        self.has_events |= changed != 0;
        // Events can be late or lost, so any look after a pause reads everything: the one at the deadline, too.
        if has_exited || self.last_poll.elapsed() >= QUICK / 2 {
            changed = u32::MAX;
            self.last_poll = Instant::now();
        }
        // The metadata is read first, so that an action written before a `stop` is never found after it.
        let echo = (changed >> self.action_files.len() & 1 == 1
            && (self.habits.stops || changed == u32::MAX))
            .then(|| self.read_echo())
            .flatten();
        let is_done = has_exited || (echo.is_some() && self.habits.acts_first);
        self.read_actions(
            if echo.is_some() { u32::MAX } else { changed },
            if is_done { u32::MAX } else { closed },
            inbox,
        )?;
        if let Some((echo, written)) = echo {
            self.take_echo(&echo, written, inbox)?;
        }
        match self.sandbox.exit() {
            Some(Exit::Code(0)) if has_exited => self.take_exit(inbox),
            Some(Exit::Code(0)) => Ok(()),
            _ => ended(&mut *self.sandbox),
        }
    }

    fn settling(&self) -> Option<Duration> {
        let habits = &self.habits;
        let turn = &self.turn;
        if turn.is_settled || turn.exited {
            None
        } else if habits.exits || (habits.stops && !turn.stopped) {
            Some(EXPECTING)
        } else if turn.acted.is_none() && !habits.acts_first {
            Some(if habits.has_passed && !habits.acts_last {
                LEARNING
            } else {
                self.allowance
            })
        } else {
            (!habits.is_learnt).then_some(LEARNING)
        }
    }

    fn stop_settling(&mut self) {
        self.turn.is_settled = true;
        self.habits.stops &= self.turn.stopped;
        self.habits.exits = false;
        self.habits.has_passed |= self.turn.acted.is_none();
    }

    fn waits_to_move(&self) -> bool {
        !self.habits.stops && !self.habits.exits
    }

    fn needs_polling(&self) -> bool {
        !self.has_events || self.action_files.iter().any(ActionFile::is_pending)
    }

    fn launches(&self) -> u64 {
        self.launches
    }

    fn stop_listening(&mut self) {
        self.subscription = None;
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }
}
