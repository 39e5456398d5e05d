//! The ways in which unpacking fails, each with its owner.

use std::fmt::Display;
use std::io;

use mazearena_referee::{BadBot, Failure};
use mazearena_sandbox::HostFault;
use mazearena_sandbox::shortage::is_shortage;
use mazearena_text::printable;

/// The team must send something else.
pub(crate) fn refused(cause: impl Into<String>) -> Failure {
    Failure::Team(BadBot(cause.into()))
}

/// The team must mend or leave out the entry called `name`.
pub(super) fn refused_entry(name: &str, cause: &str) -> Failure {
    refused(format!("`{}` {cause}", printable(name, 120)))
}

/// The reader of an archive could make no sense of it.
pub(super) fn damaged_archive(error: impl Display) -> Failure {
    let error = printable(&error.to_string(), 200);
    refused(format!(
        "the archive can't be read ({error}); make it again as a plain zip"
    ))
}

/// Reading from an archive failed, either in its decoder or on the host's disk.
pub(super) fn read_failure(error: io::Error) -> Failure {
    if is_shortage(&error) {
        host_fault(error)
    } else {
        damaged_archive(error)
    }
}

/// Putting a team's files in place failed, either for their names or on the host's disk.
pub(crate) fn placing_failure(error: io::Error) -> Failure {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    match error.kind() {
        AlreadyExists | InvalidFilename | IsADirectory | NotADirectory => refused(format!(
            "one of its paths is too long, or is in another's way ({error})"
        )),
        _ => host_fault(error),
    }
}

/// The host's own files failed, as they do on a full disk.
pub(crate) fn host_fault(error: io::Error) -> Failure {
    Failure::Host(HostFault(format!("can't unpack a team's files: {error}")))
}
