//! Measuring how much a host's cores stall.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::cores::AllowedCores;
use super::process_tree::ProcessTree;
use super::state::LinuxState;
use crate::cancellation::Cancellation;
use crate::limits::LIMIT_CHECK_INTERVAL;
use crate::meter::StallSurvey;

/// Watches every core for `time`. It keeps them busy as thinking bots would, because a hypervisor
/// takes more from a machine that is busy.
pub(crate) fn survey_stalls(
    state: &LinuxState,
    time: Duration,
    cancellation: &Cancellation,
) -> Option<StallSurvey> {
    let cores: BTreeSet<usize> = AllowedCores::of_caller().0.into_iter().collect();
    if cores.is_empty() || !ProcessTree::is_supported() {
        return None;
    }
    let is_over = AtomicBool::new(false);
    let keep_busy = || {
        while !is_over.load(Ordering::Relaxed) {
            std::hint::spin_loop();
        }
    };
    let sentinels = &state.sentinels;
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            // A core that is left idle is still watched.
            _ = std::thread::Builder::new().spawn_scoped(scope, keep_busy);
        }
        let began = Instant::now();
        while began.elapsed() < time && !cancellation.is_cancelled() {
            // This keeps the sentinels going.
            sentinels.look(&cores, began..began, false);
            std::thread::sleep(LIMIT_CHECK_INTERVAL / 2);
        }
        let ended = Instant::now();
        let seen = sentinels.look(&cores, began..ended, true);
        is_over.store(true, Ordering::Relaxed);
        let each_stalled = cores
            .iter()
            .map(|&core| seen.stalled(|other| other == core));
        Some(StallSurvey {
            time: ended - began,
            cores: cores.len(),
            stalled: each_stalled.sum::<Duration>() / cores.len() as u32,
            longest_stall: seen.longest_stall(),
        })
    })
}
