//! Sorts a download's files into submissions, by the names that each platform gives them.

mod blackboard;
mod canvas;
mod folders;
mod gradescope;
mod listing;
mod moodle;
mod sort;

pub(super) use self::sort::submissions_in;
