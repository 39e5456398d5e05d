//! When and how an event takes its teams' bots.

use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// What an event file says of handing in. It is stored with the event as JSON, so that commands
/// that are given only the data folder know it too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandInTerms {
    pub takes_uploads: bool,
    pub deadline: Option<Timestamp>,
    /// The zone in which the event's dates are read, by its name or its offset. `None` is UTC.
    pub timezone: Option<String>,
    /// Whether the rubric has a `late_penalty`.
    pub takes_late_work: bool,
    /// For how many days after a team's deadline its late uploads are kept.
    pub late_window_days: u32,
    /// When late uploads end, if that is sooner.
    pub late_until: Option<Timestamp>,
}

impl HandInTerms {
    pub(crate) fn zone(&self) -> TimeZone {
        let name = self.timezone.as_deref().unwrap_or("UTC");
        let parsed = DateTimeParser::new().parse_time_zone(name);
        parsed.unwrap_or(TimeZone::UTC)
    }

    /// A moment as the event's own clocks show it.
    pub fn show(&self, moment: Timestamp) -> String {
        let time = self.zone().to_datetime(moment).strftime("%Y-%m-%d %H:%M");
        format!("{time} {}", self.timezone.as_deref().unwrap_or("UTC"))
    }
}
