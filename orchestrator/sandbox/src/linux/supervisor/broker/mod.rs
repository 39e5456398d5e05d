//! The broker: the part of a supervisor that judges system calls which no filter can.
//!
//! A filter sees only numbers. It can't tell a bot's own child from another process, or its own
//! file from the organiser's. Where neither namespaces nor Landlock make that difference, the filter
//! hands the call to the broker.
//!
//! A bot can change its memory after the broker has read it. So a call that names a path is never
//! let through on the strength of that path: either the broker does the work itself, on what it has
//! opened and checked, or Landlock still judges the call.

mod call;
mod caller;
mod files;
mod listener;
mod signals;

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use self::call::Call;
pub(super) use self::files::OwnFolders;
use self::listener::{Answer, Listener, Notification};

/// The broker of one run of a bot.
pub(super) struct Broker<'a> {
    listener: Listener,
    folders: &'a OwnFolders,
}

impl<'a> Broker<'a> {
    /// `listener` came from installing the bot's filter.
    pub fn new(listener: OwnedFd, folders: &'a OwnFolders) -> Broker<'a> {
        Broker {
            listener: Listener::new(listener),
            folders,
        }
    }

    /// Answers one call, which a poll has found waiting.
    pub fn answer_call(&self) {
        // This fails if the caller has been interrupted since.
        if let Ok(notification) = self.listener.receive() {
            self.listener
                .answer(&notification, self.judge(&notification));
        }
    }

    fn judge(&self, notification: &Notification) -> Answer {
        let caller = caller::Caller::new(notification.thread);
        match Call::decode(notification.number, notification.arguments) {
            Some(Call::Signal { target }) => signals::judge(target),
            Some(Call::Change(file, change)) => self.folders.change(&caller, file, change),
            Some(Call::Move { from, to, kind }) => self.folders.relocate(&caller, from, to, kind),
            Some(Call::Open { file, flags }) => self.folders.open_shared(&caller, file, flags),
            Some(Call::Remove(file)) => self.folders.remove_shared(&caller, file),
            None => Answer::Done(Err(rustix::io::Errno::PERM)),
        }
    }
}

impl AsFd for Broker<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}
