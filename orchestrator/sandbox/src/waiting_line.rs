//! Threads that wait, first come first served, for room in something that they share.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::cancellation::Cancellation;
use crate::fault::HostFault;

/// How soon a waiting thread notices a cancellation, or room that time alone has made.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// A `Room`, and the threads that are waiting to get into it.
#[derive(Default)]
pub struct WaitingLine<Room> {
    state: Mutex<LineState<Room>>,
    changed: Condvar,
}

#[derive(Default)]
struct LineState<Room> {
    room: Room,
    waiting: VecDeque<ThreadId>,
}

impl<Room> WaitingLine<Room> {
    pub const fn new(room: Room) -> WaitingLine<Room> {
        WaitingLine {
            state: Mutex::new(LineState {
                room,
                waiting: VecDeque::new(),
            }),
            changed: Condvar::new(),
        }
    }

    /// Waits until this thread is first in the line, and `try_to_enter` says that it has got in.
    pub fn enter(
        &self,
        cancellation: &Cancellation,
        mut try_to_enter: impl FnMut(&mut Room) -> bool,
    ) -> Result<(), HostFault> {
        let this_thread = thread::current().id();
        let mut state = self.lock();
        state.waiting.push_back(this_thread);
        let result = loop {
            if state.waiting.front() == Some(&this_thread) && try_to_enter(&mut state.room) {
                break Ok(());
            }
            if cancellation.is_cancelled() {
                break Err(HostFault("interrupted while waiting for a turn".into()));
            }
            let waited = self.changed.wait_timeout(state, LOOK_INTERVAL);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        };
        state.waiting.retain(|&waiter| waiter != this_thread);
        self.wake_waiters(&state);
        result
    }

    /// Reads or changes the room, without waiting in the line.
    pub fn update<T>(&self, change: impl FnOnce(&mut Room) -> T) -> T {
        let mut state = self.lock();
        let value = change(&mut state.room);
        self.wake_waiters(&state);
        value
    }

    pub fn has_waiters(&self) -> bool {
        !self.lock().waiting.is_empty()
    }

    fn wake_waiters(&self, state: &LineState<Room>) {
        if !state.waiting.is_empty() {
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, LineState<Room>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
