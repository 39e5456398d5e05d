//! The portable event loop, which parks its thread.

use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Instant;

use super::sandbox::PortableSandbox;
use crate::config::SandboxConfig;
use crate::context::HostContext;
use crate::fault::HostFault;
use crate::meter::Meter;
use crate::reactor::{Reactor, Wakeup};
use crate::sandbox::Sandbox;
use crate::waker::Waker;

/// A reactor that needs nothing beyond the standard library.
pub(crate) struct PortableReactor<'h> {
    context: &'h HostContext,
    thread: Thread,
    previous_wakeup: Instant,
}

impl<'h> PortableReactor<'h> {
    pub fn new(context: &'h HostContext) -> PortableReactor<'h> {
        PortableReactor {
            context,
            thread: thread::current(),
            previous_wakeup: Instant::now(),
        }
    }
}

impl<'h> Reactor<'h> for PortableReactor<'h> {
    fn open(&mut self, config: &SandboxConfig<'_>) -> Result<Box<dyn Sandbox + 'h>, HostFault> {
        self.context.report_missing_protection(
            config.sandbox,
            "on this system bots run with no sandbox, on the wall clock",
        )?;
        let home = self.context.temporary_folder()?;
        let sandbox = PortableSandbox::open(config, home, self.waker())?;
        Ok(Box::new(sandbox))
    }

    fn wait(&mut self, now: Instant, until: Instant) -> Wakeup {
        thread::park_timeout(until.saturating_duration_since(now));
        let mut wakeup = Wakeup::at(Instant::now());
        wakeup.previous = self.previous_wakeup;
        self.previous_wakeup = wakeup.now;
        wakeup
    }

    fn waker(&self) -> Waker {
        let thread = self.thread.clone();
        Arc::new(move || thread.unpark())
    }

    fn thread_meter(&self) -> Option<Box<dyn Meter>> {
        None
    }
}
