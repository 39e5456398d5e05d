//! The parts of an event file that name moments: `[schedule]` and `[uploads]`.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use mazearena_text::{BadInput, Toml, printable};

use super::Uploads;
use super::keys::{Given, RawSchedule, RawUploads, span};
use crate::schedule::Schedule;

fn zone(file: &Toml<'_>, name: &Given<String>) -> Result<Option<TimeZone>, BadInput> {
    let Some(name) = name else { return Ok(None) };
    TimeZone::get(name.get_ref()).map(Some).map_err(|_| {
        let known: Vec<String> = jiff::tz::db()
            .available()
            .map(|zone| zone.to_string())
            .collect();
        let likeness = |zone: &&String| {
            strsim::jaro_winkler(&zone.to_lowercase(), &name.get_ref().to_lowercase())
        };
        let nearest = known
            .iter()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
            .map_or("Europe/Berlin", String::as_str);
        let given = printable(name.get_ref(), 60);
        file.error(
            name.span(),
            format!("unknown time zone `{given}`; use a name such as `{nearest}`"),
        )
    })
}

/// A date alone means its first moment, or for an end, the whole of that day.
fn moment(
    file: &Toml<'_>,
    given: &Given<toml::Value>,
    zone: &TimeZone,
    is_end: bool,
) -> Result<Option<Timestamp>, BadInput> {
    let Some(given) = given else { return Ok(None) };
    let text = given
        .get_ref()
        .as_str()
        .map_or_else(|| given.get_ref().to_string(), str::to_owned);
    let days = SignedDuration::from_hours(if is_end && text.trim().len() <= 10 {
        24
    } else {
        0
    });
    let local = || {
        zone.to_timestamp(
            text.trim()
                .parse::<DateTime>()
                .ok()?
                .checked_add(days)
                .ok()?,
        )
        .ok()
    };
    let moment = text
        .parse()
        .ok()
        .or_else(local)
        .filter(|moment: &Timestamp| (0..1 << 37).contains(&moment.as_second()));
    moment.map(Some).ok_or_else(|| {
        file.error(
            given.span(),
            "expected a date such as 2027-03-01, with a time if you like",
        )
    })
}

pub(super) fn schedule(file: &Toml<'_>, raw: &RawSchedule) -> Result<Schedule, BadInput> {
    let zone = zone(file, &raw.timezone)?.unwrap_or(TimeZone::UTC);
    let read = |given, is_end| moment(file, given, &zone, is_end);
    let start = read(&raw.start, false)?;
    let end = read(&raw.end, true)?;
    let counts_from = read(&raw.counts_from, false)?;
    if start.zip(end).is_some_and(|(start, end)| start >= end) {
        return Err(file.error(span(&raw.end), "`end` is before `start`"));
    }
    let mut schedule = Schedule::new(raw.cron.get_ref(), zone)
        .map_err(|cause| file.error(raw.cron.span(), cause))?;
    schedule.start = start;
    schedule.end = end;
    schedule.counts_from = counts_from;
    Ok(schedule)
}

pub(super) fn uploads(
    file: &Toml<'_>,
    raw: &RawUploads,
    schedule: Option<&Schedule>,
) -> Result<Uploads, BadInput> {
    let zone = zone(file, &raw.timezone)?
        .or(schedule.map(|schedule| schedule.zone.clone()))
        .unwrap_or(TimeZone::UTC);
    Ok(Uploads {
        deadline: moment(file, &raw.deadline, &zone, true)?,
    })
}
