//! Feeds a recorded match to a bot, to find where it would have acted otherwise.

use std::time::Duration;

use mazearena_games::Action;
use mazearena_sandbox::{Cancellation, Host};

use super::Match;
use crate::bot::SnapshotStore;
use crate::failure::Failure;
use crate::log::{Fault, Replay, Step, play_again};
use crate::spec::MatchSpec;

/// As good as no clock.
const NO_LIMIT: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The first step in which a bot did not do what the log has.
#[derive(Clone, Debug)]
pub struct Departure {
    pub step: u64,
    /// What the log has for the seat, if anything.
    pub recorded: Option<Action>,
    /// What the bot gave, if anything.
    pub action: Option<Action>,
    pub faults: Vec<Fault>,
    /// Why the bot forfeited, if it did.
    pub forfeit: Option<String>,
}

/// What came of retracing a match.
#[derive(Clone, Debug)]
pub struct Retraced {
    /// The steps in which the bot was asked, and agreed with the log.
    pub agreed: u64,
    pub departure: Option<Departure>,
    pub stderr: String,
}

/// Starts only the bot in `seat` of `spec`, which is otherwise the recorded match's. The game follows the log.
pub fn retrace(
    host: &Host,
    snapshots: &SnapshotStore,
    spec: &MatchSpec,
    seat: usize,
    log: &Replay,
    has_clock: bool,
    cancellation: &Cancellation,
) -> Result<Retraced, Failure> {
    let mut rerun = Match::set_up(host, cancellation, snapshots, spec, seat..seat + 1)?;
    rerun.seats[0].grace = if has_clock { Duration::ZERO } else { NO_LIMIT };
    let mut agreed = 0;
    let mut departure = None;
    for logged in (0..).map_while(|number| log.step(number)) {
        let is_forfeit = logged.forfeits.iter().any(|forfeit| forfeit.seat == seat);
        // A step that the recorded bot missed, or that was played for it, has nothing to compare.
        let has_answer = logged.actions[seat].is_some() && !logged.retried.contains(&seat);
        if logged.step == 0 || has_answer || is_forfeit {
            if !rerun.think()? {
                break;
            }
            let mut own = Step {
                faults: Vec::new(),
                forfeits: Vec::new(),
                claimed_ms: vec![None; spec.bots.len()],
                ..logged.clone()
            };
            rerun.seats[0].report(&rerun.progress, &mut own);
            let recorded = logged.actions[seat].clone();
            let action = own.actions[seat].take();
            let forfeit = own.forfeits.pop().map(|forfeit| forfeit.reason);
            if action != recorded || is_forfeit || forfeit.is_some() {
                departure = Some(Departure {
                    step: logged.step,
                    recorded,
                    action,
                    faults: own.faults,
                    forfeit,
                });
                break;
            }
            agreed += u64::from(has_answer);
        }
        play_again(&mut rerun.progress, &logged);
        if !rerun.progress.play().is_live(seat) {
            break;
        }
    }
    let leaving = rerun.say_goodbye(&log.result());
    Ok(Retraced {
        agreed,
        departure,
        stderr: rerun.clear_up(leaving).remove(0),
    })
}
