//! `display`

use std::io;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::Result;
use mazearena_games::scene::seat_letter;
use mazearena_text::printable;

use super::folder;
use super::folder::Folder;
use super::metadata::Metadata;
use crate::commands::Ending;
use crate::output;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  mazearena display -i maze_metadata.json")]
pub struct Args {
    /// The metadata to draw
    #[arg(short = 'i', long, value_name = "METADATA")]
    input: PathBuf,
    /// Draw it once and exit
    #[arg(long)]
    once: bool,
}

fn draw(metadata: &Metadata) -> String {
    let mut scene = metadata.map.scene();
    let seats = metadata.map.starts.len();
    for seat in 0..seats {
        if metadata.has_status(seat, "eliminated") {
            scene.remove_bot(seat);
        }
    }
    scene.to_text(seats)
}

fn scores(metadata: &Metadata) -> String {
    let starts = &metadata.map.starts;
    let line = |(seat, name): (usize, &String)| {
        let score = metadata.of_bot(seat, "score").as_i64().unwrap_or(0);
        format!(
            "{} {}: {score}\n",
            seat_letter(seat, starts.len()),
            printable(name, 64)
        )
    };
    starts
        .iter()
        .enumerate()
        .filter_map(|(seat, start)| Some((seat, start.name.as_ref()?)))
        .map(line)
        .collect()
}

pub fn run(args: &Args) -> Result<Ending> {
    let folder = Folder::watch(&[&args.input]);
    let is_terminal = io::stdout().is_terminal();
    let mut shown = None;
    let mut frames = 0;
    loop {
        let metadata = folder.read(&args.input)?;
        let frame = (
            metadata.step(),
            draw(&metadata)
                + &if is_terminal {
                    scores(&metadata)
                } else {
                    String::new()
                },
        );
        if shown.as_ref() != Some(&frame) {
            let clear = if is_terminal && !args.once {
                "\x1b[H\x1b[J"
            } else {
                ""
            };
            output::print(format_args!(
                "{clear}Step {}\n{}",
                frame.0.unwrap_or(frames),
                frame.1
            ))?;
            shown = Some(frame);
            frames += 1;
        }
        if args.once {
            return Ok(Ending::Done);
        }
        if !metadata.screen() {
            let _lock = folder::lock(&args.input);
            let mut latest = folder.read(&args.input)?;
            if latest.map == metadata.map {
                latest.update("screen", true);
                latest.write(&args.input)?;
            }
        }
        folder.wait();
    }
}
