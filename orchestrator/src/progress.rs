//! Shows how far a long job has got: a bar in a terminal, and elsewhere a line now and then.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressStyle};

use crate::output;

const REPORT_EVERY: Duration = Duration::from_secs(5);

/// A progress bar, which is cleared when it is dropped.
pub struct ProgressBar {
    bar: indicatif::ProgressBar,
    /// What is counted, in the plural.
    things: &'static str,
    first_shown: Option<FirstShown>,
    reported: Instant,
}

#[derive(Clone, Copy)]
struct FirstShown {
    at: Instant,
    done: u64,
}

impl ProgressBar {
    pub fn new(things: &'static str) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{bar:30} {wide_msg}").expect("the template is valid");
        ProgressBar {
            bar: indicatif::ProgressBar::no_length().with_style(style),
            things,
            first_shown: None,
            reported: Instant::now(),
        }
    }

    /// Shows the count, then `more`, then the time left.
    pub fn show(&mut self, done: u64, total: u64, more: &str) {
        let first = *self.first_shown.get_or_insert(FirstShown {
            at: Instant::now(),
            done,
        });
        let done_since = done.saturating_sub(first.done);
        let left = total.saturating_sub(done);
        let mut message = format!("{done} of {total} {}{more}", self.things);
        if done_since > 0 && left > 0 {
            let time_left = first.at.elapsed().mul_f64(left as f64 / done_since as f64);
            message += &format!(", about {} left", HumanDuration(time_left));
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.say(message);
    }

    /// For a job whose end is not known.
    pub fn say(&mut self, message: String) {
        if self.first_shown.is_none() {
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

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
