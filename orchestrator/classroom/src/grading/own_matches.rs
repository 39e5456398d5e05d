//! A team's grading matches, as the team is shown them.

use mazearena_league::Result;
use mazearena_league::event::Goal;
use mazearena_league::store::{GradedMatch, Store};
use mazearena_referee::log::{Identity, rewrite};

use super::findings::TeamFacts;
use super::seeds::MatchPlace;

/// One match of a team's series. The series may have been played under the name of another team
/// that has the same files, so the log is given this team's names. What the staff bot said is taken
/// out, since it could quote its source.
pub fn own_match(
    store: &Store,
    facts: &TeamFacts,
    goal: &Goal,
    series: &str,
    number: u32,
) -> Result<GradedMatch> {
    let stored = store.graded_match(series, number)?;
    let own_seat = MatchPlace::of(number, goal.seats()).seat;
    let rewritten = rewrite(&stored.log, &|seat, _| match goal {
        Goal::Share {
            against, version, ..
        } if seat != own_seat => Identity {
            id: against.clone(),
            name: against.clone(),
            hash: version.clone(),
            is_silenced: true,
        },
        _ => Identity {
            id: facts.team.clone(),
            name: facts.name.clone(),
            hash: facts.work.as_ref().and_then(|work| work.version.clone()),
            is_silenced: false,
        },
    })?;
    // A lone script is named after its team, and a traceback has its name.
    let played_as = &stored.result.players[own_seat].id;
    let stderr = stored
        .stderr
        .replace(&format!("{played_as}.py"), &format!("{}.py", facts.team));
    Ok(GradedMatch {
        stderr,
        result: rewritten.result,
        log: rewritten.log,
        ..stored
    })
}
