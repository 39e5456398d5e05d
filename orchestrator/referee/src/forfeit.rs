//! Why a bot forfeits. This is the one place where that is put into words.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use humantime::format_duration;
use mazearena_sandbox::{Breach, Exit, Limit};
use mazearena_text::{count, printable};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The statuses with which Windows ends a program that has crashed.
const ACCESS_VIOLATION: i32 = 0xC000_0005_u32.cast_signed();
const STACK_OVERFLOW: i32 = 0xC000_00FD_u32.cast_signed();

/// Why the judge put a bot out of a match. It displays as the end of the sentence "it …", except
/// that a failed build begins "its build".
#[derive(Clone, Debug, PartialEq)]
pub enum ForfeitReason {
    /// It can't go on.
    BrokeDown(Breakdown),
    /// It did not show within `start_time` that it had started.
    SlowStart {
        sign: StartSign,
        limit: Duration,
        /// The first thing that it sent instead.
        said: Option<String>,
    },
    /// It missed `max_missed` steps in a row.
    MissedSteps { steps: u64, cause: MissCause },
    /// It sent a second action, under `extra_actions = "forfeit"`.
    ExtraAction { step: u64 },
    /// A one-shot solver ran out of time.
    SlowSolver { limit: Duration },
    /// A one-shot solver's output does not solve its puzzle.
    WrongAnswer(WrongAnswer),
}

/// Something that leaves a bot unable to play on. A transport or a build only reports it.
#[derive(Clone, Debug, PartialEq)]
pub enum Breakdown {
    CouldNotStart(StartFailure),
    BuildFailed(Box<Breakdown>),
    /// Its build was still running after this long.
    RanTooLong(Duration),
    /// Its build did nothing for this long.
    Hung(Duration),
    /// Its build left this, which can't be kept.
    LeftBehind(String),
    /// Its program ended with this status.
    Exited(i32),
    /// Its program was ended by this signal.
    Killed(i32),
    PassedLimit(Breach),
    Flooded(Flood),
    /// A call into a house bot or a trusted library returned this error.
    CallFailed(String),
    /// Its server's name could not be looked up.
    NotFound(String),
    /// Something in its folder is in the way of a file that the referee must write.
    InTheWay {
        file: RefereeFile,
        cause: String,
    },
    /// Its transport can't carry this game.
    UnsuitedTransport(&'static str),
}

/// Why a bot's program never ran.
#[derive(Clone, Debug, PartialEq)]
pub enum StartFailure {
    /// Its command names a file that its folder does not have.
    NotInFolder(String),
    /// Its command names a program that this host does not have.
    NotInstalled(String),
    /// It insists on this port, which its rival or another program has.
    PortTaken(u16),
    /// It could not be read, loaded or executed, for this cause.
    Unusable(String),
}

/// Output past a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flood {
    /// On stdout, between two requests.
    Step {
        bytes: u64,
        lines: usize,
    },
    /// On a one-shot solver's stdout.
    Answer {
        bytes: u64,
    },
    ActionFile {
        bytes: u64,
    },
}

/// What the referee writes in a bot's folder.
#[derive(Clone, Debug, PartialEq)]
pub enum RefereeFile {
    /// The folder of this name, for a file bot's next metadata.
    Drafts(&'static str),
    /// A file bot's metadata or action file.
    Protocol(PathBuf),
    /// A one-shot solver's map.
    Map,
}

/// How a bot shows that it has started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartSign {
    SaysReady,
    OpensPort,
}

/// Why a bot missed the last of its steps.
#[derive(Clone, Debug, PartialEq)]
pub enum MissCause {
    /// It was late, or silent.
    TimeLimit(Duration),
    /// A file bot fell silent after its move of this step was blocked.
    SilentAfterWall {
        step: u64,
    },
    NoAnswer(NoAnswer),
    /// In an outside game, it gave this answer, which was no legal action.
    Illegal(String),
}

/// How it was plain, before its time was up, that a bot would not answer a step.
#[derive(Clone, Debug, PartialEq)]
pub enum NoAnswer {
    /// A file bot's run ended with no action.
    Exited,
    /// A call returned with no line.
    EmptyReturn,
    /// A request to its server failed with this error.
    RequestFailed(String),
}

/// What is wrong with a one-shot solver's output. Moves count from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum WrongAnswer {
    Missing { last_line: String },
    IntoWall { move_number: usize },
    PastTheEnd { move_number: usize },
    StopsShort,
}

/// The kind of a forfeit, as logs and results give it beside the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ForfeitCode {
    CouldNotStart,
    BuildFailed,
    Crashed,
    Exited,
    MemoryLimit,
    ProcessLimit,
    DiskLimit,
    Flooded,
    FileInTheWay,
    SlowStart,
    MissedSteps,
    ExtraAction,
    SlowSolver,
    WrongAnswer,
    /// A code of a later release.
    #[serde(other)]
    Unknown,
}

impl ForfeitReason {
    pub fn code(&self) -> ForfeitCode {
        match self {
            ForfeitReason::BrokeDown(breakdown) => breakdown.code(),
            ForfeitReason::SlowStart { .. } => ForfeitCode::SlowStart,
            ForfeitReason::MissedSteps { .. } => ForfeitCode::MissedSteps,
            ForfeitReason::ExtraAction { .. } => ForfeitCode::ExtraAction,
            ForfeitReason::SlowSolver { .. } => ForfeitCode::SlowSolver,
            ForfeitReason::WrongAnswer(_) => ForfeitCode::WrongAnswer,
        }
    }

    /// The same reason for the public, without any line of the bot's own.
    pub(crate) fn without_quotes(mut self) -> ForfeitReason {
        match &mut self {
            ForfeitReason::SlowStart { said, .. } => *said = None,
            ForfeitReason::MissedSteps {
                cause: MissCause::Illegal(text),
                ..
            }
            | ForfeitReason::WrongAnswer(WrongAnswer::Missing { last_line: text }) => text.clear(),
            _ => {}
        }
        self
    }

    /// Why the bot or its build never ran, if that is the reason.
    pub fn start_failure(&self) -> Option<&StartFailure> {
        match self {
            ForfeitReason::BrokeDown(breakdown) => breakdown.start_failure(),
            _ => None,
        }
    }

    /// The reason as a whole sentence.
    pub fn sentence(&self) -> String {
        let mut sentence = with_subject(&self.to_string());
        sentence[..1].make_ascii_uppercase();
        sentence + "."
    }
}

/// A logged reason with its subject: `it crashed…`, or `its build failed…`. It goes by the words,
/// because a log need not have a code.
pub fn with_subject(reason: &str) -> String {
    if reason.starts_with("its ") {
        reason.to_owned()
    } else {
        format!("it {reason}")
    }
}

impl Breakdown {
    fn code(&self) -> ForfeitCode {
        match self {
            Breakdown::CouldNotStart(_)
            | Breakdown::NotFound(_)
            | Breakdown::UnsuitedTransport(_) => ForfeitCode::CouldNotStart,
            Breakdown::BuildFailed(_)
            | Breakdown::RanTooLong(_)
            | Breakdown::Hung(_)
            | Breakdown::LeftBehind(_) => ForfeitCode::BuildFailed,
            Breakdown::Exited(0) => ForfeitCode::Exited,
            Breakdown::Exited(_) | Breakdown::Killed(_) | Breakdown::CallFailed(_) => {
                ForfeitCode::Crashed
            }
            Breakdown::PassedLimit(breach) => match breach.limit {
                Limit::Memory => ForfeitCode::MemoryLimit,
                Limit::Processes => ForfeitCode::ProcessLimit,
                Limit::Disk | Limit::UnreadableFolder | Limit::HostsDisk => ForfeitCode::DiskLimit,
            },
            Breakdown::Flooded(_) => ForfeitCode::Flooded,
            Breakdown::InTheWay { .. } => ForfeitCode::FileInTheWay,
        }
    }

    fn start_failure(&self) -> Option<&StartFailure> {
        match self {
            Breakdown::CouldNotStart(failure) => Some(failure),
            Breakdown::BuildFailed(cause) => cause.start_failure(),
            _ => None,
        }
    }

    /// The bot could not be read, loaded or executed.
    pub(crate) fn unusable(cause: impl Into<String>) -> Breakdown {
        Breakdown::CouldNotStart(StartFailure::Unusable(cause.into()))
    }
}

impl From<Exit> for Breakdown {
    fn from(exit: Exit) -> Breakdown {
        match exit {
            Exit::Code(status) => Breakdown::Exited(status),
            Exit::Signal(signal) => Breakdown::Killed(signal),
            Exit::NeverStarted(cause) => Breakdown::unusable(cause),
        }
    }
}

impl fmt::Display for ForfeitReason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ForfeitReason::BrokeDown(breakdown) => breakdown.fmt(out),
            ForfeitReason::SlowStart { sign, limit, said } => {
                let sign = match sign {
                    StartSign::SaysReady => "say `ready`",
                    StartSign::OpensPort => "open its port",
                };
                let limit = format_duration(*limit);
                write!(out, "did not {sign} within the start-up time of {limit}")?;
                match said {
                    Some(text) => write!(out, "; it said `{text}`"),
                    None => Ok(()),
                }
            }
            ForfeitReason::MissedSteps { steps, cause } => {
                let steps = count(steps, "step");
                match cause {
                    MissCause::TimeLimit(limit) => {
                        let limit = format_duration(*limit);
                        write!(
                            out,
                            "missed {steps} in a row, each with a time limit of {limit}"
                        )
                    }
                    MissCause::SilentAfterWall { step } => write!(
                        out,
                        "walked into a wall in step {step}, then stayed silent for {steps}"
                    ),
                    MissCause::NoAnswer(how) => write!(out, "missed {steps} in a row: {how}"),
                    MissCause::Illegal(text) if text.is_empty() => {
                        write!(
                            out,
                            "missed {steps} in a row, the last with an illegal answer"
                        )
                    }
                    MissCause::Illegal(text) => write!(
                        out,
                        "missed {steps} in a row, the last with `{text}`, which was illegal"
                    ),
                }
            }
            ForfeitReason::ExtraAction { step } => {
                write!(out, "sent a second action in step {step}")
            }
            ForfeitReason::SlowSolver { limit } => {
                write!(out, "did not finish within {}", format_duration(*limit))
            }
            ForfeitReason::WrongAnswer(answer) => answer.fmt(out),
        }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Breakdown::CouldNotStart(failure) => write!(out, "could not start: {failure}"),
            Breakdown::BuildFailed(cause) => write!(out, "its build failed: it {cause}"),
            Breakdown::RanTooLong(limit) => write!(out, "ran for over {}", format_duration(*limit)),
            Breakdown::Hung(limit) => write!(
                out,
                "did nothing for {}; a build has no network and no input to wait for",
                format_duration(*limit)
            ),
            Breakdown::LeftBehind(what) => write!(out, "left {what}"),
            Breakdown::Exited(0) => write!(out, "exited before the match was over"),
            Breakdown::Exited(ACCESS_VIOLATION) => write!(out, "crashed: access violation"),
            Breakdown::Exited(STACK_OVERFLOW) => write!(out, "crashed: stack overflow"),
            Breakdown::Exited(status) => write!(out, "crashed: exit status {status}"),
            Breakdown::Killed(6) => write!(out, "crashed: aborted (signal 6)"),
            Breakdown::Killed(8) => write!(out, "crashed: arithmetic error (signal 8)"),
            Breakdown::Killed(11) => write!(out, "crashed: segmentation fault (signal 11)"),
            Breakdown::Killed(signal) => write!(out, "crashed: killed by signal {signal}"),
            Breakdown::PassedLimit(Breach { limit, allowed }) => {
                let (rule, amount) = match limit {
                    Limit::Memory => ("memory", ByteSize(*allowed).to_string()),
                    Limit::Processes => ("processes", format!("{allowed} processes and threads")),
                    Limit::Disk => ("disk", ByteSize(*allowed).to_string()),
                    Limit::HostsDisk => return out.write_str("filled the host's disk; write less"),
                    Limit::UnreadableFolder => {
                        return out.write_str(
                            "made a folder that is unreadable or too deep, so that its use of the \
                             disk can't be measured; leave folders readable and shallow",
                        );
                    }
                };
                write!(
                    out,
                    "passed the {rule} limit of {amount}; the organiser can raise the `{rule}` rule"
                )
            }
            Breakdown::Flooded(flood) => flood.fmt(out),
            Breakdown::CallFailed(error) => write!(out, "failed: {error}"),
            Breakdown::NotFound(error) => write!(out, "could not be found: {error}"),
            Breakdown::InTheWay { file, cause } => match file {
                RefereeFile::Drafts(name) => {
                    write!(out, "has a `{name}` of its own in the way: {cause}")
                }
                RefereeFile::Protocol(path) => write!(
                    out,
                    "kept the referee from writing {}: {cause}",
                    path.display()
                ),
                RefereeFile::Map => write!(out, "could not be given its map: {cause}"),
            },
            Breakdown::UnsuitedTransport(kind) => {
                write!(out, "is a {kind}, which can't play this game")
            }
        }
    }
}

impl fmt::Display for StartFailure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StartFailure::NotInFolder(name) => {
                write!(out, "`{}` is not in its folder", printable(name, 100))
            }
            StartFailure::NotInstalled(name) => write!(
                out,
                "`{}` is not installed on this host",
                printable(name, 100)
            ),
            StartFailure::PortTaken(port) => write!(
                out,
                "it insists on port {port}, which its rival or another program has; \
                 listen on $PORT, and take `port` out of bot.toml"
            ),
            StartFailure::Unusable(cause) => out.write_str(cause),
        }
    }
}

impl fmt::Display for Flood {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Flood::Step { bytes, lines } => write!(
                out,
                "flooded its stdout with over {} or {lines} lines in one step; logs belong on stderr",
                ByteSize(bytes)
            ),
            Flood::Answer { bytes } => {
                write!(out, "flooded its stdout with over {}", ByteSize(bytes))
            }
            Flood::ActionFile { bytes } => {
                write!(out, "flooded its action file with over {}", ByteSize(bytes))
            }
        }
    }
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NoAnswer::Exited => write!(out, "it exited without writing an action"),
            NoAnswer::EmptyReturn => write!(out, "it returned no answer"),
            NoAnswer::RequestFailed(error) => write!(out, "it gave no reply ({error})"),
        }
    }
}

impl fmt::Display for WrongAnswer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WrongAnswer::Missing { last_line } if last_line.is_empty() => {
                out.write_str("printed no answer")
            }
            WrongAnswer::Missing { last_line } => write!(
                out,
                "printed no answer; its last line was `{}`",
                printable(last_line, 80)
            ),
            WrongAnswer::IntoWall { move_number } => {
                write!(out, "gave a route whose move {move_number} is into a wall")
            }
            WrongAnswer::PastTheEnd { move_number } => write!(
                out,
                "gave a route that goes on after move {move_number} ends it"
            ),
            WrongAnswer::StopsShort => write!(out, "gave an answer that stops short of the end"),
        }
    }
}
