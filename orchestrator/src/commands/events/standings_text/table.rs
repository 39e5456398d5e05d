//! The table of standings, with the columns that its format needs.

use mazearena_league::format::{Measure, TeamStatus};
use mazearena_league::standings::{Standings, StandingsRow};
use mazearena_text::Columns;

pub(super) fn label(id: &str, name: &str, status: TeamStatus) -> String {
    let name = if name == id {
        id.to_owned()
    } else {
        format!("{name} ({id})")
    };
    match status {
        TeamStatus::Active => name,
        TeamStatus::Withdrawn => format!("{name}, withdrawn"),
        TeamStatus::Disqualified => format!("{name}, disqualified"),
    }
}

pub(super) fn is_wanted(row: &StandingsRow, team: Option<&str>) -> bool {
    team.is_none_or(|team| row.id == team)
}

/// A column of the table: its heading, and a row's cell.
type Column = (&'static str, fn(&StandingsRow) -> String);

pub(super) fn table(standings: &Standings, team: Option<&str>) -> Columns {
    let columns = columns(standings);
    let mut table = Columns::new(columns.iter().map(|(heading, _)| heading));
    for row in &standings.standings {
        if is_wanted(row, team) {
            table.row(columns.iter().map(|(_, cell)| cell(row)));
        }
    }
    table
}

fn columns(standings: &Standings) -> Vec<Column> {
    let mut columns: Vec<Column> = vec![
        (">Rank", |row| row.rank.to_string()),
        ("Team", |row| label(&row.id, &row.name, row.status)),
        (">Played", |row| row.played.to_string()),
    ];
    if standings.format.is_solo() {
        columns.extend(SOLO_COLUMNS);
    } else {
        columns.extend(result_columns(&standings.standings));
    }
    let criteria = standings.ranked_by.iter();
    columns.extend(criteria.filter_map(|criterion| column_of(criterion.field)));
    columns.extend(RATING_COLUMNS);
    columns
}

const SOLO_COLUMNS: [Column; 4] = [
    (">Score", |row| row.score.to_string()),
    (">Actions", |row| {
        row.trial.unwrap_or_default().actions.to_string()
    }),
    (">Fewest", |row| {
        row.trial.unwrap_or_default().fewest_actions.to_string()
    }),
    (">Thinking ms", |row| {
        format!("{:.3}", row.trial.unwrap_or_default().time_ms)
    }),
];

/// Halves are rounded up, as they are on the site.
const RATING_COLUMNS: [Column; 3] = [
    (">Rating", |row| row.rating.round().to_string()),
    (">95% interval", |row| {
        format!("{} to {}", row.rating_low.round(), row.rating_high.round())
    }),
    ("", |row| if row.tied_with_next { "≈" } else { "" }.into()),
];

fn result_columns(rows: &[StandingsRow]) -> Vec<Column> {
    let mut columns: Vec<Column> = vec![
        (">Won", |row| row.wins.to_string()),
        (">Drawn", |row| row.draws.to_string()),
        (">Lost", |row| row.losses.to_string()),
    ];
    if rows.iter().any(|row| row.figures.byes > 0) {
        columns.push((">Bye wins", |row| row.figures.byes.to_string()));
    }
    if rows.iter().any(|row| row.figures.walkovers > 0) {
        columns.push((">Walkovers", |row| row.figures.walkovers.to_string()));
    }
    columns.push((">Points", |row| row.points.to_string()));
    columns
}

/// The column for a measure that only some tables go by. The common tie-breaks have none, and are
/// given in words where they decide.
fn column_of(measure: Measure) -> Option<Column> {
    let column: Column = match measure {
        Measure::Reached => ("Reached", |row| row.reached.clone().unwrap_or_default()),
        Measure::PointsPerMatch => (">Points a match", |row| {
            format!("{:.3}", row.figures.points_per_match.unwrap_or_default())
        }),
        Measure::OpponentsPoints => (">Opponents' points", |row| {
            row.figures.opponents_points.unwrap_or_default().to_string()
        }),
        Measure::TieBreak => (">Tie-break", |row| {
            row.figures.tie_break.unwrap_or_default().to_string()
        }),
        _ => return None,
    };
    Some(column)
}
