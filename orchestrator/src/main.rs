//! The `mazearena` binary: the command line, and the wiring between the crates.

mod commands;
mod daemon;
mod diagnostics;
mod film;
mod meter;
mod output;
mod runtime;
mod spreadsheet;
mod summary;
mod table;
mod terminal;
mod web;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use mazearena_referee::input::BadInput;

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
        || matches!(
            error.downcast_ref(),
            Some(mazearena_league::Error::Input(_))
        );
    ExitCode::from(if is_input { 2 } else { 3 })
}
