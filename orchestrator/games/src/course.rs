//! The course's file protocol: the metadata that a file bot reads, and the lines that it writes.

use serde::{Deserialize, Serialize};

/// Which keys the metadata has.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum ViewKind {
    /// `width, height, obstacles, bot, bots, coin, screen, step`
    #[default]
    Full,
    /// `width, height, obstacles, bot, coin`
    Solo,
    /// `width, height, obstacles, bots, coin, screen`
    Battle,
}

/// How one reader wants the metadata laid out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Perspective {
    /// Which keys to write.
    pub kind: ViewKind,
    /// The reader's seat.
    pub seat: usize,
    /// The entries of `bots`: a name, and a seat or `None` for a placeholder.
    pub entries: Vec<(String, Option<usize>)>,
    /// The value of `screen`.
    pub screen: bool,
}

impl Perspective {
    /// The view for a bot in `seat`: itself at `slot` under `own_name`, with at least one rival,
    /// real or not. The rivals take the names in `rivals`, as far as those go.
    pub fn of_bot(
        kind: ViewKind,
        names: &[String],
        seat: usize,
        own_name: &str,
        rivals: &[String],
        slot: usize,
    ) -> Self {
        let rival_seats: Vec<usize> = (0..names.len()).filter(|&other| other != seat).collect();
        let rival_count = rival_seats.len().max(rivals.len()).max(slot).max(1);
        let mut entries: Vec<(String, Option<usize>)> = Vec::new();
        for index in 0..rival_count {
            let rival_seat = rival_seats.get(index).copied();
            let mut name = match (rivals.get(index), rival_seat) {
                (Some(given), _) => given.clone(),
                (None, Some(rival_seat)) => names[rival_seat].clone(),
                (None, None) => "nobody".to_owned(),
            };
            while name == own_name || entries.iter().any(|(taken, _)| *taken == name) {
                name.push('_');
            }
            entries.push((name, rival_seat));
        }
        entries.insert(slot, (own_name.to_owned(), Some(seat)));
        Perspective {
            kind,
            seat,
            entries,
            screen: true,
        }
    }
}

/// A play that can be published as the course's metadata.
pub trait CourseView {
    /// Appends the metadata for the step numbered `step`.
    fn metadata(&self, perspective: &Perspective, step: u64, out: &mut Vec<u8>);
}

/// The little that is read from metadata that a bot has rewritten.
#[derive(Debug, Default, Deserialize)]
pub struct RewrittenMetadata {
    #[serde(default)]
    bots: Vec<EchoedBot>,
    /// The step of the view that the bot started from, if that view has one.
    pub step: Option<u64>,
}

#[derive(Debug, Deserialize)]
struct EchoedBot {
    #[serde(default)]
    status: serde_json::Value,
}

impl RewrittenMetadata {
    /// Whether the bot set a status to `stop`. The referee never publishes one, so any of them
    /// counts.
    pub fn says_stop(&self) -> bool {
        self.bots.iter().any(|bot| {
            bot.status
                .as_str()
                .is_some_and(|status| status.eq_ignore_ascii_case("stop"))
        })
    }
}

/// Splits a line such as `left 123.12` into the action and the bot's claim of its thinking time in
/// milliseconds.
pub fn split_claim(line: &str) -> (&str, Option<f64>) {
    let line = line.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\u{feff}');
    let Some((action, rest)) = line.split_once(char::is_whitespace) else {
        return (line, None);
    };
    match read_milliseconds(rest) {
        Some(claim) if claim.is_finite() => (action, Some(claim)),
        Some(_) => (action, None),
        None => (line, None),
    }
}

/// Reads a number that may have a decimal comma, and `ms` after it.
fn read_milliseconds(text: &str) -> Option<f64> {
    let number = text.trim().trim_end_matches("ms").trim_end();
    number.replace(',', ".").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_are_split_off() {
        assert_eq!(
            split_claim("\u{feff} LEFT 123.12 \r"),
            ("LEFT", Some(123.12))
        );
        assert_eq!(split_claim("up\t1e-05"), ("up", Some(1e-5)));
        assert_eq!(split_claim("up nan"), ("up", None));
        assert_eq!(split_claim("go left"), ("go left", None));
    }

    #[test]
    fn two_teams_may_use_one_name() {
        let view = Perspective::of_bot(
            ViewKind::Battle,
            &["top".into(), "top".into()],
            1,
            "top",
            &[],
            0,
        );
        assert_eq!(
            view.entries,
            [("top".into(), Some(1)), ("top_".into(), Some(0))]
        );
    }

    #[test]
    fn a_slot_beyond_the_rivals_is_reached_with_placeholders() {
        let view = Perspective::of_bot(
            ViewKind::Battle,
            &["a".into(), "b".into()],
            0,
            "top",
            &["tadao".into()],
            2,
        );
        assert_eq!(
            view.entries,
            [
                ("tadao".into(), Some(1)),
                ("nobody".into(), None),
                ("top".into(), Some(0))
            ]
        );
    }
}
