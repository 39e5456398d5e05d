//! Feeds a recorded match to a bot, to find where it would have acted otherwise.

use std::time::Duration;

use mazearena_games::Action;
use mazearena_sandbox::{Cancellation, Host};

use super::match_loop::Match;
use super::outside_steps::void_match;
use crate::bot::SnapshotStore;
use crate::failure::Failure;
use crate::log::{Fault, Replay, Step};
use crate::outside::pool::IdleGame;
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

/// Starts only the bot in `seat` of `spec`, which is otherwise the recorded match's. The game
/// follows the log.
pub fn retrace(
    host: &Host,
    snapshots: &SnapshotStore,
    spec: &MatchSpec,
    seat: usize,
    log: &Replay,
    has_clock: bool,
    cancellation: &Cancellation,
) -> Result<Retraced, Failure> {
    let mut rerun = Match::set_up(
        host,
        snapshots,
        spec,
        seat..seat + 1,
        cancellation,
        &mut IdleGame::default(),
    )?;
    let void = |error| void_match(spec.game.description().name, error);
    if !has_clock {
        rerun.seats[0].allow_grace(NO_LIMIT);
    }
    let mut agreed = 0;
    let mut departure = None;
    for logged in (0..).map_while(|number| log.step(number)) {
        // A step that the recorded bot missed, or that was played for it, has nothing to compare.
        let has_answer = logged.has_own_action(seat);
        if logged.step == 0 || has_answer || logged.has_forfeit(seat) {
            rerun.let_bots_think()?;
            if cancellation.is_cancelled() {
                break;
            }
            rerun.ask_if_legal().map_err(void)?;
            let mut own = Step::empty(spec.bots.len());
            rerun.seats[0].write_verdict(&rerun.progress, &mut own);
            departure = compare(&logged, own, seat);
            if departure.is_some() {
                break;
            }
            if has_answer {
                agreed += 1;
            }
        }
        rerun.advance(&mut logged.clone()).map_err(void)?;
        if !rerun.progress.play().is_live(seat) {
            break;
        }
    }
    let leaving = rerun.send_end_messages(&log.result());
    let stderr = rerun.end_bots(leaving).remove(0).stderr;
    Ok(Retraced {
        agreed,
        departure,
        stderr,
    })
}

/// How the bot's `own` step differs from the `logged` one. A forfeit in either is a difference.
fn compare(logged: &Step, mut own: Step, seat: usize) -> Option<Departure> {
    let recorded = logged.actions[seat].clone();
    let recorded = recorded.filter(|_| !logged.played_for.contains(&seat));
    let action = own.actions[seat].take();
    let forfeit = own.forfeits.pop().map(|forfeit| forfeit.reason);
    if action == recorded && !logged.has_forfeit(seat) && forfeit.is_none() {
        return None;
    }
    Some(Departure {
        step: logged.step,
        recorded,
        action,
        faults: own.faults,
        forfeit,
    })
}
