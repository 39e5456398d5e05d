//! What all the matches of one process share.

use std::path::PathBuf;
use std::sync::OnceLock;

use tempfile::TempDir;

use crate::context::{Feature, HostContext};
use crate::fault::HostFault;
use crate::file_watcher::FileWatcher;
#[cfg(target_os = "linux")]
use crate::linux;
use crate::portable::PortableReactor;
use crate::reactor::Reactor;

/// How many descriptors are set aside for a match of two bots.
const DESCRIPTORS_PER_MATCH: u64 = 64;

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
    context: HostContext,
    file_watcher: OnceLock<Option<FileWatcher>>,
    #[cfg(target_os = "linux")]
    linux: linux::LinuxState,
}

impl Host {
    /// `own_program` is the `mazearena` binary.
    pub fn new(own_program: PathBuf) -> Host {
        Host {
            context: HostContext::from_environment(),
            file_watcher: OnceLock::new(),
            #[cfg(target_os = "linux")]
            linux: linux::LinuxState::new(&own_program),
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
    pub fn temporary_folder(&self) -> Result<TempDir, HostFault> {
        self.context.temporary_folder()
    }

    /// How many of `wanted` two-bot matches this process has the descriptors to play at once.
    pub fn max_concurrent_matches(&self, wanted: usize) -> usize {
        let Some(limit) = descriptor_limit() else {
            return wanted;
        };
        let allowed = (limit / DESCRIPTORS_PER_MATCH).saturating_sub(1).max(1) as usize;
        if allowed < wanted {
            self.context.warn_once(&format!(
                "the limit on open files allows {allowed} matches at once, not {wanted}; \
                 see `ulimit -n`"
            ));
        }
        allowed.min(wanted)
    }

    /// How many descriptors can be given to other uses than matches.
    pub fn spare_descriptors(&self) -> usize {
        descriptor_limit().map_or(usize::MAX, |limit| (limit / 2) as usize)
    }

    /// Warns, unless the same warning has been given before.
    pub fn warn_once(&self, message: &str) {
        self.context.warn_once(message);
    }

    /// The one file watcher, since a user may have few. Without it, file bots are polled.
    pub fn watcher(&self) -> Option<&FileWatcher> {
        self.file_watcher
            .get_or_init(|| self.start_file_watcher())
            .as_ref()
    }

    fn start_file_watcher(&self) -> Option<FileWatcher> {
        if !self.context.is_enabled(Feature::FileEvents) {
            return None;
        }
        match FileWatcher::start(request_short_time_slice) {
            Ok(watcher) => Some(watcher),
            Err(error) => {
                tracing::warn!("no file events ({error}), so file bots are polled");
                None
            }
        }
    }
}

#[cfg(unix)]
fn descriptor_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current
}

#[cfg(not(unix))]
fn descriptor_limit() -> Option<u64> {
    None
}

fn request_short_time_slice() {
    #[cfg(target_os = "linux")]
    linux::request_short_time_slice();
}
