//! Keeps a game's process from one match to the next, since starting it costs more than a short
//! match does.

use mazearena_sandbox::{HostFault, Lease, Work};

use super::fault::GameError;
use super::process::GameProcess;
use super::program::GameProgram;

/// The process that one thread's last match has left, if any.
#[derive(Default)]
pub(crate) struct IdleGame<'h>(Option<GameProcess<'h>>);

impl<'h> IdleGame<'h> {
    /// Waits for descriptors for a match of `program` with this many `bots` in processes. An idle
    /// process has no lease, so it is ended if there will be a wait.
    pub fn lease(
        &mut self,
        program: &GameProgram<'h>,
        bots: usize,
    ) -> Result<Lease<'h>, HostFault> {
        let work = Work::OutsideMatch { bots };
        let descriptors = program.host.descriptors();
        if !descriptors.has_room_for(work) {
            self.0 = None;
        }
        descriptors.lease(work, program.cancellation)
    }

    /// The idle process if it runs `program`, and else a new one.
    pub fn take(&mut self, program: GameProgram<'h>) -> Result<GameProcess<'h>, GameError> {
        let is_the_same = |idle: &GameProcess<'_>| {
            idle.program.game == program.game && idle.program.rules.table == program.rules.table
        };
        match self.0.take().filter(is_the_same) {
            Some(process) => Ok(process),
            None => GameProcess::launch(program),
        }
    }

    /// Keeps a process whose match has gone well.
    pub fn keep(&mut self, process: GameProcess<'h>) {
        let has_room = !process.program.host.descriptors().is_tight();
        if process.can_play_again() && has_room {
            self.0 = Some(process);
        }
    }
}
