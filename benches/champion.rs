//! How strong and how quick `house:champion` is in the maze.

use serde_json::Value;

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{Rig, Target, report};

fn json(rig: &Rig, line: &str) -> Value {
    serde_json::from_slice(
        &rig.command(line)
            .env("XDG_STATE_HOME", rig.path("state"))
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap()
}

/// No seed is given, so each run is on seeds that nothing was tuned on.
pub fn champion(rig: &Rig) {
    for (collision, target) in [
        ("share", AtLeast(66.0)),
        ("block", Target::None),
        ("eliminate", Target::None),
    ] {
        let result = json(
            rig,
            &format!(
                "compare house:champion house:shortest --pairs 1000 --set collision={collision} --json"
            ),
        );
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
    let player = &json(
        rig,
        "match house:champion house:shortest --steps 100000 --json",
    )["players"][0];
    report(
        "its mean time a move, in µs",
        player["time_ms"]["total"].as_f64().unwrap() / 100.0,
        AtMost(300.0),
        "",
    );
}
