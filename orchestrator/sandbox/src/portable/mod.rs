//! The fallback for any system: plain child processes and a thread for each pipe, with the wall
//! clock and no containment.

mod child;
mod reactor;
mod sandbox;

pub(crate) use self::reactor::PortableReactor;
