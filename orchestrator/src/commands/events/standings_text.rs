//! Standings for a terminal.

use mazearena_league::format::{FormatKind, TeamStatus};
use mazearena_league::standings::{Standings, StandingsRow};
use mazearena_text::{Columns, count};

/// A cross table of more teams than this is too wide to read, and is left to `--json`.
const MAX_CROSS_TABLE: usize = 16;

fn label(row: &StandingsRow) -> String {
    let name = if row.name == row.id {
        row.id.clone()
    } else {
        format!("{} ({})", row.name, row.id)
    };
    match row.status {
        TeamStatus::Active => name,
        TeamStatus::Withdrawn => format!("{name}, withdrawn"),
        TeamStatus::Disqualified => format!("{name}, disqualified"),
    }
}

/// The standings with their notes, or with `team`, that team's line and its results against each
/// other team.
pub fn describe(standings: &Standings, team: Option<&str>) -> String {
    let mut text = format!("{}\n\n{}", heading(standings), table(standings, team));
    if standings.standings.iter().any(|row| row.tied_with_next) {
        text += "\n≈ means statistically tied with the next team: the 95% interval of their difference holds zero.\n";
    }
    if let Some(bias) = standings.seat_bias {
        let share = 100.0 * bias.first_seat;
        let low = 100.0 * bias.low;
        let high = 100.0 * bias.high;
        text += &format!(
            "Seat bias: the first seat took {share:.1}% of the points (95% interval {low:.1}% to {high:.1}%).\n"
        );
    }
    if !standings.bracket.is_empty() {
        text += &format!("\n{}", bracket(standings, team));
    }
    let is_bracket_enough = matches!(
        standings.format,
        FormatKind::Knockout | FormatKind::DoubleKnockout
    );
    if (2..=MAX_CROSS_TABLE).contains(&standings.standings.len()) && !is_bracket_enough {
        text += &format!("\n{}", cross_table(standings, team));
    }
    text
}

fn heading(standings: &Standings) -> String {
    let mut heading = format!("{}: {}", standings.name, count(standings.matches, "match"));
    if standings.cycles > 1 {
        heading += &format!(" in {}", count(standings.cycles, "cycle"));
    }
    if standings.cycles == 0 {
        heading += ", not started";
    } else if !standings.finished {
        heading += ", still being played";
    } else if standings.practice {
        heading += ", practice only";
    }
    heading
}

fn is_wanted(row: &StandingsRow, team: Option<&str>) -> bool {
    team.is_none_or(|team| row.id == team)
}

fn table(standings: &Standings, team: Option<&str>) -> Columns {
    let has_credits = standings.standings.iter().any(|row| row.credited > 0);
    let mut headings = vec![">Rank", "Team", ">Played"];
    match standings.format {
        FormatKind::TimeTrial => headings.extend([">Score", ">Actions", ">Fewest", ">Thinking ms"]),
        _ if has_credits => headings.extend([">Won", ">Drawn", ">Lost", ">Credited", ">Points"]),
        _ => headings.extend([">Won", ">Drawn", ">Lost", ">Points"]),
    }
    headings.extend([">Rating", ">95% interval", ""]);
    let mut table = Columns::new(headings);
    for row in standings
        .standings
        .iter()
        .filter(|row| is_wanted(row, team))
    {
        table.row(cells(row, has_credits));
    }
    table
}

fn cells(row: &StandingsRow, has_credits: bool) -> Vec<String> {
    let mut cells = vec![row.rank.to_string(), label(row), row.played.to_string()];
    if let Some(solo) = row.trial {
        cells.extend([
            row.score.to_string(),
            solo.actions.to_string(),
            solo.fewest_actions.to_string(),
            format!("{:.1}", solo.time_ms),
        ]);
    } else {
        cells.extend([
            row.wins.to_string(),
            row.draws.to_string(),
            row.losses.to_string(),
        ]);
        if has_credits {
            cells.push(row.credited.to_string());
        }
        cells.push(row.points.to_string());
    }
    cells.push(format!("{:.0}", row.rating));
    cells.push(format!("{:.0} to {:.0}", row.rating_low, row.rating_high));
    if row.tied_with_next {
        cells.push("≈".into());
    }
    cells
}

fn bracket(standings: &Standings, team: Option<&str>) -> Columns {
    let mut table = Columns::new([">Round", "Stage", ">", ">", "", "Winner"]);
    for series in &standings.bracket {
        if team.is_some() && !series.teams.iter().any(|own| own.as_deref() == team) {
            continue;
        }
        let [first, second] = series
            .teams
            .clone()
            .map(|team| team.unwrap_or_else(|| "?".into()));
        let points = format!("{}–{}", series.points[0], series.points[1]);
        let winner = series.winner.clone().unwrap_or_default();
        let how = match series.decided_by {
            Some("walkover") => ", by walkover",
            Some("score") => ", on score",
            Some("seed") => ", on seed",
            _ => "",
        };
        table.row([
            series.round.to_string(),
            series.stage.clone(),
            first,
            points,
            second,
            winner + how,
        ]);
    }
    table
}

fn cross_table(standings: &Standings, team: Option<&str>) -> Columns {
    let mut headings = vec![">".to_owned(), "Won-drawn-lost".to_owned()];
    headings.extend((1..=standings.standings.len()).map(|number| format!(">{number}")));
    let mut table = Columns::new(headings);
    for (index, row) in standings.standings.iter().enumerate() {
        if !is_wanted(row, team) {
            continue;
        }
        let mut cells = vec![(index + 1).to_string(), row.id.clone()];
        for results in &standings.cross_table[index] {
            cells.push(match results {
                Some([won, drawn, lost]) => format!("{won}-{drawn}-{lost}"),
                None => "·".into(),
            });
        }
        table.row(cells);
    }
    table
}
