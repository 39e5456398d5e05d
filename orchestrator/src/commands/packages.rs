//! `packages`

use std::path::PathBuf;

use anyhow::{Context, Result};
use mazearena_classroom::packages;
use serde_json::json;

use crate::exit::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(
    after_help = "It uses uv if that is installed, and otherwise pip. It installs only wheels.

Example:
  mazearena packages allowed.txt"
)]
pub struct Args {
    /// Requirements files, which list the packages that you allow
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The Python to install them for
    #[arg(long, value_name = "PROGRAM", default_value = "python3")]
    python: String,
    /// Where to keep them [default: mazearena/packages in your state folder]
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
    /// Print the rule as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Ending> {
    let usual_folder = || {
        Some(
            dirs::state_dir()
                .or_else(dirs::data_local_dir)?
                .join("mazearena/packages"),
        )
    };
    let parent = args.into.clone().or_else(usual_folder);
    let parent =
        parent.context("there is no home folder to keep packages in; name one with --into")?;
    let environment = packages::install(&args.files, &args.python, &parent)?;
    let python = environment.python.to_string_lossy();
    if args.json {
        output::print_json(&json!({"python": python}))?;
    } else {
        output::print(format_args!("python = {}\n", json!(python)))?;
    }
    let done = if environment.is_reused {
        "were installed already"
    } else {
        "are installed"
    };
    output::note(format_args!(
        "The packages {done}. Put that line under [rules] in the event file. For adopt, check and \
         match, add --set python={}",
        output::shell_word(&environment.python)
    ));
    Ok(Ending::Done)
}
