//! Checks the `[grading]` table of an event file.

use std::num::NonZeroU8;
use std::path::Path;

use mazearena_games::Opening;
use mazearena_games::random::MAX_SEED;
use mazearena_referee::bot::Source;
use mazearena_referee::rules::Rules;
use mazearena_text::{BadInput, count, printable};
use toml::Spanned;

use super::checked::{Grading, MapFile};
use super::file::EventFile;
use super::grading_keys::{RawGrading, RawRank, RawTier};
use super::keys::{Given, value};
use super::rubric::{Goal, Rubric, Tier};

const DEFAULT_MAX_PAIRS: u32 = 400;
/// A bot's speed decides nothing under this order.
const DEFAULT_ORDER: &str = "rotate";
const MAX_TIERS: usize = 50;
const MAX_MARKS: f64 = 1e6;
const MAX_SCORE: f64 = 1e12;
/// A smaller penalty would keep the hand-in open for years.
const MIN_PENALTY: f64 = 0.1;

pub(super) fn read(
    file: &EventFile<'_>,
    rules: &Rules,
    maps: &[MapFile],
    event_seats: usize,
) -> Result<Option<Grading>, BadInput> {
    let Some(table) = &file.keys.grading else {
        return Ok(None);
    };
    let keys = table.get_ref();
    if keys.tier.is_empty() && keys.rank.is_none() {
        let cause = "[grading] gives no marks; add a [[grading.tier]] or [grading.rank]";
        return Err(file.toml.error(table.span(), cause));
    }
    if let Some(extra) = keys.tier.get(MAX_TIERS) {
        let cause = format!("a rubric may have at most {MAX_TIERS} tiers");
        return Err(file.toml.error(extra.span(), cause));
    }
    let order = value(&keys.order).unwrap_or(DEFAULT_ORDER.into());
    let rules = rules
        .with(file.game, "order", order)
        .map_err(|cause| file.error_at(&keys.order, cause))?;

    let mut tiers = Vec::new();
    let mut staff_bots = Vec::new();
    for given in &keys.tier {
        let tier = read_tier(file, given, event_seats)?;
        check_maps(file, given, tier.goal.seats(), &rules, maps)?;
        tiers.push(tier);
        staff_bots.push(value(&given.get_ref().against));
    }
    let max_pairs = file.number("max_pairs", &keys.max_pairs, 1..=100_000)?;
    let rubric = Rubric {
        max_pairs: max_pairs.unwrap_or(DEFAULT_MAX_PAIRS),
        doubt: keys.doubt,
        late_penalty: read_late_penalty(file, keys)?,
        late_days: file
            .number("late_days", &keys.late_days, 0..=365)?
            .unwrap_or(0),
        tiers,
        rank: keys
            .rank
            .as_ref()
            .map(|rank| read_rank(file, rank))
            .transpose()?,
    };
    Ok(Some(Grading {
        rubric,
        seed: file.number("seed", &keys.seed, 0..=MAX_SEED)?.unwrap_or(0),
        rules,
        staff_bots,
    }))
}

fn read_tier(
    file: &EventFile<'_>,
    table: &Spanned<RawTier>,
    event_seats: usize,
) -> Result<Tier, BadInput> {
    let keys = table.get_ref();
    let at_tier = |cause: &str| file.toml.error(table.span(), cause);
    let goal = match (&keys.against, &keys.share, &keys.score) {
        (Some(against), Some(share), None) => read_share(file, against, share, event_seats)?,
        (None, None, Some(score)) => read_score(file, score)?,
        (Some(_), None, None) => {
            return Err(at_tier(
                "this tier needs a `share` of the points, such as 0.6",
            ));
        }
        (None, Some(_), None) => {
            return Err(at_tier(
                "this tier needs `against`, the bot that teams play",
            ));
        }
        _ => {
            return Err(at_tier(
                "a tier has either `against` and `share`, or `score` for solo play",
            ));
        }
    };
    let Some(marks) = &keys.marks else {
        return Err(at_tier("this tier needs its `marks`"));
    };
    Ok(Tier {
        goal,
        marks: read_marks(file, marks)?,
    })
}

fn read_share(
    file: &EventFile<'_>,
    against: &Spanned<String>,
    share: &Spanned<f64>,
    event_seats: usize,
) -> Result<Goal, BadInput> {
    let at_bot = |cause: String| file.toml.error(against.span(), cause);
    let game = file.game.description();
    if *game.seats.end() == 1 {
        return Err(at_bot(format!(
            "{} is played alone, so give this tier a `score` in place of `against` and `share`",
            game.name
        )));
    }
    let bot = against.get_ref();
    if bot.trim().is_empty() {
        return Err(at_bot("`against` names no bot".into()));
    }
    let source =
        Source::find(bot, &file.base, file.game).map_err(|failure| at_bot(failure.to_string()))?;
    let fraction = *share.get_ref();
    if !(fraction > 0.0 && fraction <= 1.0) {
        let cause = "`share` must be above 0 and at most 1, such as 0.6 for 60% of the points";
        return Err(file.toml.error(share.span(), cause));
    }
    // Teams see this name, so it does not say where on the host the bot is.
    let name = if Source::is_pathless(bot) || Path::new(bot).is_absolute() {
        source.entrant.id
    } else {
        printable(bot, 200)
    };
    Ok(Goal::Share {
        against: name,
        version: None,
        share: fraction,
        seats: NonZeroU8::new(event_seats as u8).filter(|seats| seats.get() > 2),
    })
}

fn read_score(file: &EventFile<'_>, given: &Spanned<f64>) -> Result<Goal, BadInput> {
    let at_score = |cause: String| file.toml.error(given.span(), cause);
    let game = file.game.description();
    if !game.seats.contains(&1) {
        return Err(at_score(format!("{} can't be played alone", game.name)));
    }
    let score = *given.get_ref();
    if !(score > 0.0 && score <= MAX_SCORE) {
        let cause = format!(
            "`score` must be above 0 and at most {MAX_SCORE}; a forfeit scores 0, so a game with \
             scores below that must add a constant to them"
        );
        return Err(at_score(cause));
    }
    Ok(Goal::Score { score })
}

fn read_marks(file: &EventFile<'_>, given: &Spanned<f64>) -> Result<f64, BadInput> {
    let marks = *given.get_ref();
    if !(0.0..=MAX_MARKS).contains(&marks) {
        let cause = format!("`marks` must be from 0 to {MAX_MARKS}");
        return Err(file.toml.error(given.span(), cause));
    }
    Ok(marks)
}

fn read_rank(file: &EventFile<'_>, keys: &RawRank) -> Result<Vec<f64>, BadInput> {
    let list = keys.marks.get_ref().iter();
    let marks: Vec<f64> = list
        .map(|given| read_marks(file, given))
        .collect::<Result<_, _>>()?;
    let is_falling = marks.is_sorted_by(|earlier, later| earlier >= later);
    if marks.len() < 2 || !is_falling {
        let cause =
            "the `marks` for rank go from the first place down to the last, such as [20, 0]";
        return Err(file.toml.error(keys.marks.span(), cause));
    }
    Ok(marks)
}

fn read_late_penalty(file: &EventFile<'_>, keys: &RawGrading) -> Result<Option<f64>, BadInput> {
    let Some(penalty) = value(&keys.late_penalty) else {
        refuse_without_penalty(file, "late_days", &keys.late_days, |days| *days != 0)?;
        refuse_without_penalty(file, "late_until", &keys.late_until, |_| true)?;
        return Ok(None);
    };
    if penalty != 0.0 && !(MIN_PENALTY..=100.0).contains(&penalty) {
        let cause =
            format!("`late_penalty` is a percentage for each day: 0, or from {MIN_PENALTY} to 100");
        return Err(file.error_at(&keys.late_penalty, cause));
    }
    Ok(Some(penalty))
}

fn refuse_without_penalty<T>(
    file: &EventFile<'_>,
    name: &str,
    given: &Given<T>,
    has_effect: fn(&T) -> bool,
) -> Result<(), BadInput> {
    if given.as_ref().is_some_and(|key| has_effect(key.get_ref())) {
        let cause = format!("`{name}` needs a `late_penalty`, without which late work is refused");
        return Err(file.error_at(given, cause));
    }
    Ok(())
}

/// The event's format may seat another number of bots than this tier does.
fn check_maps(
    file: &EventFile<'_>,
    tier: &Spanned<RawTier>,
    seats: usize,
    rules: &Rules,
    maps: &[MapFile],
) -> Result<(), BadInput> {
    for map in maps {
        let opening = Opening {
            map: &map.content,
            rules: &rules.table,
            seed: 0,
            names: &vec![String::new(); seats],
        };
        if let Err(error) = file.game.start(opening) {
            let cause = format!(
                "this tier's matches have {}, which {} does not allow: {error}",
                count(seats, "bot"),
                map.path.display()
            );
            return Err(file.toml.error(tier.span(), cause));
        }
    }
    Ok(())
}
