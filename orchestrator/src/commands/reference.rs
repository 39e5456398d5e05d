//! `completions` and `man`, which share the definition of `--help`.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use mazearena_text::BadInput;

use crate::exit::Ending;
use crate::output;

pub fn completions(mut command: Command, shell: Shell) -> Result<Ending> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "mazearena", &mut script);
    output::print(String::from_utf8_lossy(&script))?;
    Ok(Ending::Done)
}

pub fn man(command: Command, folder: Option<&Path>) -> Result<Ending> {
    let command = command.disable_help_subcommand(true);
    if let Some(folder) = folder {
        let written =
            fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
        written.map_err(|error| BadInput::at(folder, error))?;
    } else {
        let mut page = Vec::new();
        Man::new(command).render(&mut page)?;
        output::print(String::from_utf8_lossy(&page))?;
    }
    Ok(Ending::Done)
}
