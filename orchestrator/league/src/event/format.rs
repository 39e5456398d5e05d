//! Checks the keys of an event file that set its format.

use mazearena_text::BadInput;

use super::file::EventFile;
use super::keys::value;
use crate::format::{Format, FormatKind};

/// The most points that a match can give or take.
const MAX_POINTS: f64 = 1000.0;

pub(super) fn read(file: &EventFile<'_>) -> Result<Format, BadInput> {
    let keys = &file.keys;
    let kind = read_kind(file)?;
    let default = Format::of(kind);
    let points = value(&keys.points).unwrap_or(default.points);
    if !are_sound_points(points) {
        let cause = "`points` is for a win, a draw and a loss, in falling order, such as [3, 1, 0]";
        return Err(file.error_at(&keys.points, cause));
    }
    let pairs = file.number("pairs", &keys.pairs, 1..=100_000)?;
    let rounds = file.number("rounds", &keys.rounds, 1..=1000)?;
    let extra_pairs = file.number("extra_pairs", &keys.extra_pairs, 0..=1000)?;
    let groups = file.number("groups", &keys.groups, 1..=500)?;
    let advance = file.number("advance", &keys.advance, 1..=500)?;
    let challengers = file.number("challengers", &keys.challengers, 1..=999)?;
    Ok(Format {
        kind,
        pairs: pairs.unwrap_or(default.pairs),
        rounds,
        extra_pairs: extra_pairs.unwrap_or(default.extra_pairs),
        third_place: keys.third_place,
        groups,
        advance: advance.unwrap_or(default.advance),
        challengers: challengers.unwrap_or(default.challengers),
        points,
    })
}

fn read_kind(file: &EventFile<'_>) -> Result<FormatKind, BadInput> {
    let game = file.game.description();
    let default = if game.seats.contains(&2) {
        FormatKind::RoundRobin
    } else {
        FormatKind::TimeTrial
    };
    let kind = value(&file.keys.format).unwrap_or(default);
    if !game.seats.contains(&kind.seats()) {
        let cause = format!(
            "{} is played alone, so its format must be \"time-trial\"",
            game.name
        );
        return Err(file.error_at(&file.keys.format, cause));
    }
    Ok(kind)
}

pub(crate) fn are_sound_points([win, draw, loss]: [f64; 3]) -> bool {
    let is_falling = win > loss && (loss..=win).contains(&draw);
    is_falling && win <= MAX_POINTS && loss >= -MAX_POINTS
}
