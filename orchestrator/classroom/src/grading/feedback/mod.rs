//! A team's feedback: one web page, which needs no other file and no network.

mod evidence;
mod page;

pub use self::page::page;
