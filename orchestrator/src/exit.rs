//! The exit status: how a command ended, or whose fault it was that it failed.

use std::process::ExitCode;
use std::{fmt, io};

use mazearena_league::Error as LeagueError;
use mazearena_referee::{BadBot, Failure};
use mazearena_text::BadInput;

use crate::output;

const CHECK_FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;
const HOST_FAILED: u8 = 3;
pub const INTERRUPTED: u8 = 130;

/// How a command that ran came to its end.
pub enum Ending {
    Done,
    CheckFailed,
    Interrupted,
}

/// Ctrl-C came before a command had begun its own work.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("interrupted")
    }
}

/// Prints the error, if there is one, and gives the exit status.
pub fn report(result: anyhow::Result<Ending>) -> ExitCode {
    let error = match result {
        Ok(Ending::Done) => return ExitCode::SUCCESS,
        Ok(Ending::CheckFailed) => return CHECK_FAILED.into(),
        Ok(Ending::Interrupted) => return INTERRUPTED.into(),
        Err(error) if error.is::<Interrupted>() => return INTERRUPTED.into(),
        Err(error) => error,
    };
    if is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    output::note(format_args!("error: {error:#}"));
    if is_bad_input(&error) {
        BAD_INPUT.into()
    } else {
        HOST_FAILED.into()
    }
}

/// Whether the reader of stdout has gone, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Whether a team or the organiser must mend something.
fn is_bad_input(error: &anyhow::Error) -> bool {
    if let Some(failure) = error.downcast_ref::<Failure>() {
        return !matches!(failure, Failure::Host(_));
    }
    if let Some(failure) = error.downcast_ref::<LeagueError>() {
        return !matches!(failure, LeagueError::Host(_));
    }
    error.is::<BadInput>() || error.is::<BadBot>()
}
