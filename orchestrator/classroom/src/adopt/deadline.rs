//! The deadline, and the time zone in which a download's times are read.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use mazearena_league::event::parse_deadline;
use mazearena_league::store::AdoptedDeadline;

/// When work was due, if that is known.
#[derive(Clone, Debug)]
pub struct Deadline {
    at: Option<Timestamp>,
    /// For times that name none: the deadline's own, or else this machine's.
    pub zone: TimeZone,
}

impl Deadline {
    pub fn none() -> Deadline {
        Deadline {
            at: None,
            zone: TimeZone::system(),
        }
    }

    /// Reads a date, with or without a time and an offset.
    pub fn parse(text: &str) -> Result<Deadline, &'static str> {
        let pieces = Pieces::parse(text.trim()).ok();
        let named_zone = pieces
            .as_ref()
            .and_then(|pieces| pieces.to_time_zone().ok()?);
        let offset = pieces.and_then(|pieces| pieces.to_numeric_offset());
        let zone = named_zone
            .or(offset.map(TimeZone::fixed))
            .unwrap_or_else(TimeZone::system);
        let at = parse_deadline(text, &zone).ok_or(
            "expected a date such as 2027-04-09, 2027-04-09T18:00 or 2027-04-09T18:00+07:00",
        )?;
        Ok(Deadline { at: Some(at), zone })
    }

    pub fn is_set(&self) -> bool {
        self.at.is_some()
    }

    /// In the form that is recorded for `grade`.
    pub(super) fn to_record(&self) -> Option<AdoptedDeadline> {
        let at = self.at?;
        let minutes = self.zone.to_offset(at).seconds() / 60;
        let sign = if minutes < 0 { '-' } else { '+' };
        let offset = format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60);
        let timezone = self.zone.iana_name().map_or(offset, String::from);
        Some(AdoptedDeadline { at, timezone })
    }

    pub(super) fn is_missed_at(&self, moment: Timestamp) -> bool {
        self.at.is_some_and(|deadline| moment > deadline)
    }
}
