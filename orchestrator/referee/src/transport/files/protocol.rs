//! Publishes each step in a file bot's folder, and watches the folder for its answer.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use cap_std::fs::{Dir, Metadata, OpenOptions};
use mazearena_games::course::{Perspective, RewrittenMetadata};
use mazearena_sandbox::file_watcher::Subscription;
use mazearena_sandbox::{Exit, HostFault, QUICK_REPLY, Sandbox};
use mazearena_text::save;

use super::action_file::{self, ActionFile, Version, open_regular, open_to_read, written_at};
use super::handshake::{CleanExit, Handshake};
use super::layout::Layout;
use crate::forfeit::{Breakdown, Flood, NoAnswer, RefereeFile};
use crate::judge::{BotEvent, TransportKind};
use crate::transport::interface::{Inbox, Transport, TransportError, blame_write, check_running};
use crate::transport::message::{Message, Request};
use crate::transport::write_time::WriteTime;

/// Where the next metadata is written before it is renamed into place. It is a subfolder, so that
/// writing there causes no file events.
const DRAFTS: &str = ".referee";
const DRAFT: &str = "next";

/// Some of the watched files: a bit for each action file, and then one for the metadata.
#[derive(Clone, Copy, PartialEq)]
struct FileSet(u32);

impl FileSet {
    const NONE: FileSet = FileSet(0);
    const ALL: FileSet = FileSet(u32::MAX);

    fn only(index: usize) -> FileSet {
        FileSet(1 << index)
    }

    fn has(self, index: usize) -> bool {
        self.0 & (1 << index) != 0
    }
}

/// The metadata as a bot has rewritten it.
struct Rewrite {
    echo: RewrittenMetadata,
    written_at: Option<Instant>,
}

/// The transport of a file bot.
pub(crate) struct Files<'h> {
    // The watch and the open folders are dropped before the sandbox that they look into.
    subscription: Option<Subscription<'h>>,
    folder: Dir,
    drafts: Dir,
    sandbox: Box<dyn Sandbox + 'h>,
    perspective: Perspective,
    action_files: Vec<ActionFile>,
    metadata_file: PathBuf,
    metadata: Vec<u8>,
    /// The metadata as it was last published or read.
    metadata_version: Option<Version>,
    step: u64,
    allowance: Duration,
    handshake: Handshake,
    is_running: bool,
    launches: u64,
    last_poll: Instant,
    /// Whether a file event has ever come for this folder.
    has_file_events: bool,
}

impl<'h> Files<'h> {
    pub fn new(
        mut sandbox: Box<dyn Sandbox + 'h>,
        layout: Layout,
        watch: impl FnOnce(Vec<PathBuf>) -> Option<Subscription<'h>>,
    ) -> Result<Files<'h>, TransportError> {
        let home = sandbox.home();
        let folder = Dir::open_ambient_dir(&home, cap_std::ambient_authority())
            .map_err(HostFault::cannot("open a bot's folder"))?;
        let drafts = folder
            .create_dir_all(DRAFTS)
            .and_then(|()| folder.open_dir(DRAFTS))
            .map_err(|error| blame_write(&mut *sandbox, RefereeFile::Drafts(DRAFTS), &error))?;
        let action_files = layout
            .action_files
            .iter()
            .map(|name| ActionFile::new(name.into()))
            .collect();
        let mut files = Files {
            subscription: None,
            folder,
            drafts,
            sandbox,
            perspective: layout.perspective,
            action_files,
            metadata_file: layout.metadata_file.into(),
            metadata: Vec::new(),
            metadata_version: None,
            step: 0,
            allowance: Duration::ZERO,
            handshake: Handshake::default(),
            is_running: false,
            launches: 0,
            last_poll: Instant::now(),
            has_file_events: false,
        };
        files.make_metadata_folder()?;
        files.empty_action_files()?;
        let mut paths: Vec<PathBuf> = layout
            .action_files
            .iter()
            .map(|name| home.join(name))
            .collect();
        paths.push(home.join(&files.metadata_file));
        files.subscription = watch(paths);
        Ok(files)
    }

    /// The metadata's place in a [`FileSet`].
    fn metadata_index(&self) -> usize {
        self.action_files.len()
    }

    fn blame(&mut self, name: &Path, error: &io::Error) -> TransportError {
        blame_write(
            &mut *self.sandbox,
            RefereeFile::Protocol(name.into()),
            error,
        )
    }

    fn blame_metadata(&mut self, error: &io::Error) -> TransportError {
        let name = self.metadata_file.clone();
        self.blame(&name, error)
    }

    fn make_metadata_folder(&mut self) -> Result<(), TransportError> {
        let parent = self.metadata_file.parent().unwrap_or(Path::new(""));
        self.folder
            .create_dir_all(Path::new(".").join(parent))
            .map_err(|error| self.blame_metadata(&error))
    }

    /// What is known of when the watched file at `index` was written, given its change time.
    fn write_time(&self, index: usize, changed: Option<Instant>) -> Option<WriteTime> {
        let subscription = self.subscription.as_ref();
        Some(WriteTime {
            changed: changed?,
            event: subscription.and_then(|subscription| subscription.hints.event_time(index)),
        })
    }

    fn empty_action_files(&mut self) -> Result<(), TransportError> {
        for index in 0..self.action_files.len() {
            let emptied = self.action_files[index].empty(&self.folder);
            if let Err(error) = emptied {
                let name = self.action_files[index].path().to_owned();
                return Err(self.blame(&name, &error));
            }
        }
        Ok(())
    }

    fn write_draft(&mut self) -> Result<(), TransportError> {
        if save::OVERWRITES_SHARED_FILES {
            return Ok(());
        }
        let write = || -> io::Result<Version> {
            let create = || {
                self.drafts
                    .open_with(DRAFT, OpenOptions::new().write(true).create_new(true))
            };
            let mut file = match create() {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    self.drafts.remove_file(DRAFT)?;
                    create()?
                }
                created => created?,
            };
            file.write_all(&self.metadata)?;
            Ok(Version::of(&file.metadata()?))
        };
        let version = write().map_err(|error| self.blame_metadata(&error))?;
        self.metadata_version = Some(version);
        Ok(())
    }

    fn overwrite_metadata(&mut self) -> io::Result<()> {
        let mut options = OpenOptions::new();
        options.write(true).create(true);
        let (file, _) = open_regular(&self.folder, &self.metadata_file, &mut options)?;
        let file = file.into_std();
        save::overwrite_json(&file, &self.metadata)?;
        self.metadata_version = Some(Version::of(&Metadata::from_file(&file)?));
        Ok(())
    }

    fn publish_draft(&mut self) -> Result<(), TransportError> {
        if save::OVERWRITES_SHARED_FILES {
            return self
                .overwrite_metadata()
                .map_err(|error| self.blame_metadata(&error));
        }
        self.drafts
            .rename(DRAFT, &self.folder, &self.metadata_file)
            .map_err(|error| self.blame_metadata(&error))
    }

    fn launch(&mut self) -> Result<(), TransportError> {
        self.is_running = true;
        self.launches += 1;
        self.handshake.on_launch();
        Ok(self.sandbox.launch()?)
    }

    /// Spares the referee from waking for file events that would tell it nothing.
    fn mute_needless_events(&self) {
        let Some(subscription) = &self.subscription else {
            return;
        };
        let mut muted = FileSet::NONE;
        if self.handshake.never_says_stop() {
            muted = FileSet::only(self.metadata_index());
        }
        let closing_muted = match self.handshake.action_file() {
            Some(used) if self.action_files[used].appends_whole_lines() => FileSet::only(used),
            _ => FileSet::NONE,
        };
        subscription.hints.muted.store(muted.0, Ordering::SeqCst);
        subscription
            .hints
            .closing_muted
            .store(closing_muted.0, Ordering::SeqCst);
    }

    /// The files that have changed since this was last asked.
    fn take_changed(&mut self) -> FileSet {
        let Some(subscription) = &self.subscription else {
            return FileSet::NONE;
        };
        subscription.refresh();
        let changed = FileSet(subscription.hints.changed.swap(0, Ordering::SeqCst));
        if changed != FileSet::NONE {
            self.has_file_events = true;
        }
        changed
    }

    /// The files whose writer has closed them.
    fn closed(&self) -> FileSet {
        match &self.subscription {
            Some(subscription) => FileSet(subscription.hints.closed.load(Ordering::SeqCst)),
            None => FileSet::NONE,
        }
    }

    fn read_actions(
        &mut self,
        changed: FileSet,
        closed: FileSet,
        inbox: &mut Inbox,
    ) -> Result<(), TransportError> {
        for index in 0..self.action_files.len() {
            let file = &mut self.action_files[index];
            let may_have_news = changed.has(index) || file.is_pending();
            if !may_have_news || !self.handshake.heeds_file(index) {
                continue;
            }
            let Ok(lines) = file.new_lines(&self.folder, closed.has(index)) else {
                let flood = Flood::ActionFile {
                    bytes: action_file::MAX_BYTES,
                };
                return Err(Breakdown::Flooded(flood).into());
            };
            let mut lines = lines.into_iter();
            let Some(first) = lines.next() else { continue };
            let changed_at = file.written_at;
            let is_replacement = self.handshake.on_action(index, changed_at);
            if is_replacement {
                inbox.events.push(BotEvent::Replacement(first));
            } else {
                inbox.events.push(BotEvent::Line(first));
            }
            inbox.events.extend(lines.map(BotEvent::Line));
            inbox.written_at = self.write_time(index, changed_at);
        }
        Ok(())
    }

    /// The metadata, if the bot has rewritten it and it is whole.
    fn read_rewrite(&mut self) -> Option<Rewrite> {
        let (file, metadata) = open_to_read(&self.folder, &self.metadata_file)?;
        let version = Version::of(&metadata);
        // Pretty-printing makes the file several times longer, but no honest rewrite is over this.
        let longest = 20 * self.metadata.len() as u64 + (1 << 16);
        if self.metadata_version == Some(version) || version.length > longest {
            return None;
        }
        let mut bytes = Vec::new();
        file.take(version.length).read_to_end(&mut bytes).ok()?;
        self.metadata_version = Some(version);
        let echo = serde_json::from_str(&mazearena_text::decode(&bytes)).ok()?;
        Some(Rewrite {
            echo,
            written_at: written_at(&metadata),
        })
    }

    fn on_rewrite(&mut self, rewrite: &Rewrite, inbox: &mut Inbox) -> Result<(), TransportError> {
        let says_stop = rewrite.echo.says_stop();
        if self
            .handshake
            .is_stale_rewrite(rewrite.echo.step, self.step)
        {
            self.handshake.on_stale_rewrite(says_stop);
            self.write_draft()?;
            return self.publish_draft();
        }
        if says_stop {
            let is_pass = self.handshake.on_stop(rewrite.written_at);
            if is_pass {
                inbox.events.push(BotEvent::Pass);
                inbox.written_at = self.write_time(self.metadata_index(), rewrite.written_at);
            }
        }
        Ok(())
    }

    fn on_clean_exit(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        self.is_running = false;
        match self.handshake.on_clean_exit() {
            CleanExit::EndOfTurn => {}
            CleanExit::NoAction => inbox.events.push(BotEvent::NoAnswer(NoAnswer::Exited)),
            CleanExit::OfPreviousStep => {
                self.empty_action_files()?;
                self.launch()?;
            }
        }
        Ok(())
    }
}

impl Transport for Files<'_> {
    fn kind(&self) -> TransportKind {
        TransportKind::Files
    }

    fn prepare(&mut self, message: &Message<'_>) -> Result<(), TransportError> {
        let Some(view) = message.play.course_view() else {
            return Err(Breakdown::UnsuitedTransport("file bot").into());
        };
        // The protocol has no start message and no end message.
        let Request::Step { step, time, .. } = message.request else {
            return Ok(());
        };
        let is_restarted = !self.is_running && self.step > 0;
        self.handshake.begin_step(is_restarted);
        if is_restarted {
            self.empty_action_files()?;
        } else if let Some(used) = self.handshake.action_file() {
            self.action_files[used].backdate(&self.folder);
        }
        self.mute_needless_events();
        self.step = step;
        self.allowance = time;
        self.metadata.clear();
        view.metadata(&self.perspective, step, &mut self.metadata);
        self.write_draft()
    }

    fn deliver(&mut self) -> Result<(), TransportError> {
        self.publish_draft()?;
        if !self.is_running {
            self.launch()?;
        }
        Ok(())
    }

    fn listen(&mut self, inbox: &mut Inbox) -> Result<(), TransportError> {
        self.sandbox.receive(&mut Vec::new());
        let has_exited = self.is_running && self.sandbox.exit().is_some();
        let mut changed = self.take_changed();
        let mut closed = self.closed();
        // File events can be late or lost, so everything is read after any pause, and therefore at
        // the deadline too.
        if has_exited || self.last_poll.elapsed() >= QUICK_REPLY / 2 {
            changed = FileSet::ALL;
            self.last_poll = Instant::now();
        }
        // The metadata is read first, so that an action written before a `stop` is never found
        // after it.
        let may_be_rewritten = self.handshake.says_stop() && changed.has(self.metadata_index());
        let mut rewrite = None;
        if may_be_rewritten || changed == FileSet::ALL {
            rewrite = self.read_rewrite();
        }
        if rewrite.is_some() {
            changed = FileSet::ALL;
        }
        if has_exited || (rewrite.is_some() && self.handshake.acts_before_stop()) {
            closed = FileSet::ALL;
        }
        self.read_actions(changed, closed, inbox)?;
        if let Some(rewrite) = rewrite {
            self.on_rewrite(&rewrite, inbox)?;
        }
        match self.sandbox.exit() {
            Some(Exit::Code(0)) if has_exited => self.on_clean_exit(inbox),
            Some(Exit::Code(0)) => Ok(()),
            _ => check_running(&mut *self.sandbox),
        }
    }

    fn sandbox(&mut self) -> Option<&mut dyn Sandbox> {
        Some(&mut *self.sandbox)
    }

    fn settling_time(&self) -> Option<Duration> {
        self.handshake.settling_time(self.allowance)
    }

    fn stop_settling(&mut self) {
        self.handshake.stop_settling();
    }

    fn waits_to_move(&self) -> bool {
        self.handshake.waits_to_move()
    }

    fn needs_polling(&self) -> bool {
        // Only Linux is known to report every write to a file that is still open.
        let are_events_sure = self.has_file_events && cfg!(target_os = "linux");
        !are_events_sure || self.action_files.iter().any(ActionFile::is_pending)
    }

    fn launches(&self) -> u64 {
        self.launches
    }

    fn stop_listening(&mut self) {
        self.subscription = None;
    }
}
