//! The `mazearena` binary: flags in, calls to the other crates, and text out.

mod commands;
mod daemon;
mod diagnostics;
mod exit;
mod log_files;
mod output;
mod progress;
mod runtime;

use std::process::ExitCode;

use clap::Parser;

use self::commands::Cli;

fn main() -> ExitCode {
    mazearena_sandbox::run_helper_if_asked();
    exit::report(Cli::parse().run())
}
