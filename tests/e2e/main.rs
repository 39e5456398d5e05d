//! End-to-end tests of the real binary, each in a scratch folder.

mod clock;
mod course;
mod daemon;
mod events;
mod file_bots;
mod games;
mod http_bots;
mod languages;
mod logs;
mod maps;
mod matches;
mod misbehaviour;
mod processes;
mod rulings;
mod sandbox;
mod support;
mod terminal;
