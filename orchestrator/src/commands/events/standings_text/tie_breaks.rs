//! The tie-breaks that have decided a table, in words.

use mazearena_games::json::tree;
use mazearena_league::format::Measure;
use mazearena_league::standings::{Criterion, RankingFigures};
use serde::Serialize;

/// A row of any table, as far as it takes to say why it is above the next.
pub(super) struct Neighbour<'a> {
    name: &'a str,
    ahead_on: Option<Measure>,
    fields: serde_json::Value,
}

impl<'a> Neighbour<'a> {
    pub fn of(row: &impl Serialize, name: &'a str, figures: &RankingFigures) -> Neighbour<'a> {
        Neighbour {
            name,
            ahead_on: figures.ahead_on,
            fields: tree(row),
        }
    }

    fn figure(&self, measure: Measure) -> f64 {
        let field = tree(measure);
        let figure = &self.fields[field.as_str().unwrap_or_default()];
        figure.as_f64().unwrap_or_default()
    }
}

/// A line for each two neighbours that were parted by a figure which the table does not show.
pub(super) fn tie_breaks(rows: &[Neighbour<'_>], criteria: &[Criterion]) -> String {
    let mut text = String::new();
    for (above, below) in rows.iter().zip(rows.iter().skip(1)) {
        let decider = criteria
            .iter()
            .find(|own| Some(own.field) == above.ahead_on);
        if let Some(Criterion { field, name }) = decider
            && matches!(
                field,
                Measure::HeadToHead | Measure::ScoreDifference | Measure::Forfeits | Measure::Seed
            )
        {
            text += &format!(
                "{} is above {} on {name}, {} to {}.\n",
                above.name,
                below.name,
                above.figure(*field),
                below.figure(*field)
            );
        }
    }
    text
}
