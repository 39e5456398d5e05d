//! Practice matches, which count for nothing.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use mazearena_games::random::MAX_SEED;
use mazearena_league::event::Event;
use mazearena_league::store::Practice;
use mazearena_league::{Arena, Error, Result};
use mazearena_referee::bot::{Entrant, Source};
use mazearena_referee::log::{MatchResult, MemorySink};
use mazearena_referee::{BadBot, Failure, MatchSpec};
use mazearena_sandbox::HostFault;

/// The longest that a practice match plays.
const MAX_DURATION: Duration = Duration::from_secs(60);

/// Plays a team's bot against the house bot `opponent`, or alone in a solo event, and records the
/// match.
pub fn practise(arena: &Arena, event: &Event, team: &str, opponent: &str) -> Result<Practice> {
    let Some(bot) = arena.current_bot(event, team)? else {
        let cause = "the team has no bot yet; upload one first";
        return Err(Error::Team(BadBot(cause.into())));
    };
    let spec = practice_spec(event, bot, opponent)?;
    // A slow build must not keep other teams' turns waiting.
    arena
        .snapshots
        .build(&arena.host, &spec.bots[0], &spec.rules, &arena.cancellation)?;
    let _turn = arena.host.trials.wait(&arena.cancellation)?;
    let mut log = MemorySink::default();
    let played = arena
        .referee()
        .play(&spec, &mut log)
        .map_err(not_for_the_team)?;
    if played.result.ending == MatchResult::UNFINISHED {
        return Err(Error::Host(HostFault("the daemon is stopping".into())));
    }
    arena.with_store(|store| store.add_practice(&event.id, team, &played, &log.bytes))
}

/// A game's traceback is for its organiser, who reads the daemon's log, and a team is shown nothing
/// of the host's failures.
fn not_for_the_team(failure: Failure) -> Failure {
    match failure {
        Failure::Organiser(error) => HostFault(error.0).into(),
        other => other,
    }
}

/// The seed and the map are new ones, so that practice tells nothing of the event's own.
fn practice_spec(event: &Event, bot: Entrant, opponent: &str) -> Result<MatchSpec> {
    let (game, rules) = event.terms.rules()?;
    let mut bots = vec![bot];
    while bots.len() < event.terms.format.seats() {
        let house_bot = format!("house:{}", opponent.trim_start_matches("house:"));
        // The team chose its opponent, so an unknown one is the team's mistake.
        let source = Source::find(&house_bot, Path::new(""), game)?;
        bots.push(source.entrant);
    }
    let duration = rules.duration.unwrap_or(MAX_DURATION).min(MAX_DURATION);
    let rules = rules.with(game, "duration", format!("{}ms", duration.as_millis()))?;
    let seed = getrandom::u64().map_err(HostFault::cannot("draw a seed"))? & MAX_SEED;
    Ok(MatchSpec {
        game,
        rules,
        map: Arc::new(game.generate_map(seed, bots.len())),
        seed,
        bots,
    })
}
