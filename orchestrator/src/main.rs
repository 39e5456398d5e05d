//! The `mazearena` binary: the command line, and the wiring between the crates.

mod commands;
mod daemon;
mod diagnostics;
mod meter;
mod output;
mod runtime;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use mazearena_referee::{BadBot, Failure};
use mazearena_text::BadInput;

use self::commands::{Cli, Ending};

fn main() -> ExitCode {
    let error = match Cli::parse().run() {
        Ok(Ending::Done) => return ExitCode::SUCCESS,
        Ok(Ending::CheckFailed) => return ExitCode::from(1),
        Ok(Ending::Interrupted) => return ExitCode::from(130),
        Err(error) => error,
    };
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    output::note(format_args!("error: {error:#}"));
    let is_input = error.is::<BadInput>()
        || error.is::<BadBot>()
        || matches!(
            error.downcast_ref(),
            Some(Failure::Team(_) | Failure::Organiser(_))
        )
        || matches!(
            error.downcast_ref(),
            Some(mazearena_league::Error::Team(_) | mazearena_league::Error::Organiser(_))
        );
    ExitCode::from(if is_input { 2 } else { 3 })
}
