//! Does one job for each of several items, a few at a time.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

/// The result of `job` for each item, in order. After a job has failed, no other is begun.
pub fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    at_once: usize,
    job: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let has_failed = AtomicBool::new(false);
    let work = || {
        let mut done = Vec::new();
        while !has_failed.load(Ordering::SeqCst) {
            let index = next.fetch_add(1, Ordering::SeqCst);
            let Some(item) = items.get(index) else {
                break;
            };
            let result = job(item);
            has_failed.fetch_or(result.is_err(), Ordering::SeqCst);
            done.push((index, result));
        }
        done
    };
    let mut results = thread::scope(|scope| {
        let helpers = at_once.min(items.len()).saturating_sub(1);
        let threads: Vec<_> = (0..helpers).map(|_| scope.spawn(work)).collect();
        let mut results = work();
        for thread in threads {
            match thread.join() {
                Ok(done) => results.extend(done),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// How many bots to check at once. A check spends about half of its time waiting.
pub fn checks_at_once() -> usize {
    2 * thread::available_parallelism().map_or(1, usize::from)
}
