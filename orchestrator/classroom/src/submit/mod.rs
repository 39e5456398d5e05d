//! A student's side of an upload: packing a folder, and sending it to the class's site.

mod address;
mod client;
mod pack;
mod send;

pub use self::address::SiteAddress;
pub use self::pack::Packed;
pub use self::send::{Receipt, Submission};
