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
    let seats = read_seats(file, kind)?;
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
    let advance = if seats > 2 {
        let given = file.number("advance", &keys.advance, 1..=seats as u32 - 1)?;
        given.or(Some(seats as u32 / 2))
    } else {
        file.number("advance", &keys.advance, 1..=500)?
    };
    let challengers = file.number("challengers", &keys.challengers, 1..=999)?;
    Ok(Format {
        kind,
        pairing_size: seats.max(default.pairing_size),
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
    let is_played_alone = *game.seats.end() == 1;
    let default = if is_played_alone || value(&file.keys.seats) == Some(1) {
        FormatKind::TimeTrial
    } else {
        FormatKind::RoundRobin
    };
    let kind = value(&file.keys.format).unwrap_or(default);
    if is_played_alone && !kind.is_solo() {
        let cause = format!(
            "{} is played alone, so its format must be \"time-trial\"",
            game.name
        );
        return Err(file.error_at(&file.keys.format, cause));
    }
    Ok(kind)
}

fn read_seats(file: &EventFile<'_>, kind: FormatKind) -> Result<usize, BadInput> {
    let keys = &file.keys;
    let game = file.game.description();
    let (fewest, most) = game.seats.clone().into_inner();
    let seats = match value(&keys.seats).map(usize::try_from) {
        Some(Ok(seats)) if game.seats.contains(&seats) => seats,
        Some(_) => {
            let allowed = if fewest == most {
                fewest.to_string()
            } else {
                format!("from {fewest} to {most}")
            };
            let cause = format!("in {}, `seats` must be {allowed}", game.name);
            return Err(file.error_at(&keys.seats, cause));
        }
        None if kind.is_solo() => fewest,
        None => fewest.max(2),
    };
    let cause = match seats {
        1 if kind.is_solo() => return Ok(seats),
        1 => "with `seats = 1`, the format must be \"time-trial\"".into(),
        _ if kind.is_solo() && fewest > 1 => {
            format!(
                "{} can't be played alone, so it has no time-trial",
                game.name
            )
        }
        _ if kind.is_solo() => "a time-trial is played alone, so leave `seats` out".into(),
        2 => return Ok(seats),
        _ if kind.can_have_tables() => return Ok(seats),
        _ => format!(
            "this format is for two teams in a match; with {seats} seats, it must be \
             \"round-robin\", \"swiss\" or \"knockout\""
        ),
    };
    Err(file.error_at(&keys.format, cause))
}

pub(crate) fn are_sound_points([win, draw, loss]: [f64; 3]) -> bool {
    let is_falling = win > loss && (loss..=win).contains(&draw);
    is_falling && win <= MAX_POINTS && loss >= -MAX_POINTS
}
