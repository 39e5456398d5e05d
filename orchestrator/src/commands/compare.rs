//! `compare`

use std::path::PathBuf;

use anyhow::Result;
use mazearena_kit::compare::{Comparison, ComparisonResult, Pair, Sprt};
use mazearena_referee::{BadBot, MatchSpec};
use mazearena_replay::summary;
use mazearena_text::{BadInput, count, save};
use serde_json::{Value, json};

use super::named_bots;
use super::rule_flags::RuleFlags;
use crate::exit::Ending;
use crate::progress::ProgressBar;
use crate::runtime::Workbench;
use crate::{log_files, output, runtime};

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
    let bench = Workbench::new()?;
    let (game, rules) = args.rules.rules(&bench)?;
    let sprt = args.sprt()?;
    let checker = bench.checker(game, &rules, false);
    let bots = named_bots::prepare_all(&checker, &[args.first.clone(), args.second.clone()])?;
    // In a solo game, the two bots play each map one after the other.
    let seats = bots.len().min(*game.description().seats.end());
    let seated = MatchSpec::fill_seats(game, bots[..seats].into(), seats);
    let spec = args.rules.spec(game, rules, seated)?;
    let default_pairs = if args.sprt { SPRT_PAIRS } else { PAIRS };
    let comparison = Comparison {
        host: &bench.host,
        cancellation: &bench.cancellation,
        snapshots: &bench.snapshots,
        spec: MatchSpec { bots, ..spec },
        generates_maps: !args.rules.has_map(),
        pairs: args.pairs.unwrap_or(default_pairs),
        sprt,
        concurrency: args.concurrency.map_or_else(runtime::cores, usize::from),
    };
    let result = run_with_progress(&comparison)?;
    check_both_played(args, &result)?;
    if result.tally.pairs() > 0 {
        let worst = save_worst_pairs(&result);
        if args.json {
            output::print_json(&as_json(&comparison, &result, &worst))?;
        } else {
            output::print(describe(args, &comparison, &result, &worst))?;
        }
    }
    if result.decision.is_none() && result.tally.pairs() < comparison.pairs {
        return Ok(Ending::Interrupted);
    }
    Ok(Ending::Done)
}

fn run_with_progress(comparison: &Comparison<'_>) -> Result<ComparisonResult> {
    let mut bar = ProgressBar::new("pairs");
    let result = comparison.run(|tally| {
        let score = format!("score {:.1}%", 100.0 * tally.score());
        match comparison.sprt {
            Some(sprt) => {
                let pairs = count(tally.pairs(), "pair");
                bar.say(format!(
                    "{pairs}, {score}, {}",
                    evidence(&sprt, sprt.ratio(tally))
                ));
            }
            None => bar.show(tally.pairs(), comparison.pairs, &format!(", {score}")),
        }
    })?;
    Ok(result)
}

/// Refuses a bot that failed in every match, and warns of one that failed in some.
fn check_both_played(args: &Args, result: &ComparisonResult) -> Result<(), BadBot> {
    if let Some(failure) = result.failures.iter().flatten().next() {
        let name = &failure.player.name;
        let cause =
            summary::why_out(&failure.player).unwrap_or_else(|| "gave no valid action".into());
        let stderr = summary::tail(&failure.stderr);
        return Err(BadBot(format!(
            "{name} failed in every match, so there is nothing to rate. It {cause}\n{stderr}\
             `mazearena check` can say more."
        )));
    }
    for (bot, faulty) in [&args.first, &args.second].into_iter().zip(result.faulty) {
        if faulty > 0 {
            let matches = count(faulty, "match");
            tracing::warn!(
                "{bot} forfeited or made faults in {matches}; `mazearena check` can say why"
            );
        }
    }
    Ok(())
}

fn evidence(sprt: &Sprt, ratio: f64) -> String {
    let [lower, upper] = sprt.bounds();
    format!("log-likelihood ratio {ratio:.2} (stops at {lower:.2} or {upper:.2})")
}

/// A pair, with where its logs were saved, by the first bot's seat.
struct SavedPair<'a> {
    pair: &'a Pair,
    logs: Vec<(usize, PathBuf)>,
}

impl SavedPair<'_> {
    fn points(&self) -> f64 {
        self.pair.half_points as f64 / 2.0
    }
}

/// Saves the logs where `match` keeps its own. The worst is saved last, so a bare `replay` shows
/// it.
fn save_worst_pairs(result: &ComparisonResult) -> Vec<SavedPair<'_>> {
    let mut saved: Vec<_> = result.worst.iter().rev().map(save_pair).collect();
    saved.reverse();
    saved
}

fn save_pair(pair: &Pair) -> SavedPair<'_> {
    let mut logs = Vec::new();
    for (seat, log) in &pair.logs {
        let Some(path) = log_files::new_default(pair.seed) else {
            continue;
        };
        match save::replace(&path, log) {
            Ok(()) => logs.push((*seat, path)),
            Err(error) => tracing::warn!("{}: {error}", path.display()),
        }
    }
    SavedPair { pair, logs }
}

/// The Elo difference and the ends of its interval, to one decimal. Adding zero turns -0 into 0.
fn rounded_elo(result: &ComparisonResult) -> [f64; 3] {
    result
        .tally
        .elo()
        .map(|elo| (elo * 10.0).round() / 10.0 + 0.0)
}

fn as_json(
    comparison: &Comparison<'_>,
    result: &ComparisonResult,
    worst: &[SavedPair<'_>],
) -> Value {
    let tally = &result.tally;
    let [elo, low, high] = rounded_elo(result);
    let decision = match result.decision {
        Some(true) => "better",
        Some(false) => "not-better",
        None => "undecided",
    };
    let sprt = comparison.sprt.map(
        |sprt| json!({"decision": decision, "llr": sprt.ratio(tally), "bounds": sprt.bounds()}),
    );
    json!({
        "matches": 2 * tally.pairs(),
        "score": tally.score(),
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "pairs": tally.0,
        "seed": comparison.spec.seed,
        "sprt": sprt,
        "worst": worst.iter().map(pair_as_json).collect::<Vec<_>>(),
    })
}

fn pair_as_json(saved: &SavedPair<'_>) -> Value {
    let logs: Vec<_> = saved
        .logs
        .iter()
        .map(|(_, path)| path.to_string_lossy())
        .collect();
    json!({
        "seed": saved.pair.seed,
        "points": saved.points(),
        "scores": saved.pair.scores,
        "logs": logs,
    })
}

fn describe(
    args: &Args,
    comparison: &Comparison<'_>,
    result: &ComparisonResult,
    worst: &[SavedPair<'_>],
) -> String {
    let [elo, low, high] = rounded_elo(result);
    let mut text = format!(
        "{} scored {:.1}% against {} in {} matches: ",
        args.first,
        100.0 * result.tally.score(),
        args.second,
        2 * result.tally.pairs()
    );
    text += &format!("{elo:+.0} Elo (95% interval {low:+.0} to {high:+.0}).\n");
    text += &conclusion(args, comparison.sprt, result);
    text += "\n\nWhere it did worst:\n";
    for saved in worst {
        let [own, theirs] = saved.pair.scores;
        text += &format!(
            "  Seed {}: {} of 2 points, scoring {own} to {theirs}\n",
            saved.pair.seed,
            saved.points()
        );
        for (seat, path) in &saved.logs {
            let log = output::shell_word(path);
            text += &format!("    mazearena replay {log}   # in seat {seat}\n");
        }
    }
    text
}

fn conclusion(args: &Args, sprt: Option<Sprt>, result: &ComparisonResult) -> String {
    let Args { first, second, .. } = args;
    if let Some(sprt) = sprt {
        let evidence = evidence(&sprt, sprt.ratio(&result.tally));
        return match result.decision {
            Some(true) => format!("{first} is better: {evidence}."),
            Some(false) => format!("{first} is not better by {} Elo: {evidence}.", sprt.elo1),
            None => format!("The test is undecided: {evidence}."),
        };
    }
    let [_, low, high] = rounded_elo(result);
    if low > 0.0 {
        format!("{first} is better.")
    } else if high < 0.0 {
        format!("{second} is better.")
    } else {
        "These matches can't tell the two apart.".into()
    }
}
