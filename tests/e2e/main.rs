//! End-to-end tests of the real binary, each in a scratch folder.

mod check;
mod clock;
mod compare;
mod course;
mod daemon;
mod events;
mod file_bots;
mod frozen;
mod games;
mod generated;
mod http_bots;
mod languages;
mod limits;
mod logs;
mod manual;
mod maps;
mod matches;
mod misbehaviour;
mod processes;
mod rulings;
mod sandbox;
mod saved;
mod starters;
mod support;
mod terminal;
mod workers;
