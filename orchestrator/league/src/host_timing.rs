//! Measures how steadily a host keeps time, and says what time limit that makes safe.

use std::time::{Duration, Instant};

use mazearena_referee::rules::Clock;
use mazearena_sandbox::{Cancellation, Host, SENTINEL_TICK, StallSurvey};

const SURVEY_TIME: Duration = Duration::from_secs(2);
/// At a safe limit, the longest hold-up would cost a bot a fifth of its time if it went unseen.
const SAFETY_FACTOR: u32 = 5;
/// The fair clock can be this far out on any host, from the age of a baseline and a sentinel's tick.
const LEAST_ERROR: Duration = SENTINEL_TICK.checked_mul(2).unwrap();

/// How steadily the host kept time.
pub struct HostTiming {
    /// By how much a sleep of 1 ms overran: the median, the 99th percentile and the most.
    pub jitter: [Duration; 3],
    /// Absent on a host without the fair clock.
    pub stalls: Option<StallSurvey>,
}

impl HostTiming {
    pub fn measure(host: &Host, cancellation: &Cancellation) -> HostTiming {
        HostTiming {
            jitter: measure_jitter(),
            stalls: host.survey_stalls(SURVEY_TIME, cancellation),
        }
    }

    /// The shortest `move_time` that is safe on `clock`.
    pub fn safe_move_time(&self, clock: Clock) -> Duration {
        let [_, _, most_jitter] = self.jitter;
        let hold_up = match (self.stalls, clock) {
            (Some(stalls), Clock::Fair) => stalls.longest_stall,
            (Some(stalls), Clock::Wall) => stalls.longest_stall.max(most_jitter),
            (None, _) => most_jitter,
        };
        round_up(SAFETY_FACTOR * hold_up.max(LEAST_ERROR))
    }
}

/// The next of 1 ms, 2 ms, 5 ms, 10 ms and so on.
fn round_up(time: Duration) -> Duration {
    let mut unit = Duration::from_millis(1);
    loop {
        let mut round_times = [unit, 2 * unit, 5 * unit].into_iter();
        if let Some(round) = round_times.find(|&round| round >= time) {
            return round;
        }
        unit *= 10;
    }
}

fn measure_jitter() -> [Duration; 3] {
    const SLEEP: Duration = Duration::from_millis(1);
    const SAMPLES: usize = 300;
    let mut overruns = Vec::with_capacity(SAMPLES);
    for _ in 0..SAMPLES {
        let began = Instant::now();
        std::thread::sleep(SLEEP);
        overruns.push(began.elapsed().saturating_sub(SLEEP));
    }
    overruns.sort();
    let median = overruns[SAMPLES / 2];
    let p99 = overruns[SAMPLES * 99 / 100 - 1];
    let most = overruns[SAMPLES - 1];
    [median, p99, most]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn safe_ms(stall: Option<u64>, jitter: u64, clock: Clock) -> u128 {
        let stalls = stall.map(|stall| StallSurvey {
            time: SURVEY_TIME,
            cores: 2,
            stalled: Duration::from_millis(stall),
            longest_stall: Duration::from_millis(stall),
        });
        let jitter = [Duration::from_millis(jitter); 3];
        HostTiming { jitter, stalls }
            .safe_move_time(clock)
            .as_millis()
    }

    #[test]
    fn the_safe_limit_is_five_times_the_longest_hold_up_rounded_up() {
        assert_eq!(safe_ms(Some(0), 0, Clock::Fair), 10);
        assert_eq!(safe_ms(Some(4), 30, Clock::Fair), 20);
        assert_eq!(safe_ms(Some(17), 0, Clock::Fair), 100);
        assert_eq!(safe_ms(Some(4), 30, Clock::Wall), 200);
        assert_eq!(safe_ms(None, 9, Clock::Fair), 50);
    }
}
