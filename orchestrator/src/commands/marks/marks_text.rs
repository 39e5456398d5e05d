//! Marks, for a terminal.

use mazearena_classroom::grading::{MarkSheet, TeamMarks, TeamState};
use mazearena_text::{Columns, printable};

/// Each team's marks with their reasons, and then a table of them all.
pub fn describe(sheet: &MarkSheet) -> String {
    let mut text = String::new();
    for team in &sheet.teams {
        text += &explain(team, sheet.out_of);
        text += "\n";
    }
    text + &table(sheet)
}

/// One team's marks, with the reason for each.
pub fn explain(team: &TeamMarks, out_of: f64) -> String {
    let mut lines = vec![format!("{}: {} of {out_of}", label(team), team.marks)];
    for (number, tier) in (1..).zip(&team.tiers) {
        lines.push(format!(
            "  Tier {number}, {} of {}. {}",
            tier.marks, tier.out_of, tier.reason
        ));
    }
    if let Some(rank) = &team.rank {
        lines.push(format!(
            "  Rank, {} of {}. {}",
            rank.marks, rank.out_of, rank.reason
        ));
    }
    lines.extend(team.notes.iter().map(|note| format!("  {note}")));
    // A bundle's words may be anybody's.
    lines
        .iter()
        .map(|line| printable(line, usize::MAX) + "\n")
        .collect()
}

fn label(team: &TeamMarks) -> String {
    if team.name == team.id {
        team.id.clone()
    } else {
        format!("{} ({})", team.name, team.id)
    }
}

fn table(sheet: &MarkSheet) -> String {
    let Some(first) = sheet.teams.first() else {
        return String::new();
    };
    let mut headings = vec!["Team".to_owned(), format!(">Of {}", sheet.out_of)];
    headings.extend((1..=first.tiers.len()).map(|number| format!(">Tier {number}")));
    headings.extend(first.rank.as_ref().map(|_| ">Rank".into()));
    headings.push("Notes".into());
    let mut table = Columns::new(headings);
    for team in &sheet.teams {
        let mut cells = vec![label(team), team.marks.to_string()];
        cells.extend(team.tiers.iter().map(|tier| tier.marks.to_string()));
        cells.extend(team.rank.as_ref().map(|rank| rank.marks.to_string()));
        cells.push(remarks(team).join(", "));
        table.row(cells);
    }
    table.to_string()
}

fn remarks(team: &TeamMarks) -> Vec<String> {
    let mut remarks = Vec::new();
    match team.status {
        TeamState::Graded => {}
        TeamState::Missing => remarks.push("nothing handed in".into()),
        TeamState::Disqualified => remarks.push("disqualified".into()),
    }
    let unsettled = (1..).zip(&team.tiers).filter(|(_, tier)| !tier.settled);
    remarks.extend(unsettled.map(|(number, _)| format!("tier {number} unsettled")));
    if team.late_without_time {
        remarks.push("late by an unknown time".into());
    } else if team.late_days > 0 {
        remarks.push(format!("late {:+}", 0.0 - team.penalty));
    }
    if team.adjustment != 0.0 {
        remarks.push(format!("adjusted {:+}", team.adjustment));
    }
    remarks
}
