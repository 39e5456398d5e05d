//! End-to-end tests of the real binary, each in a scratch folder.

mod clock;
mod course;
mod file_bots;
mod languages;
mod logs;
mod maps;
mod matches;
mod misbehaviour;
mod processes;
mod sandbox;
mod support;
mod terminal;
