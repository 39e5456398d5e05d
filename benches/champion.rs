//! How strong and how quick `house:champion` is in the maze.

use crate::fixture::Fixture;
use crate::measure::Target::{AtLeast, AtMost};
use crate::measure::{Target, report};

/// No seed is given, so each run is on seeds that nothing was tuned on.
pub fn champion(fixture: &Fixture) {
    for (collision, target) in [
        ("share", AtLeast(66.0)),
        ("block", Target::None),
        ("eliminate", Target::None),
    ] {
        let rule = format!("--set collision={collision}");
        let line = format!("compare house:champion house:shortest --pairs 1000 {rule} --json");
        let result = fixture.json(&line);
        let detail = format!(
            "{} Elo, {} to {}; seed {}",
            result["elo"], result["elo_low"], result["elo_high"], result["seed"]
        );
        report(
            &format!("% against house:shortest in 1,000 pairs, {collision}"),
            100.0 * result["score"].as_f64().unwrap(),
            target,
            &detail,
        );
    }
    let result = fixture.json("match house:champion house:shortest --steps 100000 --json");
    let total_ms = result["players"][0]["time_ms"]["total"].as_f64().unwrap();
    report(
        "its mean time a move, in µs",
        total_ms / 100.0,
        AtMost(300.0),
        "",
    );
}
