//! When a league's cycles fire.
//!
//! A schedule that names its hours follows local time: a time that is skipped fires after the gap,
//! and a time that is repeated fires once. One that fires every hour follows real time, through
//! both.

use std::str::FromStr;

use croner::Cron;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// Counting missed firings stops here.
const MAX_COUNTED: u64 = 100_000;
const ONE_SECOND: SignedDuration = SignedDuration::from_secs(1);
/// No change of the clocks skips more than this.
const LONGEST_GAP: SignedDuration = SignedDuration::from_hours(3);

/// A cron expression in a time zone, between optional moments.
#[derive(Clone, Debug)]
pub struct Schedule {
    cron: Cron,
    is_hourly: bool,
    /// The expression and the zone, as the organiser wrote them.
    pub description: String,
    pub zone: TimeZone,
    /// No firing is before this.
    pub start: Option<Timestamp>,
    /// Every firing is before this.
    pub end: Option<Timestamp>,
    /// Cycles that fire before this are practice.
    pub counts_from: Option<Timestamp>,
}

/// The firings that are due. One cycle is played for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DueFirings {
    pub first: Timestamp,
    pub last: Timestamp,
    /// How many came before the last.
    pub skipped: u64,
}

impl Schedule {
    /// Reads five cron fields, or six with seconds first.
    pub fn new(expression: &str, zone: TimeZone) -> Result<Schedule, String> {
        let hint = "it has five fields, such as \"0 18 * * MON-FRI\", or six with seconds first";
        let cron = Cron::from_str(expression)
            .map_err(|error| format!("`cron` is wrong ({error}); {hint}"))?;
        let long_ago = DateTime::constant(2000, 1, 1, 0, 0, 0, 0);
        if cron.find_next_occurrence(&long_ago, true).is_err() {
            return Err("`cron` never fires".into());
        }
        let fields: Vec<&str> = expression.split_whitespace().collect();
        let zone_name = zone.iana_name().unwrap_or("UTC");
        Ok(Schedule {
            cron,
            is_hourly: fires_every_hour(&fields),
            description: format!("{} in {zone_name}", fields.join(" ")),
            zone,
            start: None,
            end: None,
            counts_from: None,
        })
    }

    /// The first firing after `moment`.
    pub fn next_after(&self, moment: Timestamp) -> Option<Timestamp> {
        let mut after = Timestamp::from_second(moment.as_second()).ok()?;
        if let Some(start) = self.start {
            after = after.max(start - ONE_SECOND);
        }
        let next = if self.is_hourly {
            self.next_in_real_time(after)?
        } else {
            self.next_in_local_time(after)?
        };
        match self.end {
            Some(end) if next >= end => None,
            _ => Some(next),
        }
    }

    /// Searches with one offset at a time, from one change of the clocks to the next.
    fn next_in_real_time(&self, after: Timestamp) -> Option<Timestamp> {
        let mut from = after + ONE_SECOND;
        loop {
            let offset = self.zone.to_offset(from);
            let local = self
                .cron
                .find_next_occurrence(&offset.to_datetime(from), true)
                .ok()?;
            let next = offset.to_timestamp(local).ok()?;
            match self.zone.following(from).next() {
                Some(change) if change.timestamp() <= next => from = change.timestamp(),
                _ => return Some(next),
            }
        }
    }

    fn next_in_local_time(&self, after: Timestamp) -> Option<Timestamp> {
        // Just after a gap, a skipped time is still to come, so start from the clock as it would
        // have read.
        let earlier_offset = self.zone.to_offset(after - LONGEST_GAP);
        let offset = earlier_offset.min(self.zone.to_offset(after));
        let mut local = offset.to_datetime(after);
        loop {
            local = self.cron.find_next_occurrence(&local, false).ok()?;
            let moment = self.zone.to_ambiguous_timestamp(local).compatible().ok()?;
            if moment > after {
                return Some(moment);
            }
        }
    }

    /// The firings after `handled_until`, up to `now`.
    pub fn due(&self, handled_until: Timestamp, now: Timestamp) -> Option<DueFirings> {
        let first = self.next_after(handled_until)?;
        if first > now {
            return None;
        }
        let mut due = DueFirings {
            first,
            last: first,
            skipped: 0,
        };
        while let Some(next) = self.next_after(due.last)
            && next <= now
        {
            due.last = if due.skipped < MAX_COUNTED { next } else { now };
            due.skipped += 1;
        }
        Some(due)
    }

    /// A moment as the organiser's clock shows it.
    pub fn show(&self, moment: Timestamp) -> String {
        jiff::ZonedDateTime::new(moment, self.zone.clone())
            .strftime("%a %Y-%m-%d %H:%M:%S %Z")
            .to_string()
    }
}

fn fires_every_hour(fields: &[&str]) -> bool {
    let has_seconds = fields.len() > 5;
    let hours_field = if has_seconds { 2 } else { 1 };
    match fields.get(hours_field) {
        Some(hours) => ["*", "*/1", "0-23"].contains(hours),
        // A nickname, such as `@hourly`.
        None => fields.iter().any(|field| field.contains("hourly")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn berlin(cron: &str) -> Schedule {
        Schedule::new(cron, TimeZone::get("Europe/Berlin").unwrap()).unwrap()
    }

    fn firings(schedule: &Schedule, after: &str, count: usize) -> Vec<String> {
        let all = std::iter::successors(schedule.next_after(after.parse().unwrap()), |&last| {
            schedule.next_after(last)
        });
        all.take(count)
            .map(|moment| moment.strftime("%d %H:%M").to_string())
            .collect()
    }

    #[test]
    fn a_daily_time_keeps_to_local_time_and_fires_once_across_both_changes() {
        assert_eq!(
            firings(&berlin("0 18 * * MON-FRI"), "2026-03-27T00:00Z", 2),
            ["27 17:00", "30 16:00"]
        );
        assert_eq!(
            firings(&berlin("30 2 * * *"), "2026-03-28T00:00Z", 3),
            ["28 01:30", "29 01:30", "30 00:30"]
        );
        assert_eq!(
            firings(&berlin("30 2 * * *"), "2026-03-29T01:10Z", 1),
            ["29 01:30"]
        );
        assert_eq!(
            firings(&berlin("30 2 * * *"), "2026-10-24T00:00Z", 3),
            ["24 00:30", "25 00:30", "26 01:30"]
        );
        assert_eq!(
            firings(&berlin("30 2 * * *"), "2026-10-25T01:10Z", 1),
            ["26 01:30"]
        );
    }

    #[test]
    fn an_hourly_schedule_keeps_to_real_time() {
        assert_eq!(
            firings(&berlin("30 * * * *"), "2026-10-25T00:00Z", 3),
            ["25 00:30", "25 01:30", "25 02:30"]
        );
        assert_eq!(
            firings(&berlin("0 0 * * * *"), "2026-03-28T23:30Z", 3),
            ["29 00:00", "29 01:00", "29 02:00"]
        );
    }

    #[test]
    fn dates_bound_the_firings_and_downtime_is_counted() {
        let at = |text: &str| text.parse::<Timestamp>().unwrap();
        let schedule = Schedule {
            start: Some(at("2026-01-05T17:00Z")),
            end: Some(at("2026-01-08T17:00Z")),
            ..berlin("0 18 * * *")
        };
        assert_eq!(
            firings(&schedule, "2026-01-01T00:00Z", 9),
            ["05 17:00", "06 17:00", "07 17:00"]
        );
        let due = DueFirings {
            first: at("2026-01-05T17:00Z"),
            last: at("2026-01-07T17:00Z"),
            skipped: 2,
        };
        assert_eq!(
            schedule.due(at("2026-01-01T00:00Z"), at("2026-02-01T00:00Z")),
            Some(due)
        );
        assert_eq!(schedule.due(due.last, at("2026-02-01T00:00Z")), None);
    }

    #[test]
    fn a_schedule_that_cannot_fire_is_refused() {
        assert!(
            Schedule::new("0 18 * *", TimeZone::UTC)
                .unwrap_err()
                .contains("five fields")
        );
        assert!(
            Schedule::new("0 0 30 2 *", TimeZone::UTC)
                .unwrap_err()
                .contains("never fires")
        );
    }
}
