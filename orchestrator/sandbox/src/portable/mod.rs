//! The fallback for any system: plain child processes and a thread for each pipe, with the wall
//! clock and no containment.

mod child;
#[cfg_attr(unix, path = "process_group.rs")]
#[cfg_attr(windows, path = "job.rs")]
mod family;
mod reactor;
mod sandbox;

pub(crate) use self::reactor::PortableReactor;
