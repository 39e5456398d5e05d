//! The rounds of a knockout with three or more seats.

use mazearena_league::format::{KnockoutTable, TableRound};
use mazearena_text::Columns;

/// A line for each table and for each round's byes, or with `team`, for its own.
pub(super) fn knockout_tables(rounds: &[TableRound<String>], team: Option<&str>) -> Columns {
    let mut lines = Columns::new([">Round", "Stage", ">Table", "Points", "Through"]);
    for round in rounds {
        let mut add_line = |table: String, points: String, through: String| {
            let number = round.round.to_string();
            lines.row([number, round.stage.clone(), table, points, through]);
        };
        let has_bye = |team| round.byes.iter().any(|own| own == team);
        if team.map_or(!round.byes.is_empty(), has_bye) {
            add_line(String::new(), "bye".into(), round.byes.join(", "));
        }
        for table in &round.tables {
            if team.is_none_or(|team| table.teams.iter().any(|own| own.id == team)) {
                add_line(table.pairing.to_string(), points(table), through(table));
            }
        }
    }
    lines
}

fn points(table: &KnockoutTable<String>) -> String {
    if table.teams.is_empty() {
        return "?".into();
    }
    let teams = table.teams.iter();
    let totals: Vec<String> = teams
        .map(|team| format!("{} {}", team.id, team.points))
        .collect();
    totals.join(", ")
}

fn through(table: &KnockoutTable<String>) -> String {
    let teams = table.teams.iter().filter(|team| team.through == Some(true));
    let ids: Vec<&str> = teams.map(|team| team.id.as_str()).collect();
    let how = match table.decided_by {
        Some("walkover") => " (by walkover)",
        Some("score") => " (on score)",
        Some("seed") => " (on seed)",
        _ => "",
    };
    ids.join(", ") + how
}
