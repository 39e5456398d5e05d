//! The commands that give marks, and that check them.

pub mod appeal;
pub mod grade;
mod marks_text;
