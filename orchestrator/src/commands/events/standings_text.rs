//! Standings for a terminal.

use mazearena_league::format::{Kind, Standing};
use mazearena_league::standings::{Row, Standings};
use mazearena_text::{Columns, count};

/// A cross table of more teams than this is too wide to read, and is left to `--json`.
const MAX_CROSS_TABLE: usize = 16;

fn label(row: &Row) -> String {
    let name = if row.name == row.id {
        row.id.clone()
    } else {
        format!("{} ({})", row.name, row.id)
    };
    match row.status {
        Standing::Active => name,
        Standing::Withdrawn => format!("{name}, withdrawn"),
        Standing::Disqualified => format!("{name}, disqualified"),
    }
}

/// The standings with their notes, or with `team`, that team's line and its results against each other team.
pub fn describe(standings: &Standings, team: Option<&str>) -> String {
    let cycles = if standings.cycles > 1 {
        format!(" in {}", count(standings.cycles, "cycle"))
    } else {
        String::new()
    };
    let state = match standings {
        Standings { cycles: 0, .. } => ", not started",
        Standings {
            finished: false, ..
        } => ", still being played",
        Standings { practice: true, .. } => ", practice only",
        _ => "",
    };
    let mut text = format!(
        "{}: {}{cycles}{state}\n\n{}",
        standings.name,
        count(standings.matches, "match"),
        table(standings, team)
    );
    if standings.standings.iter().any(|row| row.tied_with_next) {
        text += "\n≈ means statistically tied with the next team: the 95% interval of their difference holds zero.\n";
    }
    if let Some(bias) = standings.seat_bias {
        let [share, low, high] = [bias.first_seat, bias.low, bias.high].map(|share| share * 100.0);
        text += &format!(
            "Seat bias: the first seat took {share:.1}% of the points (95% interval {low:.1}% to {high:.1}%).\n"
        );
    }
    if !standings.bracket.is_empty() {
        text += &format!("\n{}", bracket(standings, team));
    }
    let is_bracket_enough = matches!(standings.format, Kind::Knockout | Kind::DoubleKnockout);
    if (2..=MAX_CROSS_TABLE).contains(&standings.standings.len()) && !is_bracket_enough {
        text += &format!("\n{}", cross_table(standings, team));
    }
    text
}

fn table(standings: &Standings, team: Option<&str>) -> Columns {
    let has_credits = standings.standings.iter().any(|row| row.credited > 0);
    let middle: &[&str] = match standings.format {
        Kind::TimeTrial => &[">Score", ">Actions", ">Fewest", ">Thinking ms"],
        _ if has_credits => &[">Won", ">Drawn", ">Lost", ">Credited", ">Points"],
        _ => &[">Won", ">Drawn", ">Lost", ">Points"],
    };
    let mut table = Columns::new(
        [
            &[">Rank", "Team", ">Played"],
            middle,
            &[">Rating", ">95% interval", ""],
        ]
        .concat(),
    );
    for row in standings
        .standings
        .iter()
        .filter(|row| team.is_none_or(|team| row.id == team))
    {
        let middle = match row.trial {
            Some(trial) => vec![
                row.score.to_string(),
                trial.actions.to_string(),
                trial.fewest_actions.to_string(),
                format!("{:.1}", trial.time_ms),
            ],
            None => {
                let counts = [row.wins, row.draws, row.losses]
                    .into_iter()
                    .chain(has_credits.then_some(row.credited));
                counts
                    .map(|number| number.to_string())
                    .chain([row.points.to_string()])
                    .collect()
            }
        };
        let interval = format!("{:.0} to {:.0}", row.rating_low, row.rating_high);
        let rating = [
            format!("{:.0}", row.rating),
            interval,
            if row.tied_with_next { "≈" } else { "" }.into(),
        ];
        table.row(
            [row.rank.to_string(), label(row), row.played.to_string()]
                .into_iter()
                .chain(middle)
                .chain(rating),
        );
    }
    table
}

fn bracket(standings: &Standings, team: Option<&str>) -> Columns {
    let mut table = Columns::new([">Round", "Stage", ">", ">", "", "Winner"]);
    let shown = standings
        .bracket
        .iter()
        .filter(|series| team.is_none() || series.teams.iter().any(|own| own.as_deref() == team));
    for series in shown {
        let [first, second] = series
            .teams
            .clone()
            .map(|team| team.unwrap_or_else(|| "?".into()));
        let how = match series.decided_by {
            Some("walkover") => ", by walkover".into(),
            Some(tie_break @ ("score" | "seed")) => format!(", on {tie_break}"),
            _ => String::new(),
        };
        let points = format!("{}–{}", series.points[0], series.points[1]);
        let winner = series.winner.clone().unwrap_or_default();
        table.row([
            series.round.to_string(),
            series.stage.clone(),
            first,
            points,
            second,
            winner + &how,
        ]);
    }
    table
}

fn cross_table(standings: &Standings, team: Option<&str>) -> Columns {
    let numbers = (1..=standings.standings.len()).map(|number| format!(">{number}"));
    let mut table = Columns::new(
        [">".to_owned(), "Won-drawn-lost".into()]
            .into_iter()
            .chain(numbers),
    );
    for ((number, row), against) in (1..).zip(&standings.standings).zip(&standings.cross_table) {
        let cells = against.iter().map(|results| {
            results.map_or("·".into(), |[won, drawn, lost]| {
                format!("{won}-{drawn}-{lost}")
            })
        });
        if team.is_none_or(|team| row.id == team) {
            table.row(
                [number.to_string(), row.id.clone()]
                    .into_iter()
                    .chain(cells),
            );
        }
    }
    table
}
