//! The fair clock under load: 8 matches at once, each with a 10 ms limit.

use std::thread;

use crate::rig::Target::{AtLeast, AtMost};
use crate::rig::{Rig, Target, report};

const MATCHES: usize = 8;

/// Plays a solo match for each of `work` at once, and gives each one's missed steps.
fn misses(rig: &Rig, work: &[&str], steps: u64, clock: &str) -> Vec<u64> {
    let settings = format!("steps={steps} move_time=10ms max_missed=1000000 clock={clock}");
    let specs = work.iter().enumerate().map(|(index, work)| {
        rig.folder(&format!("clock-{index}"), "stdio", "worker", work);
        rig.spec(&[rig.entrant(&format!("clock-{index}"))], 10, &settings)
    });
    let specs: Vec<_> = specs.collect();
    thread::scope(|scope| {
        let playing = specs.iter().enumerate().map(|(index, spec)| {
            scope.spawn(move || rig.play(spec, &format!("clock-{index}.zst")))
        });
        playing
            .collect::<Vec<_>>()
            .into_iter()
            .map(|played| played.join().unwrap().result.players[0].faults.timeout)
            .collect()
    })
}

pub fn fairness(rig: &Rig) {
    let line =
        |measure: &str, work: &[&str], counted: usize, steps: u64, clock: &str, target: Target| {
            let late: u64 = misses(rig, work, steps, clock)[..counted].iter().sum();
            let moves = steps * counted as u64;
            report(
                &format!("Late in 1,000: {measure}"),
                1000.0 * late as f64 / moves as f64,
                target,
                &format!("{late} of {moves}"),
            );
        };
    line(
        "8 ms burnt",
        &["8"; MATCHES],
        MATCHES,
        500,
        "fair",
        AtMost(1.0),
    );
    line(
        "8 ms burnt, on the wall clock",
        &["8"; MATCHES],
        MATCHES,
        100,
        "wall",
        Target::None,
    );
    line(
        "8 ms burnt in a new thread each step",
        &["8 0 thread"; MATCHES],
        MATCHES,
        250,
        "fair",
        AtMost(1.0),
    );
    line(
        "8 ms burnt in a new process each step",
        &["8 0 child"; MATCHES],
        MATCHES,
        250,
        "fair",
        AtMost(1.0),
    );
    line(
        "12 ms burnt",
        &["12"; MATCHES],
        MATCHES,
        200,
        "fair",
        AtLeast(990.0),
    );
    line(
        "12 ms slept",
        &["0 12"; MATCHES],
        MATCHES,
        200,
        "fair",
        AtLeast(990.0),
    );
    line(
        "6 ms burnt and 6 slept",
        &["6 6"; MATCHES],
        MATCHES,
        200,
        "fair",
        AtLeast(990.0),
    );
    let among_burners = ["0 12", "0 12", "6 6", "6 6", "9", "9", "9", "9"];
    line(
        "12 ms slept or half slept, among four burners",
        &among_burners,
        4,
        400,
        "fair",
        AtLeast(990.0),
    );
}
