//! `compare`

use std::path::{Path, PathBuf};

use anyhow::Result;
use mazearena_kit::compare::{Comparison, Failure, Outcome, Pair, Sprt};
use mazearena_referee::MatchSpec;
use mazearena_referee::bot::Source;
use mazearena_replay::summary;
use mazearena_text::{BadInput, count};
use serde_json::json;

use super::rule_flags::RuleFlags;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::{output, runtime};

const PAIRS: u64 = 100;
const SPRT_PAIRS: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  mazearena compare my-bot house:shortest --pairs 200
  mazearena compare my-bot my-old-bot --sprt")]
pub struct Args {
    /// The bot to rate
    first: String,
    /// The bot to rate it against
    second: String,
    /// Seeds to play, each from both seats [default: 100, or with --sprt at most 100,000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    pairs: Option<u64>,
    /// Stop as soon as the pairs show whether the first bot gains --elo1 or only --elo0
    #[arg(long)]
    sprt: bool,
    /// The gain in Elo that is not worth having
    #[arg(
        long,
        value_name = "ELO",
        default_value_t = 0.0,
        requires = "sprt",
        allow_negative_numbers = true
    )]
    elo0: f64,
    /// The gain in Elo to look for
    #[arg(
        long,
        value_name = "ELO",
        default_value_t = 20.0,
        requires = "sprt",
        allow_negative_numbers = true
    )]
    elo1: f64,
    /// How often a gain of --elo0 may be called better
    #[arg(long, value_name = "RATE", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// How often a gain of --elo1 may be missed
    #[arg(long, value_name = "RATE", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
    /// Matches at once [default: the host's cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    concurrency: Option<u16>,
    #[command(flatten)]
    rules: RuleFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    fn sprt(&self) -> Result<Option<Sprt>, BadInput> {
        let Args {
            elo0,
            elo1,
            alpha,
            beta,
            ..
        } = *self;
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err(BadInput(
                "--elo0 must be below --elo1, and both from -1000 to 1000".into(),
            ));
        }
        if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            return Err(BadInput(
                "--alpha and --beta must be above 0 and below 0.5".into(),
            ));
        }
        Ok(self.sprt.then_some(Sprt {
            elo0,
            elo1,
            alpha,
            beta,
        }))
    }
}

pub fn run(args: &Args) -> Result<Ending> {
    let game = args.rules.game()?;
    let sprt = args.sprt()?;
    let host = runtime::host()?;
    let cancellation = runtime::cancelled_by_signals()?;
    let (snapshots, _folder) = runtime::temporary_snapshots(&host)?;
    let enter =
        |bot: &String| anyhow::Ok(snapshots.add(&Source::find(bot, Path::new(""), game)?)?);
    let bots = vec![enter(&args.first)?, enter(&args.second)?];
    let seats = (*game.description().seats.end()).min(2);
    let comparison = Comparison {
        host: &host,
        cancellation: &cancellation,
        snapshots: &snapshots,
        spec: MatchSpec {
            bots: bots.clone(),
            ..args.rules.spec(bots[..seats].into())?
        },
        generates_maps: !args.rules.has_map(),
        pairs: args
            .pairs
            .unwrap_or(if args.sprt { SPRT_PAIRS } else { PAIRS }),
        sprt,
        concurrency: args.concurrency.map_or_else(runtime::cores, usize::from),
    };
    let mut bar = ProgressBar::new("pairs");
    let outcome = comparison.run(|tally| {
        let score = format!("score {:.1}%", 100.0 * tally.score());
        match sprt {
            Some(sprt) => bar.say(format!(
                "{}, {score}, {}",
                count(tally.pairs(), "pair"),
                evidence(&sprt, sprt.ratio(tally))
            )),
            None => bar.show(tally.pairs(), comparison.pairs, &format!(", {score}")),
        }
    })?;
    drop(bar);
    if let Some(Failure { player, stderr }) = outcome.failures.iter().flatten().next() {
        let cause = summary::why_out(player).unwrap_or_else(|| "gave no valid action".into());
        let name = &player.name;
        let tail = summary::tail(stderr);
        return Err(BadInput(format!("{name} failed in every match, so there is nothing to rate. It {cause}\n{tail}`mazearena check` can say more.")).into());
    }
    for (bot, matches) in [&args.first, &args.second]
        .into_iter()
        .zip(outcome.faulty)
        .filter(|&(_, matches)| matches > 0)
    {
        tracing::warn!(
            "{bot} forfeited or made faults in {}; `mazearena check` can say why",
            count(matches, "match")
        );
    }
    if outcome.tally.pairs() > 0 {
        report(args, &comparison, &outcome)?;
    }
    Ok(
        if outcome.decision.is_some() || outcome.tally.pairs() == comparison.pairs {
            Ending::Done
        } else {
            Ending::Interrupted
        },
    )
}

fn evidence(sprt: &Sprt, ratio: f64) -> String {
    let [lower, upper] = sprt.bounds();
    format!("log-likelihood ratio {ratio:.2} (stops at {lower:.2} or {upper:.2})")
}

/// Saves a pair's logs where `match` keeps its own.
fn keep(pair: &Pair) -> Vec<(usize, PathBuf)> {
    let save = |(seat, log): &(usize, Vec<u8>)| {
        let path = crate::log_files::new_default(pair.seed)?;
        let saved = mazearena_text::save::replace(&path, log)
            .inspect_err(|error| tracing::warn!("{}: {error}", path.display()));
        saved.ok().map(|()| (*seat, path))
    };
    pair.logs.iter().filter_map(save).collect()
}

fn report(args: &Args, comparison: &Comparison<'_>, outcome: &Outcome) -> Result<()> {
    let Outcome {
        tally,
        worst,
        decision,
        ..
    } = outcome;
    let [elo, low, high] = tally.elo().map(|elo| (elo * 10.0).round() / 10.0 + 0.0);
    let matches = 2 * tally.pairs();
    let mut worst: Vec<_> = worst.iter().rev().map(|pair| (pair, keep(pair))).collect();
    worst.reverse();
    if args.json {
        let worst = worst.iter().map(|(pair, logs)| {
            let logs: Vec<_> = logs.iter().map(|(_, path)| path.to_string_lossy()).collect();
            json!({"seed": pair.seed, "points": pair.half_points as f64 / 2.0, "scores": pair.scores, "logs": logs})
        });
        let verdict = decision.map_or(
            "undecided",
            |is_better| if is_better { "better" } else { "not-better" },
        );
        let sprt = comparison.sprt.map(
            |sprt| json!({"decision": verdict, "llr": sprt.ratio(tally), "bounds": sprt.bounds()}),
        );
        return Ok(output::print_json(&json!({
            "matches": matches, "score": tally.score(), "elo": elo, "elo_low": low, "elo_high": high,
            "pairs": tally.0, "seed": comparison.spec.seed, "sprt": sprt, "worst": worst.collect::<Vec<_>>(),
        }))?);
    }
    let [first, second] = [&args.first, &args.second];
    let verdict = match (comparison.sprt, decision) {
        (Some(sprt), Some(true)) => {
            format!("{first} is better: {}.", evidence(&sprt, sprt.ratio(tally)))
        }
        (Some(sprt), Some(false)) => {
            format!(
                "{first} is not better by {} Elo: {}.",
                sprt.elo1,
                evidence(&sprt, sprt.ratio(tally))
            )
        }
        (Some(sprt), None) => format!(
            "The test is undecided: {}.",
            evidence(&sprt, sprt.ratio(tally))
        ),
        _ if low > 0.0 => format!("{first} is better."),
        _ if high < 0.0 => format!("{second} is better."),
        _ => "These matches can't tell the two apart.".into(),
    };
    let mut text = format!(
        "{first} scored {:.1}% against {second} in {matches} matches: {elo:+.0} Elo (95% interval {low:+.0} to {high:+.0}).\n{verdict}\n\nWhere it did worst:\n",
        100.0 * tally.score()
    );
    for (pair, logs) in worst {
        let points = pair.half_points as f64 / 2.0;
        let [own, theirs] = pair.scores;
        text += &format!(
            "  Seed {}: {points} of 2 points, scoring {own} to {theirs}\n",
            pair.seed
        );
        text.extend(logs.iter().map(|(seat, path)| {
            format!(
                "    mazearena replay {}   # in seat {seat}\n",
                output::shell_word(path)
            )
        }));
    }
    Ok(output::print(text)?)
}
