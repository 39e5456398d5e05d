//! `demo`

use anyhow::Result;

use super::rule_flags::{RuleFlags, seed_parser};
use super::{Ending, play};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The source of the maze and the coins [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = seed_parser())]
    seed: Option<u64>,
}

pub fn run(args: &Args) -> Result<Ending> {
    play::run(&play::Args {
        bots: vec!["house:shortest".into(); 2],
        rules: RuleFlags::of(args.seed, vec![("steps".into(), 300.into())]),
        trust: false,
        log: None,
        watch: terminal::is_available(),
        stderr: false,
        json: false,
    })
}
