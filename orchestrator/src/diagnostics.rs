//! Where `tracing` events go.

use std::{fmt, io};

use mazearena_replay::terminal::Stderr;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// `warning: …`, as a command-line tool says it.
struct PlainFormat;

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static>
    FormatEvent<S, N> for PlainFormat
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut out: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        out.write_str(match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            _ => "",
        })?;
        context.format_fields(out.by_ref(), event)?;
        writeln!(out)
    }
}

/// Libraries' own events are left out: they repeat ours, and could hold a credential.
fn own(level: Level) -> Targets {
    Targets::new().with_target("mazearena", level)
}

/// Sends events to stderr as plain lines.
pub fn start_plain(level: Level) {
    tracing_subscriber::fmt()
        .with_writer(|| Stderr)
        .event_format(PlainFormat)
        .finish()
        .with(own(level))
        .init();
}

/// How the daemon writes its log.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// Sends events to stderr with their times and fields.
pub fn start_daemon(format: LogFormat) {
    let builder = tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false);
    match format {
        LogFormat::Text => builder.finish().with(own(Level::INFO)).init(),
        LogFormat::Json => builder
            .json()
            .flatten_event(true)
            .finish()
            .with(own(Level::INFO))
            .init(),
    }
}
