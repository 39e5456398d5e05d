//! Checks the parts of an event file that name moments: `[schedule]`, `[uploads]` and `late_until`.

use std::ops::Range;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use mazearena_text::{BadInput, printable};

use super::file::EventFile;
use super::hand_in_terms::HandInTerms;
use super::keys::Given;
use super::rubric::Rubric;
use crate::schedule::Schedule;

/// The Unix seconds that a moment may have: from 1970 to beyond the year 6000.
const SECONDS: Range<i64> = 0..1 << 37;

/// Which moment a date without a time stands for.
#[derive(Clone, Copy, PartialEq)]
enum DateMeans {
    StartOfDay,
    EndOfDay,
}

pub(super) fn read_schedule(file: &EventFile<'_>) -> Result<Option<Schedule>, BadInput> {
    let Some(keys) = &file.keys.schedule else {
        return Ok(None);
    };
    let zone = read_zone(file, &keys.timezone)?.unwrap_or(TimeZone::UTC);
    let start = read_moment(file, &keys.start, &zone, DateMeans::StartOfDay)?;
    let end = read_moment(file, &keys.end, &zone, DateMeans::EndOfDay)?;
    let counts_from = read_moment(file, &keys.counts_from, &zone, DateMeans::StartOfDay)?;
    if let (Some(start), Some(end)) = (start, end)
        && start >= end
    {
        return Err(file.error_at(&keys.end, "`end` is before `start`"));
    }
    let mut schedule = Schedule::new(keys.cron.get_ref(), zone)
        .map_err(|cause| file.toml.error(keys.cron.span(), cause))?;
    schedule.start = start;
    schedule.end = end;
    schedule.counts_from = counts_from;
    Ok(Some(schedule))
}

pub(super) fn read_hand_in(
    file: &EventFile<'_>,
    schedule: Option<&Schedule>,
    rubric: Option<&Rubric>,
) -> Result<HandInTerms, BadInput> {
    let mut zone = schedule.map_or(TimeZone::UTC, |schedule| schedule.zone.clone());
    let mut deadline = None;
    if let Some(table) = &file.keys.uploads {
        let keys = table.get_ref();
        zone = read_zone(file, &keys.timezone)?.unwrap_or(zone);
        deadline = read_moment(file, &keys.deadline, &zone, DateMeans::EndOfDay)?;
    }
    let mut late_until = None;
    if let Some(table) = &file.keys.grading {
        let given = &table.get_ref().late_until;
        late_until = read_moment(file, given, &zone, DateMeans::EndOfDay)?;
    }
    Ok(HandInTerms {
        takes_uploads: file.keys.uploads.is_some(),
        deadline,
        timezone: zone.iana_name().map(String::from),
        takes_late_work: rubric.is_some_and(|rubric| rubric.late_penalty.is_some()),
        late_window_days: rubric.map_or(0, Rubric::days_worth_handing_in),
        late_until,
    })
}

fn read_zone(file: &EventFile<'_>, given: &Given<String>) -> Result<Option<TimeZone>, BadInput> {
    let Some(name) = given else {
        return Ok(None);
    };
    let name = name.get_ref();
    let Ok(zone) = TimeZone::get(name) else {
        let shown = printable(name, 60);
        let cause = if jiff::tz::db().available().next().is_none() {
            format!("this host knows no time zones, so not `{shown}`; install the package `tzdata`")
        } else {
            let nearest = nearest_zone_name(name);
            format!("unknown time zone `{shown}`; use a name such as `{nearest}`")
        };
        return Err(file.error_at(given, cause));
    };
    Ok(Some(zone))
}

fn nearest_zone_name(name: &str) -> String {
    let name = name.to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&known.to_lowercase(), &name);
    jiff::tz::db()
        .available()
        .map(|zone| zone.to_string())
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .unwrap_or_default()
}

fn read_moment(
    file: &EventFile<'_>,
    given: &Given<toml::Value>,
    zone: &TimeZone,
    date_means: DateMeans,
) -> Result<Option<Timestamp>, BadInput> {
    let Some(value) = given else {
        return Ok(None);
    };
    // TOML has dates of its own, and people write them in quotes too.
    let text = match value.get_ref() {
        toml::Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    match parse_moment(&text, zone, date_means) {
        Some(moment) if SECONDS.contains(&moment.as_second()) => Ok(Some(moment)),
        _ => {
            let cause = "expected a date such as 2027-03-01, with a time if you like";
            Err(file.error_at(given, cause))
        }
    }
}

/// Reads a deadline. A date alone includes the whole of that day.
pub fn parse_deadline(text: &str, zone: &TimeZone) -> Option<Timestamp> {
    let moment = parse_moment(text, zone, DateMeans::EndOfDay)?;
    SECONDS.contains(&moment.as_second()).then_some(moment)
}

/// `zone` is for a text that gives no offset of its own.
fn parse_moment(text: &str, zone: &TimeZone, date_means: DateMeans) -> Option<Timestamp> {
    if let Ok(moment) = text.parse() {
        return Some(moment);
    }
    let text = text.trim();
    let mut local: DateTime = text.parse().ok()?;
    let is_date_alone = text.len() <= "2027-03-01".len();
    if is_date_alone && date_means == DateMeans::EndOfDay {
        local = local.checked_add(SignedDuration::from_hours(24)).ok()?;
    }
    zone.to_timestamp(local).ok()
}
