//! What all the matches of one process share.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use crate::cancellation::Cancellation;
use crate::context::{Feature, HostContext, UNSET_WITHOUT};
use crate::descriptors::DescriptorBudget;
use crate::fault::HostFault;
use crate::file_watcher::{EventClock, FileWatcher, Subscription};
use crate::folders::TemporaryFolder;
#[cfg(target_os = "linux")]
use crate::linux;
use crate::meter::StallSurvey;
use crate::missing::MissingProtection;
use crate::portable::PortableReactor;
use crate::reactor::Reactor;
use crate::turns::{TurnLimits, TurnQueue};

/// A compiler can use every core and much memory, and a check plays several matches at once, so few
/// of each run at a time.
const TEAMS_JOBS: TurnLimits = TurnLimits {
    usual: 2,
    patience: Duration::from_secs(5),
    most: 8,
};

/// Runs this process as the sandbox's helper, and never returns, if its arguments ask for that.
///
/// Call it first in `main`, before any thread is started or any file is opened.
pub fn run_helper_if_asked() {
    #[cfg(target_os = "linux")]
    linux::run_launcher_if_asked();
}

/// The machine that bots run on, as all the matches of one process share it.
pub struct Host {
    /// The `mazearena` binary, whose hidden commands are the helpers of a match.
    pub own_program: PathBuf,
    /// The builds that are under way, or waiting.
    pub builds: TurnQueue,
    /// The same for what teams ask to have played: checks of uploads, and practice matches.
    pub trials: TurnQueue,
    context: HostContext,
    file_watcher: OnceLock<Option<FileWatcher>>,
    #[cfg(target_os = "linux")]
    linux: linux::LinuxState,
}

impl Host {
    /// `own_program` is the `mazearena` binary.
    pub fn new(own_program: PathBuf) -> Host {
        let context = HostContext::from_environment();
        Host {
            builds: TurnQueue::new(TEAMS_JOBS),
            trials: TurnQueue::new(TEAMS_JOBS),
            file_watcher: OnceLock::new(),
            #[cfg(target_os = "linux")]
            linux: linux::LinuxState::new(&own_program, &context),
            context,
            own_program,
        }
    }

    /// A reactor for the calling thread.
    pub fn reactor(&self) -> Result<Box<dyn Reactor<'_> + '_>, HostFault> {
        #[cfg(target_os = "linux")]
        if self.context.is_enabled(Feature::Linux) {
            let reactor = linux::LinuxReactor::new(&self.context, &self.linux)?;
            return Ok(Box::new(reactor));
        }
        Ok(Box::new(PortableReactor::new(&self.context)))
    }

    /// A new private folder. It is removed when it is dropped, or at the next start if this process
    /// is killed.
    pub fn temporary_folder(&self) -> Result<TemporaryFolder, HostFault> {
        self.context.temporary_folder()
    }

    /// How many of `wanted` two-bot matches this process has the descriptors to play at once.
    pub fn max_concurrent_matches(&self, wanted: usize) -> usize {
        let allowed = self.descriptors().matches_at_once();
        if allowed < wanted {
            self.context.warn_once(&format!(
                "the limit on open files allows {allowed} matches at once, not {wanted}; \
                 see `ulimit -n`"
            ));
        }
        allowed.min(wanted)
    }

    pub fn descriptors(&self) -> &DescriptorBudget {
        &self.context.descriptors
    }

    /// The protections that a sandbox does not get here. It finds them by setting one up.
    pub fn missing_protections(&self) -> Result<Vec<MissingProtection>, HostFault> {
        #[cfg(target_os = "linux")]
        if self.context.is_enabled(Feature::Linux) {
            return linux::LinuxReactor::new(&self.context, &self.linux)?.missing_protections();
        }
        let remedy = if self.context.is_enabled(Feature::Linux) {
            "run mazearena on Linux, or under WSL 2"
        } else {
            UNSET_WITHOUT
        };
        Ok(vec![MissingProtection {
            name: "sandbox",
            effect: "Bots run with no sandbox, on the wall clock, and uploaded bots won't play",
            remedy: remedy.into(),
        }])
    }

    /// Warns, unless the same warning has been given before.
    pub fn warn_once(&self, message: &str) {
        self.context.warn_once(message);
    }

    /// Has `reactor` wake when one of `files` changes. Where that can't be, they must be polled.
    pub fn watch_files<'h>(
        &'h self,
        files: Vec<PathBuf>,
        reactor: &dyn Reactor<'h>,
    ) -> Option<Subscription<'h>> {
        if !self.context.is_enabled(Feature::FileEvents) {
            return None;
        }
        let shared = || {
            self.watcher()?
                .subscribe(files.clone(), reactor.waker())
                .ok()
        };
        reactor.watch_files(&files).or_else(shared)
    }

    /// Watches the cores for stalls for `time`. It is `None` on a host without the fair clock.
    pub fn survey_stalls(
        &self,
        time: Duration,
        cancellation: &Cancellation,
    ) -> Option<StallSurvey> {
        #[cfg(target_os = "linux")]
        if self.context.is_enabled(Feature::Linux) {
            return linux::survey_stalls(&self.linux, time, cancellation);
        }
        _ = (time, cancellation);
        None
    }

    fn watcher(&self) -> Option<&FileWatcher> {
        self.file_watcher
            .get_or_init(|| self.start_file_watcher())
            .as_ref()
    }

    fn start_file_watcher(&self) -> Option<FileWatcher> {
        match FileWatcher::start(event_clock) {
            Ok(watcher) => Some(watcher),
            Err(error) => {
                tracing::warn!("no file events ({error}), so file bots are polled");
                None
            }
        }
    }
}

fn event_clock() -> EventClock {
    #[cfg(target_os = "linux")]
    return linux::wakeup_clock();
    #[cfg(not(target_os = "linux"))]
    return Box::new(std::time::Instant::now);
}
