//! The course's three programs. They work in one shared folder, so a student can swap any of them for their own.

pub mod bot;
pub mod display;
pub mod folder;
mod metadata;
pub mod update;
