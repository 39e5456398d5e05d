//! Measures the host's floors and the product in one run, and prints each figure beside its target.
//!
//! `cargo bench` runs every section, and `cargo bench -- speed clock` only those named.

mod champion;
mod clock;
mod fixture;
mod fleet;
mod games;
mod grading;
mod growth;
mod intake;
mod league;
mod measure;
mod own_games;
mod peers;
mod process;
mod soak;
mod speed;
mod starters;
mod web;

use fixture::Fixture;

type Section = fn(&Fixture);

const SECTIONS: &[(&str, Section)] = &[
    ("speed", speed::speed),
    ("size", speed::size),
    ("clock", clock::fairness),
    ("transports", clock::transports),
    ("peer", peers::dimensions),
    ("first-release", peers::first_release),
    ("starters", starters::cpu_share),
    ("league", league::throughput),
    ("store", league::scale),
    ("solvers", games::solvers),
    ("http", games::http),
    ("own-games", own_games::own_games),
    ("champion", champion::champion),
    ("intake", intake::adopt),
    ("grading", grading::rate),
    ("fleet", fleet::fleet),
    ("spectators", web::spectators),
    ("viewer", web::viewer),
    ("growth", growth::growth),
    ("soak", soak::soak),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let fixture = Fixture::new();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            section(&fixture);
        }
    }
}
