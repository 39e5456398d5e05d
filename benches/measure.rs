//! Timing, and printing a figure beside its target.

use std::fs;
use std::time::Instant;

/// How many seconds `work` takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed().as_secs_f64()
}

/// The CPU time of the children that have been waited for, in seconds.
pub fn children_cpu() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let (_, after_name) = stat.rsplit_once(") ").unwrap();
    // These two fields are `cutime` and `cstime`, in hundredths of a second.
    after_name
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

pub fn megabytes(kibibytes: f64) -> f64 {
    kibibytes * 1024.0 / 1e6
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The median of each measure over `rounds`. They take turns, so that drift on the host touches all
/// alike.
pub fn medians<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds)
        .map(|_| measures.map(|measure| measure()))
        .collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

/// The bound that a figure should keep.
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

/// Prints one line of results.
pub fn report(measure: &str, value: f64, target: Target, detail: &str) {
    let word = |is_met: bool| if is_met { "met" } else { "MISSED" };
    let verdict = match target {
        Target::AtMost(bound) => format!("<= {bound:<5} {}", word(value <= bound)),
        Target::AtLeast(bound) => format!(">= {bound:<5} {}", word(value >= bound)),
        Target::None => String::new(),
    };
    println!("  {measure:<58} {value:>8.2}  {verdict:<16} {detail}");
}

/// Reports one cost in microseconds as a multiple of another.
pub fn report_ratio(measure: &str, cost: f64, floor: f64, target: Target) {
    let detail = format!("{cost:.2} us / {floor:.2} us");
    report(measure, cost / floor, target, &detail);
}

/// Measures `cost` and `floor` one straight after the other, `rounds` times, and reports the round
/// with the median ratio. A shared host's speed changes from second to second, and so is the same
/// for both only within a round.
pub fn report_paired(
    measure: &str,
    rounds: usize,
    cost: &dyn Fn() -> f64,
    floor: &dyn Fn() -> f64,
    target: Target,
) {
    let mut pairs: Vec<(f64, f64)> = (0..rounds).map(|_| (cost(), floor())).collect();
    pairs.sort_by(|one, other| (one.0 / one.1).total_cmp(&(other.0 / other.1)));
    let (cost, floor) = pairs[rounds / 2];
    report_ratio(measure, cost, floor, target);
}
