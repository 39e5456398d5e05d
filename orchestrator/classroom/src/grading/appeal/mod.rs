//! An appeal bundle: one zip file from which anyone can work a team's marks out again.
//! `docs/appeals.md` describes its members.

mod bundle;
mod logs;
mod manifest;
mod verify;
mod write;

pub use self::verify::{RubricChange, Verified, verify};
pub use self::write::write;
