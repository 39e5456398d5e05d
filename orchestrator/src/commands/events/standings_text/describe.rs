//! The standings with their groups, their bracket and their cross table.

use mazearena_league::format::FormatKind;
use mazearena_league::standings::{GroupTable, Standings};
use mazearena_text::{Columns, count};

use super::knockout_tables::knockout_tables;
use super::table::{is_wanted, label, table};
use super::tie_breaks::{Neighbour, tie_breaks};

/// A cross table of more teams than this is too wide to read, and is left to `--json`.
const MAX_CROSS_TABLE: usize = 16;

/// The standings with their notes, or with `team`, that team's line and its results against each
/// other team.
pub fn describe(standings: &Standings, team: Option<&str>) -> String {
    let mut text = format!("{}\n\n{}", heading(standings), table(standings, team));
    text += &format!("\n{}\n", standings.ranking_rule);
    if standings.seats > 2 {
        let others = standings.seats - 1;
        text += &format!(
            "A match is a win, a draw or a loss against each of the {others} other seats.\n"
        );
    }
    if team.is_none() {
        let rows = standings.standings.iter();
        let neighbours: Vec<_> = rows
            .map(|row| Neighbour::of(row, &row.name, &row.figures))
            .collect();
        text += &tie_breaks(&neighbours, &standings.ranked_by);
    }
    if standings.standings.iter().any(|row| row.tied_with_next) {
        text += "≈ means statistically tied with the next team: the 95% interval of their difference holds zero.\n";
    }
    if let Some(bias) = standings.seat_bias {
        let share = 100.0 * bias.first_seat;
        let low = 100.0 * bias.low;
        let high = 100.0 * bias.high;
        let points = if standings.seats > 2 {
            "the points between it and each other seat"
        } else {
            "the points"
        };
        text += &format!(
            "Seat bias: the first seat took {share:.1}% of {points} (95% interval {low:.1}% to {high:.1}%).\n"
        );
    }
    for group in &standings.groups {
        if group
            .standings
            .iter()
            .any(|row| team.is_none_or(|team| row.id == team))
        {
            text += &format!("\n{}", describe_group(group));
        }
    }
    if !standings.bracket.is_empty() || !standings.table_rounds.is_empty() {
        if standings.latest_cycle > 1 {
            text += &format!("\nThe bracket of cycle {}:", standings.latest_cycle);
        }
        if standings.bracket.is_empty() {
            text += &format!("\n{}", knockout_tables(&standings.table_rounds, team));
        } else {
            text += &format!("\n{}", bracket(standings, team));
        }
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
    } else if standings.latest_cycle > 1 {
        heading += &format!(" in cycle {}", standings.latest_cycle);
    }
    if standings.cycles == 0 {
        heading += ", not started";
    } else if !standings.finished {
        heading += ", still being played";
    } else if standings.practice {
        heading += ", practice only";
    } else if !standings.winners.is_empty() {
        let rows = standings.standings.iter();
        let winners = rows.filter(|row| standings.winners.contains(&row.id));
        let names: Vec<&str> = winners.map(|row| row.name.as_str()).collect();
        heading += &format!(", won by {}", names.join(" and "));
    }
    heading
}

fn describe_group(group: &GroupTable) -> String {
    let name = format!("Group {}", group.name);
    let mut table = Columns::new([
        ">",
        &name,
        ">Won",
        ">Drawn",
        ">Lost",
        ">Walkovers",
        ">Points",
    ]);
    let mut neighbours = Vec::new();
    for row in &group.standings {
        table.row([
            row.rank.to_string(),
            label(&row.id, &row.name, row.status),
            row.wins.to_string(),
            row.draws.to_string(),
            row.losses.to_string(),
            row.figures.walkovers.to_string(),
            row.points.to_string(),
        ]);
        neighbours.push(Neighbour::of(row, &row.name, &row.figures));
    }
    format!("{table}{}", tie_breaks(&neighbours, &group.ranked_by))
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
            Some("walkover") => ", by walkover".into(),
            Some("score") => format!(", on score {}–{}", series.scores[0], series.scores[1]),
            Some("seed") => ", on seed".into(),
            _ => String::new(),
        };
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
