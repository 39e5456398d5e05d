//! Shows how far a long job has got: a bar in a terminal, and elsewhere a line now and then.

use std::io;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::output;

const REPORT_EVERY: Duration = Duration::from_secs(5);

pub struct Meter {
    bar: ProgressBar,
    /// What is counted, in the plural.
    things: &'static str,
    /// When it was first shown, and how many had been done by then.
    start: Option<(Instant, u64)>,
    reported: Instant,
}

impl Meter {
    pub fn new(things: &'static str) -> Result<Meter> {
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("{bar:30} {wide_msg}")?);
        Ok(Meter {
            bar,
            things,
            start: None,
            reported: Instant::now(),
        })
    }

    pub fn show(&mut self, done: u64, total: u64, more: &str) {
        let (began, before) = *self.start.get_or_insert((Instant::now(), done));
        let since = done.saturating_sub(before);
        let left = total.saturating_sub(done);
        let time_left = (since > 0 && left > 0)
            .then(|| HumanDuration(began.elapsed().mul_f64(left as f64 / since as f64)));
        let time_left = time_left
            .map(|time| format!(", about {time} left"))
            .unwrap_or_default();
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.say(format!(
            "{done} of {total} {}{more}{time_left}",
            self.things
        ));
    }

    /// For a job whose end is not known.
    pub fn say(&mut self, message: String) {
        if self.start.is_none() {
            self.bar.set_style(ProgressStyle::default_spinner());
        }
        if io::stderr().is_terminal() {
            self.bar.set_message(message);
        } else if self.reported.elapsed() >= REPORT_EVERY {
            self.reported = Instant::now();
            output::note(message);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
